package dev.trinopaimon.product;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;

/**
 * Adds columns of types that SQL does not show.
 */
public final class HiddenColumns
{
    public static final String GEOMETRY = "\"GEOMETRY(OGC:CRS84)\"";

    private HiddenColumns() {}

    /**
     * @param type as a schema file spells it
     */
    public static void add(OracleTable table, String name, String type)
    {
        TableSchema schema = table.open().schema();
        int id = schema.highestFieldId() + 1;
        table.open().schemas().publish(schema.renumbered(schema.id() + 1, ImmutableList.<DataField>builder().addAll(schema.fields()).add(DataField.of(id, name, DataType.fromJson(type))).build(), id));
    }
}

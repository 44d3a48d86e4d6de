package dev.trinopaimon.format.model;

import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.MultisetDataType;
import dev.trinopaimon.format.type.OpaqueType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.VariantDataType;

import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Hands out field ids, which are unique across all nesting levels of a table and never used twice.
 */
public final class FieldIds
{
    private int highest;

    /**
     * @param highest the highest id in use, or -1 for a new table
     */
    public FieldIds(int highest)
    {
        this.highest = highest;
    }

    public int highest()
    {
        return highest;
    }

    public List<DataField> assign(List<DataField> fields)
    {
        return fields.stream().map(this::assign).collect(toImmutableList());
    }

    public DataField assign(DataField field)
    {
        highest++;
        int id = highest;
        return new DataField(id, field.name(), assign(field.type()), field.description(), field.defaultValue());
    }

    private DataType assign(DataType type)
    {
        return switch (type) {
            case ScalarType _, VariantDataType _, BlobDataType _, OpaqueType _ -> type;
            case ArrayDataType array -> array.withElement(assign(array.element()));
            case MultisetDataType multiset -> new MultisetDataType(assign(multiset.element()), multiset.nullable());
            case MapDataType map -> new MapDataType(assign(map.key()), assign(map.value()), map.nullable());
            case RowDataType row -> new RowDataType(assign(row.fields()), row.nullable());
        };
    }
}

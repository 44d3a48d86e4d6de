package dev.trinopaimon.plugin.handle;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.plugin.type.SqlTypes;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.type.Type;

import java.util.List;

import static java.util.Objects.requireNonNull;

/**
 * A column, or a field nested in its rows.
 *
 * @param type the type of the whole column
 * @param path the ordinals that lead from the column to the field; empty for the column itself
 */
public record PaimonColumnHandle(int id, String name, DataType type, List<Integer> path)
        implements ColumnHandle
{
    /**
     * The hidden column through which a procedure's jobs report. No file has its id, so a query finds it NULL.
     */
    public static final PaimonColumnHandle JOB_RESULT = of(DataField.of(-20, "$job_result", ScalarType.BYTES));
    /**
     * Fields that a row id may hold besides the table's columns. {@code SystemFields.ROW_POSITION} and the file name
     * are known only for rows of append tables.
     */
    public static final DataField FILE_NAME = DataField.of(-10, "$file_name", ScalarType.STRING);
    public static final DataField PARTITION = DataField.of(-11, "$partition", ScalarType.BYTES);
    public static final DataField BUCKET = DataField.of(-12, "$bucket", ScalarType.of(ScalarKind.INT));

    private static final int ROW_ID = -1;

    public PaimonColumnHandle
    {
        requireNonNull(name, "name is null");
        requireNonNull(type, "type is null");
        path = ImmutableList.copyOf(path);
    }

    public static PaimonColumnHandle of(DataField field)
    {
        return new PaimonColumnHandle(field.id(), field.name(), field.type(), ImmutableList.of());
    }

    /**
     * The row id of UPDATE, DELETE and MERGE: a row of the given fields, in storage types.
     */
    public static PaimonColumnHandle rowId(List<DataField> fields)
    {
        return new PaimonColumnHandle(ROW_ID, "$row_id", new RowDataType(fields, false), ImmutableList.of());
    }

    public boolean identifiesRow()
    {
        return id == ROW_ID;
    }

    public DataField field()
    {
        return DataField.of(id, name, type);
    }

    /**
     * The field at the end of the path, named by the whole path.
     */
    public DataField leaf()
    {
        DataField leaf = field();
        for (int ordinal : path) {
            DataField child = ((RowDataType) leaf.type()).fields().get(ordinal);
            leaf = child.withName(leaf.name() + "." + child.name());
        }
        return leaf;
    }

    public Type sqlType()
    {
        return identifiesRow() ? StorageTypes.of(type) : SqlTypes.toSql(leaf().type());
    }

    @Override
    public String toString()
    {
        return leaf().name();
    }
}

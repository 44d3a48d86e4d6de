package dev.trinopaimon.format.type;

import com.google.common.collect.ImmutableList;

import java.util.List;

import static java.util.stream.Collectors.joining;

public record RowDataType(List<DataField> fields, boolean nullable)
        implements DataType
{
    public RowDataType
    {
        fields = ImmutableList.copyOf(fields);
    }

    @Override
    public RowDataType withNullable(boolean nullable)
    {
        return new RowDataType(fields, nullable);
    }

    @Override
    public String toString()
    {
        return TypeText.withNullability(fields.stream().map(field -> "`" + field.name() + "` " + field.type()).collect(joining(", ", "ROW<", ">")), nullable);
    }
}

package dev.trinopaimon.product.differential;

import com.google.common.collect.ImmutableList;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.RowType;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A column, or a field that lies within rows only.
 *
 * @param indexes the position of the column, and then of each field on the way
 */
public record ColumnPath(String sql, List<Integer> indexes, DataType type)
{
    public static List<ColumnPath> allOf(RowType columns)
    {
        return new ColumnPath("t", ImmutableList.of(), columns).descendants().toList();
    }

    public Object valueIn(List<?> row)
    {
        return valueInColumn(row.get(indexes.getFirst()));
    }

    public Object valueInColumn(Object columnValue)
    {
        Object value = columnValue;
        for (int index : indexes.subList(1, indexes.size())) {
            value = value == null ? null : ((List<?>) value).get(index);
        }
        return value;
    }

    private Stream<ColumnPath> descendants()
    {
        if (!(type instanceof RowType row)) {
            return Stream.empty();
        }
        return IntStream.range(0, row.getFieldCount())
                .mapToObj(index -> new ColumnPath(
                        sql + "." + RandomNames.quote(row.getFieldNames().get(index)),
                        ImmutableList.<Integer>builder().addAll(indexes).add(index).build(),
                        row.getTypeAt(index)))
                .flatMap(child -> Stream.concat(Stream.of(child), child.descendants()));
    }
}

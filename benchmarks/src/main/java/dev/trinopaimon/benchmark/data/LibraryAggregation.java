package dev.trinopaimon.benchmark.data;

import com.google.common.collect.ImmutableList;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.InternalRow;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Computes a {@link ReadQuery} over the rows that Paimon's library returns.
 */
final class LibraryAggregation
{
    private final Measure[] measures;
    private final int[] fields;
    private final int categoryField;
    // The row count, then the measures
    private final long[] ungrouped;
    private final Map<BinaryString, long[]> groups = new HashMap<>();

    LibraryAggregation(ReadQuery query)
    {
        List<Column> columns = query.columns();
        measures = query.measures().toArray(Measure[]::new);
        fields = query.measures().stream().mapToInt(measure -> columns.indexOf(measure.column())).toArray();
        categoryField = query.groupsByCategory() ? columns.indexOf(Column.CATEGORY) : -1;
        ungrouped = new long[measures.length + 1];
    }

    void add(InternalRow row)
    {
        long[] state = categoryField < 0 ? ungrouped : group(row.getString(categoryField));
        state[0]++;
        for (int index = 0; index < measures.length; index++) {
            state[index + 1] = measures[index].combine(state[index + 1], measures[index].valueOf(row, fields[index]));
        }
    }

    void addAll(LibraryAggregation other)
    {
        combine(ungrouped, other.ungrouped);
        other.groups.forEach((category, state) -> combine(group(category), state));
    }

    List<List<String>> rows()
    {
        if (categoryField < 0) {
            return ImmutableList.of(cells(ungrouped));
        }
        return groups.entrySet().stream()
                .<List<String>>map(group -> ImmutableList.<String>builder().add(group.getKey().toString()).addAll(cells(group.getValue())).build())
                .toList();
    }

    private long[] group(BinaryString category)
    {
        long[] state = groups.get(category);
        if (state == null) {
            state = new long[measures.length + 1];
            // The library reuses the string's buffer
            groups.put(category.copy(), state);
        }
        return state;
    }

    private void combine(long[] state, long[] other)
    {
        state[0] += other[0];
        for (int index = 0; index < measures.length; index++) {
            state[index + 1] = measures[index].combine(state[index + 1], other[index + 1]);
        }
    }

    private static List<String> cells(long[] state)
    {
        return LongStream.of(state).mapToObj(Long::toString).toList();
    }
}

package dev.trinopaimon.benchmark.data;

import com.google.common.collect.ImmutableList;

import java.util.List;
import java.util.stream.Stream;

import static dev.trinopaimon.benchmark.data.Measure.CATEGORY_LENGTH_SUM;
import static dev.trinopaimon.benchmark.data.Measure.CREATED_MAX;
import static dev.trinopaimon.benchmark.data.Measure.CUSTOMER_SUM;
import static dev.trinopaimon.benchmark.data.Measure.ID_LENGTH_SUM;
import static dev.trinopaimon.benchmark.data.Measure.ID_SUM;
import static dev.trinopaimon.benchmark.data.Measure.NOTE_LENGTH_SUM;
import static dev.trinopaimon.benchmark.data.Measure.PRICE_SUM;
import static dev.trinopaimon.benchmark.data.Measure.REVISION_SUM;
import static dev.trinopaimon.benchmark.data.Measure.SCORE_MAX;
import static java.util.stream.Collectors.joining;

/**
 * An aggregation that both Trino and Paimon's library can run. Its rows are the category
 * if it groups, the row count, and the measures.
 */
public record ReadQuery(boolean groupsByCategory, List<Measure> measures, List<Range> filters)
{
    public ReadQuery
    {
        measures = ImmutableList.copyOf(measures);
        filters = ImmutableList.copyOf(filters);
    }

    public static ReadQuery groupBy()
    {
        return new ReadQuery(true, ImmutableList.of(PRICE_SUM, SCORE_MAX), ImmutableList.of());
    }

    public static ReadQuery allColumns(BenchmarkTable table)
    {
        Measure key = table.hasStringId() ? ID_LENGTH_SUM : ID_SUM;
        return new ReadQuery(
                false,
                ImmutableList.of(key, CUSTOMER_SUM, CATEGORY_LENGTH_SUM, REVISION_SUM, PRICE_SUM, SCORE_MAX, CREATED_MAX, NOTE_LENGTH_SUM),
                ImmutableList.of());
    }

    public static ReadQuery totals(Range... filters)
    {
        return new ReadQuery(false, ImmutableList.of(ID_SUM, PRICE_SUM, NOTE_LENGTH_SUM), ImmutableList.copyOf(filters));
    }

    public String sql(String table)
    {
        String aggregates = Stream.concat(Stream.of("count(*)"), measures.stream().map(Measure::sql)).collect(joining(", "));
        String where = filters.isEmpty() ? "" : filters.stream().map(Range::sql).collect(joining(" AND ", " WHERE ", ""));
        if (groupsByCategory) {
            return "SELECT category, %s FROM %s%s GROUP BY category".formatted(aggregates, table, where);
        }
        return "SELECT %s FROM %s%s".formatted(aggregates, table, where);
    }

    List<Column> columns()
    {
        Stream<Column> grouping = groupsByCategory ? Stream.of(Column.CATEGORY) : Stream.empty();
        return Stream.of(grouping, measures.stream().map(Measure::column), filters.stream().map(Range::column))
                .flatMap(columns -> columns)
                .distinct()
                .sorted()
                .toList();
    }
}

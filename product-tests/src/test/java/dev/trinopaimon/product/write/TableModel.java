package dev.trinopaimon.product.write;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.TextRows;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a table of (k, p, s, v) must hold, by the plain meaning of its merge engine and of SQL.
 */
final class TableModel
{
    record Row(int k, int p, int s, Optional<Long> v)
    {
        List<Object> values()
        {
            return TextRows.row(k, p, s, v.orElse(null));
        }

        String sql()
        {
            return "(%s, %s, %s, %s)".formatted(k, p, s, v.map(value -> "BIGINT '" + value + "'").orElse("CAST(NULL AS bigint)"));
        }
    }

    private final Table table;
    private List<Row> rows = new ArrayList<>();

    TableModel(Table table)
    {
        this.table = table;
    }

    List<Row> rows()
    {
        return ImmutableList.copyOf(rows);
    }

    List<String> text()
    {
        return TextRows.of(Lists.transform(rows, Row::values));
    }

    boolean hasKey()
    {
        return table.schema().hasPrimaryKey();
    }

    List<Integer> key(Row row)
    {
        return table.schema().primaryKeys().contains("p") ? ImmutableList.of(row.k(), row.p()) : ImmutableList.of(row.k());
    }

    void insert(Row row)
    {
        Optional<Row> stored = rows.stream().filter(other -> hasKey() && key(other).equals(key(row))).findAny();
        stored.ifPresent(rows::remove);
        rows.add(stored.map(old -> merge(old, row)).orElse(row));
    }

    void delete(Predicate<Row> filter)
    {
        rows.removeIf(filter);
    }

    /**
     * Takes the outcome of a row-level statement, unless it holds a key twice.
     */
    boolean tryReplace(List<Row> outcome)
    {
        if (hasKey() && outcome.stream().map(this::key).distinct().count() < outcome.size()) {
            return false;
        }
        rows = new ArrayList<>(outcome);
        return true;
    }

    private Row merge(Row old, Row row)
    {
        return switch (table.options().get(CoreOptions.MERGE_ENGINE)) {
            case DEDUPLICATE -> !table.options().get(CoreOptions.SEQUENCE_FIELD).isEmpty() && row.s() < old.s() ? old : row;
            case FIRST_ROW -> old;
            case PARTIAL_UPDATE -> new Row(old.k(), old.p(), row.s(), row.v().or(old::v));
            case AGGREGATION -> new Row(old.k(), old.p(), row.s(), Stream.concat(old.v().stream(), row.v().stream()).reduce(Long::sum));
        };
    }
}

package dev.trinopaimon.product.differential;

import com.google.common.base.Ascii;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.trinopaimon.format.testing.RandomValues;
import dev.trinopaimon.format.testing.TextRows;
import org.apache.paimon.table.Table;
import org.apache.paimon.types.RowType;

import java.util.Collection;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Paimon's reading of a whole table, as SQL shows it, and random conditions that suit those rows.
 */
final class TableContent
{
    private static final int SHOWN_ROWS = 3;

    private final Choices choose;
    private final RandomTable definition;
    private final RowType rowType;
    private final List<List<?>> rows;
    private final List<ColumnPath> paths;
    private final RandomFilters filters;

    TableContent(Choices choose, RandomTable definition, Table table)
    {
        this(choose, definition, table.rowType(), OracleRows.of(table));
    }

    TableContent(Choices choose, RandomTable definition, RowType rowType, List<List<Object>> rows)
    {
        this.choose = choose;
        this.definition = definition;
        this.rowType = rowType;
        // Sorted, so that a seed draws the same constants whatever the order of the files
        this.rows = rows.stream().<List<?>>map(row -> (List<?>) SqlValues.normalize(rowType, row)).sorted(comparing(TextRows::format)).toList();
        this.paths = ColumnPath.allOf(rowType);
        this.filters = new RandomFilters(choose, paths, this::nextConstant);
    }

    List<List<?>> rows()
    {
        return rows;
    }

    List<ColumnPath> paths()
    {
        return paths;
    }

    List<ColumnPath> columns()
    {
        return paths.stream().filter(path -> path.indexes().size() == 1).toList();
    }

    List<ColumnPath> columns(Collection<String> names)
    {
        return columns().stream().filter(path -> names.contains(columnName(path))).toList();
    }

    String columnName(ColumnPath path)
    {
        return rowType.getFieldNames().get(path.indexes().getFirst());
    }

    RandomFilters filters()
    {
        return filters;
    }

    /**
     * A live value, an overwritten one, which unsafe pruning would bring back, or one that is probably absent.
     */
    Object nextConstant(ColumnPath path)
    {
        List<Object> written = definition.written(columnName(path));
        Object value = null;
        if (choose.oneIn(3) && !written.isEmpty()) {
            value = path.valueInColumn(choose.of(written));
        }
        else if (!choose.oneIn(6) && !rows.isEmpty()) {
            value = path.valueIn(choose.of(rows));
        }
        return SqlValues.normalize(path.type(), value == null ? new RandomValues(choose.random()).nextNonNull(path.type()) : value);
    }

    /**
     * The projection of whole rows, as text.
     */
    Multiset<String> project(List<ColumnPath> projection, List<? extends List<?>> wholeRows)
    {
        return format(projection, wholeRows.stream().map(row -> projection.stream().map(path -> path.valueIn(row)).toList()).toList());
    }

    Multiset<String> format(List<ColumnPath> projection, List<? extends List<?>> projectedRows)
    {
        Multiset<String> lines = HashMultiset.create();
        for (List<?> values : projectedRows) {
            assertThat(values).hasSameSizeAs(projection);
            lines.add(TextRows.format(IntStream.range(0, values.size())
                    .mapToObj(index -> definition.canonical(columnName(projection.get(index)), SqlValues.normalize(projection.get(index).type(), values.get(index))))
                    .toList()));
        }
        return lines;
    }

    /**
     * Fails unless the actual rows are as many of the expected ones as the limit allows.
     */
    static void assertRows(String description, Multiset<String> actual, Multiset<String> expected, OptionalInt limit)
    {
        Multiset<String> unexpected = Multisets.difference(actual, expected);
        int expectedCount = Math.min(expected.size(), limit.orElse(Integer.MAX_VALUE));
        if (!unexpected.isEmpty() || actual.size() != expectedCount) {
            throw new AssertionError("%s%ngave %s rows in place of %s%s%s".formatted(
                    description,
                    actual.size(),
                    expectedCount,
                    describe("unexpected", unexpected),
                    describe("missing", Multisets.difference(expected, actual))));
        }
    }

    private static String describe(String kind, Multiset<String> rows)
    {
        return rows.stream().sorted().limit(SHOWN_ROWS).map(row -> "%n  %-10s (%s): %s".formatted(kind, rows.size(), Ascii.truncate(row, 600, "..."))).collect(joining());
    }
}

package dev.trinopaimon.product.differential;

import com.google.common.base.Ascii;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.RandomValues;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.SharedCluster;
import io.trino.Session;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.RowType;

import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Holds queries to Paimon's reading of the whole table. Filters, projections and limits are applied to those rows here,
 * so that none of Paimon's own pruning takes part.
 */
public final class ReadComparison
{
    private static final int SHOWN_ROWS = 3;

    private final SharedCluster cluster;
    private final Choices choose;
    private final RandomTable definition;
    private final String tableName;
    private final RowType rowType;
    private final List<List<?>> rows;
    private final List<ColumnPath> paths;
    private final List<ColumnPath> columns;
    private final List<ColumnPath> keyColumns;
    private final List<ColumnPath> orderedColumns;
    private final RandomFilters filters;

    /**
     * @param tableName quoted for SQL
     */
    public ReadComparison(SharedCluster cluster, Choices choose, RandomTable definition, OracleTable oracle, String tableName)
    {
        FileStoreTable table = oracle.paimon();
        this.cluster = cluster;
        this.choose = choose;
        this.definition = definition;
        this.tableName = tableName;
        this.rowType = table.rowType();
        // Sorted, so that a seed draws the same constants whatever the order of the files
        this.rows = oracle.rows().stream().<List<?>>map(row -> (List<?>) SqlValues.normalize(rowType, row)).sorted(comparing(TextRows::format)).toList();
        this.paths = ColumnPath.allOf(rowType);
        this.columns = paths.stream().filter(path -> path.indexes().size() == 1).toList();
        this.keyColumns = columns.stream().filter(path -> table.schema().bucketKeys().contains(columnName(path))).toList();
        List<String> ordered = Stream.concat(table.partitionKeys().stream(), table.schema().trimmedPrimaryKeys().stream().limit(1)).toList();
        this.orderedColumns = columns.stream().filter(path -> ordered.contains(columnName(path))).toList();
        this.filters = new RandomFilters(choose, paths, this::nextConstant);
    }

    public void checkFullScan()
    {
        check("*", columns, RandomFilters.Filter.ALL, OptionalInt.empty());
        checkCount(RandomFilters.Filter.ALL);
    }

    public void checkPointLookup()
    {
        if (!keyColumns.isEmpty() && !rows.isEmpty()) {
            check("*", columns, filters.equalTo(keyColumns, choose.of(rows)), OptionalInt.empty());
        }
    }

    /**
     * Asks what the order of keys and the list of partitions can answer, with and without that shortcut.
     */
    public void checkEnds()
    {
        if (orderedColumns.isEmpty()) {
            return;
        }
        String column = choose.of(orderedColumns).sql();
        String top = "SELECT %s FROM %s t ORDER BY 1 %s LIMIT %s".formatted(orderedColumns.getLast().sql(), tableName, choose.of("ASC", "DESC"), choose.between(1, 20));
        Session plain = Session.builder(cluster.session()).setSystemProperty("allow_pushdown_into_connectors", "false").build();
        for (String sql : ImmutableList.of(top, select("min(%s), max(%1$s)".formatted(column), RandomFilters.Filter.ALL), select("DISTINCT " + column, RandomFilters.Filter.ALL))) {
            assertThat(TextRows.of(execute(sql))).as("%s", sql).isEqualTo(TextRows.of(SharedCluster.rows(cluster.execute(plain, sql))));
        }
    }

    public void checkRandomQuery()
    {
        RandomFilters.Filter filter = choose.oneIn(5) ? RandomFilters.Filter.ALL : filters.next();
        if (filter != RandomFilters.Filter.ALL && choose.oneIn(6)) {
            checkCount(filter);
            return;
        }
        List<ColumnPath> projection = choose.some(paths, 3);
        OptionalInt limit = choose.oneIn(filter == RandomFilters.Filter.ALL ? 2 : 6) ? OptionalInt.of(choose.between(1, rows.size() + 1)) : OptionalInt.empty();
        check(projection.stream().map(ColumnPath::sql).collect(joining(", ")), projection, filter, limit);
    }

    private void checkCount(RandomFilters.Filter filter)
    {
        String sql = select("count(*)", filter);
        assertThat(execute(sql)).as("%s", sql).containsExactly(ImmutableList.of(rows.stream().filter(filter::matches).count()));
    }

    private void check(String selected, List<ColumnPath> projection, RandomFilters.Filter filter, OptionalInt limit)
    {
        String sql = select(selected, filter) + (limit.isPresent() ? " LIMIT " + limit.orElseThrow() : "");
        Multiset<String> expected = HashMultiset.create();
        rows.stream().filter(filter::matches).forEach(row -> expected.add(format(projection, projection.stream().map(path -> path.valueIn(row)).toList())));
        Multiset<String> actual = HashMultiset.create();
        execute(sql).forEach(row -> actual.add(format(projection, row)));

        Multiset<String> unexpected = Multisets.difference(actual, expected);
        int expectedCount = Math.min(expected.size(), limit.orElse(Integer.MAX_VALUE));
        if (!unexpected.isEmpty() || actual.size() != expectedCount) {
            throw new AssertionError("%s%nreturned %s rows in place of %s%s%s".formatted(
                    sql,
                    actual.size(),
                    expectedCount,
                    describe("Trino", unexpected),
                    describe("Paimon", Multisets.difference(expected, actual))));
        }
    }

    private List<List<Object>> execute(String sql)
    {
        try {
            return SharedCluster.rows(cluster.execute(sql));
        }
        catch (RuntimeException e) {
            throw new AssertionError("%s%nfailed: %s".formatted(sql, e.getMessage()), e);
        }
    }

    private String select(String selected, RandomFilters.Filter filter)
    {
        return "SELECT %s FROM %s t%s".formatted(selected, tableName, filter == RandomFilters.Filter.ALL ? "" : " WHERE " + filter.sql());
    }

    private String format(List<ColumnPath> projection, List<?> values)
    {
        assertThat(values).hasSameSizeAs(projection);
        return TextRows.format(IntStream.range(0, values.size())
                .mapToObj(index -> definition.column(columnName(projection.get(index))).canonical(SqlValues.normalize(projection.get(index).type(), values.get(index))))
                .toList());
    }

    /**
     * A live value, an overwritten one, which unsafe pruning would bring back, or one that is probably absent.
     */
    private Object nextConstant(ColumnPath path)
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

    private String columnName(ColumnPath path)
    {
        return rowType.getFieldNames().get(path.indexes().getFirst());
    }

    private static String describe(String side, Multiset<String> rows)
    {
        return rows.stream().sorted().limit(SHOWN_ROWS).map(row -> "%n  only %-6s (%s): %s".formatted(side, rows.size(), Ascii.truncate(row, 600, "..."))).collect(joining());
    }
}

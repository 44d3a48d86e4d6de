package dev.trinopaimon.product.differential;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.SharedCluster;
import io.trino.Session;
import org.apache.paimon.schema.TableSchema;

import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Holds queries to Paimon's reading of the whole table. Filters, projections and limits are applied to those rows here,
 * so that none of Paimon's own pruning takes part.
 */
final class ReadComparison
{
    private final SharedCluster cluster = SharedCluster.get();
    private final Choices choose;
    private final TableContent content;
    private final String tableName;

    /**
     * @param tableName quoted for SQL
     */
    ReadComparison(Choices choose, TableContent content, String tableName)
    {
        this.choose = choose;
        this.content = content;
        this.tableName = tableName;
    }

    void checkFullScan()
    {
        check("*", content.columns(), RandomFilters.Filter.ALL, OptionalInt.empty());
    }

    void checkCount()
    {
        checkCount(RandomFilters.Filter.ALL);
    }

    void checkPointLookup(TableSchema schema)
    {
        List<ColumnPath> keyColumns = content.columns(schema.bucketKeys());
        if (!keyColumns.isEmpty() && !content.rows().isEmpty()) {
            check("*", content.columns(), content.filters().equalTo(keyColumns, choose.of(content.rows())), OptionalInt.empty());
        }
    }

    /**
     * Asks what the order of keys and the list of partitions can answer, with and without that shortcut.
     */
    void checkEnds(TableSchema schema)
    {
        List<ColumnPath> orderedColumns = content.columns(Stream.concat(schema.partitionKeys().stream(), schema.trimmedPrimaryKeys().stream().limit(1)).toList());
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

    void checkRandomQuery()
    {
        RandomFilters.Filter filter = choose.oneIn(5) ? RandomFilters.Filter.ALL : content.filters().next();
        if (filter != RandomFilters.Filter.ALL && choose.oneIn(6)) {
            checkCount(filter);
            return;
        }
        List<ColumnPath> projection = choose.some(content.paths(), 3);
        OptionalInt limit = choose.oneIn(filter == RandomFilters.Filter.ALL ? 2 : 6) ? OptionalInt.of(choose.between(1, content.rows().size() + 1)) : OptionalInt.empty();
        check(projection.stream().map(ColumnPath::sql).collect(joining(", ")), projection, filter, limit);
    }

    private void checkCount(RandomFilters.Filter filter)
    {
        String sql = select("count(*)", filter);
        assertThat(execute(sql)).as("%s", sql).containsExactly(ImmutableList.of(content.rows().stream().filter(filter::matches).count()));
    }

    private void check(String selected, List<ColumnPath> projection, RandomFilters.Filter filter, OptionalInt limit)
    {
        String sql = select(selected, filter) + (limit.isPresent() ? " LIMIT " + limit.orElseThrow() : "");
        TableContent.assertRows(sql, content.format(projection, execute(sql)), content.project(projection, content.rows().stream().filter(filter::matches).toList()), limit);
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
}

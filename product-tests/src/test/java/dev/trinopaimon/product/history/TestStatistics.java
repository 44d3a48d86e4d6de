package dev.trinopaimon.product.history;

import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.plugin.handle.PaimonTableHandle;
import dev.trinopaimon.product.SharedCluster;
import io.trino.Session;
import io.trino.sql.planner.optimizations.PlanNodeSearcher;
import io.trino.sql.planner.plan.JoinNode;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.TableScanNode;
import org.apache.paimon.stats.ColStats;
import org.apache.paimon.stats.Statistics;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

final class TestStatistics
{
    private final SharedCluster cluster = SharedCluster.get();

    @Test
    void testFromManifests()
    {
        OracleTable table = cluster.oracle().createTable(uniqueName("estimated"), "p INT, k INT, v BIGINT", "primary-key=p,k", "partition=p", "bucket=1")
                .insert(row(1, 1, 10L), row(1, 5, null), row(2, 7, 30L), row(2, 9, 40L));
        assertThat(statistics(table.name())).containsExactlyInAnyOrder("p 2.0 0.0 null 1 2", "k 4.0 0.0 null 1 9", "v null 0.25 null 10 40", "null null null 4.0 null null");
        assertThat(statistics("(SELECT * FROM %s WHERE p = 1)".formatted(table.name())))
                .containsExactlyInAnyOrder("p 1.0 0.0 null 1 1", "k 2.0 0.0 null 1 5", "v null 0.5 null 10 10", "null null null 2.0 null null");
    }

    @Test
    void testPaimonReadsOurAnalysis()
    {
        OracleTable table = cluster.oracle().createTable(uniqueName("analyzed"), "k INT, Label STRING", "primary-key=k", "bucket=1")
                .insert(row(1, "old"), row(2, "abcd"), row(3, null))
                .insert(row(1, "abcd"));
        List<String> rows = table.read();
        cluster.execute("ANALYZE " + table.name());

        assertThat(table.paimon().snapshotManager().latestSnapshot().commitKind().name()).isEqualTo("ANALYZE");
        Statistics stored = table.paimon().statistics().orElseThrow();
        assertThat(stored.snapshotId()).isEqualTo(2);
        assertThat(stored.mergedRecordCount()).hasValue(3);
        assertThat(stored.colStats().get("Label")).isEqualTo(ColStats.newColStats(1, 1L, null, null, 1L, 4L, null));
        assertThat(table.read()).isEqualTo(rows);
        assertThat(statistics(table.name())).contains("null null null 3.0 null null").anyMatch(line -> line.startsWith("label 1.0 "));

        cluster.execute("INSERT INTO %s VALUES (4, 'abcd')".formatted(table.name()));
        assertThat(table.paimon().statistics()).contains(stored);
    }

    @Test
    void testPaimonsAnalysisIsUsed()
            throws Exception
    {
        OracleTable table = cluster.oracle().createTable(uniqueName("theirs"), "v INT").insert(row(1), row(1), row(50), row(90));
        try (BatchTableCommit commit = table.paimon().newBatchWriteBuilder().newCommit()) {
            commit.updateStatistics(new Statistics(1, 0, 4L, 100L, Map.of("v", ColStats.newColStats(0, 3L, 1, 90, 0L, 4L, 4L))));
        }
        assertThat(statistics(table.name())).contains("v 3.0 0.0 null 1 90");
    }

    @Test
    void testSmallerTableIsTheBuildSide()
    {
        OracleTable small = cluster.oracle().createTable(uniqueName("small"), "k INT", "primary-key=k", "bucket=1").insert(row(1), row(2));
        OracleTable large = cluster.oracle().createTable(uniqueName("large"), "k INT", "primary-key=k", "bucket=1")
                .insertAll(IntStream.range(0, 2000).mapToObj(key -> row(key)).toList());
        for (List<OracleTable> order : List.of(List.of(small, large), List.of(large, small))) {
            String sql = "SELECT count(*) FROM %s a JOIN %s b ON a.k = b.k".formatted(order.getFirst().name(), order.getLast().name());
            PlanNode plan = cluster.runner().executeWithPlan(cluster.session(), sql).queryPlan().orElseThrow().getRoot();
            JoinNode join = (JoinNode) PlanNodeSearcher.searchFrom(plan).whereIsInstanceOfAny(JoinNode.class).findOnlyElement();
            TableScanNode build = (TableScanNode) PlanNodeSearcher.searchFrom(join.getRight()).whereIsInstanceOfAny(TableScanNode.class).findOnlyElement();
            assertThat(((PaimonTableHandle) build.getTable().connectorHandle()).table().name().table()).isEqualTo(small.name());
        }
    }

    @Test
    void testBuildSidesOfTpchJoins()
    {
        String schema = uniqueName("tpch");
        cluster.execute("CREATE SCHEMA " + schema);
        Map.of("nation", "'nationkey'", "customer", "'custkey'", "orders", "'orderkey'", "lineitem", "'orderkey', 'linenumber'").forEach((table, key) ->
                cluster.execute("CREATE TABLE %s.%s WITH (primary_key = ARRAY[%s], bucket = '1') AS TABLE tpch.tiny.%2$s".formatted(schema, table, key)));
        Session session = Session.builder(cluster.session()).setSchema(schema).build();

        // The largest input is streamed past all the others, whichever way the query is written
        String joins = "SELECT max(n.name) FROM nation n, customer c, orders o, lineitem l WHERE n.nationkey = c.nationkey AND c.custkey = o.custkey AND o.orderkey = l.orderkey";
        String filtered = "SELECT max(c.name) FROM orders o JOIN customer c ON c.custkey = o.custkey WHERE o.orderdate < DATE '1992-01-15'";
        assertThat(scanOrder(session, joins)).containsExactly("lineitem", "orders", "customer", "nation");
        assertThat(scanOrder(session, filtered)).containsExactly("customer", "orders");

        List.of("nation", "customer", "orders", "lineitem").forEach(table -> cluster.execute(session, "ANALYZE " + table));
        assertThat(scanOrder(session, joins)).containsExactly("lineitem", "orders", "customer", "nation");
        // Only the count of distinct clerks shows how few orders are left
        assertThat(scanOrder(session, filtered.replace("o.orderdate < DATE '1992-01-15'", "o.clerk = 'Clerk#000000001'"))).containsExactly("customer", "orders");
    }

    /**
     * The scanned tables, each probe side before its build side.
     */
    private List<String> scanOrder(Session session, String sql)
    {
        return PlanNodeSearcher.searchFrom(cluster.runner().executeWithPlan(session, sql).queryPlan().orElseThrow().getRoot()).whereIsInstanceOfAny(TableScanNode.class).findAll().stream()
                .map(scan -> ((PaimonTableHandle) ((TableScanNode) scan).getTable().connectorHandle()).table().name().table())
                .toList();
    }

    /**
     * Column, distinct values, null fraction, row count, low and high.
     */
    private List<String> statistics(String relation)
    {
        return cluster.execute("SHOW STATS FOR " + relation).getMaterializedRows().stream()
                .map(line -> IntStream.of(0, 2, 3, 4, 5, 6).mapToObj(field -> String.valueOf(line.getField(field))).collect(joining(" ")))
                .toList();
    }
}

package dev.trinopaimon.product.read;

import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.SharedCluster;
import io.trino.Session;
import org.apache.paimon.schema.SchemaChange;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static org.assertj.core.api.Assertions.assertThat;

final class TestBucketedScans
{
    private final SharedCluster cluster = SharedCluster.get();
    private final Session session = Session.builder(cluster.session()).setSystemProperty("join_distribution_type", "PARTITIONED").build();

    @Test
    void testTablesBucketedAlikeNeedNoExchange()
    {
        OracleTable orders = create("primary-key=k", "bucket=6");
        OracleTable lines = create("bucket-key=k", "bucket=6");

        assertQuery("SELECT k, a.v + b.v FROM %s a JOIN %s b USING (k)".formatted(orders.name(), lines.name()), 0);
        assertQuery("SELECT k, sum(v) FROM %s GROUP BY k".formatted(lines.name()), 0);
        assertQuery("SELECT v, count(*) FROM %s GROUP BY v".formatted(lines.name()), 1);
    }

    @Test
    void testOtherSideIsSentToTheBuckets()
    {
        OracleTable orders = create("primary-key=k", "bucket=6");
        assertQuery("SELECT k, a.v + b.v FROM %s a JOIN %s b USING (k)".formatted(orders.name(), create("primary-key=k", "bucket=9").name()), 1);
        assertQuery("SELECT k, a.v + b.v FROM %s a JOIN %s b USING (k)".formatted(orders.name(), create("primary-key=k", "bucket=6", "bucket-function.type=mod").name()), 1);
    }

    @Test
    void testFewBucketsKeepTheirParallelism()
    {
        assertQuery("SELECT k, sum(v) FROM %s GROUP BY k".formatted(create("bucket-key=k", "bucket=1").name()), 1);
    }

    @Test
    void testPartitionsWithAnotherBucketCount()
    {
        OracleTable table = create("partition=p", "bucket-key=k", "bucket=3").alter(SchemaChange.setOption("bucket", "6")).insertAll(rows(2));
        assertQuery("SELECT k, sum(v) FROM %s GROUP BY k".formatted(table.name()), 1);
        assertQuery("SELECT k, sum(v) FROM %s WHERE p = 2 GROUP BY k".formatted(table.name()), 0);
    }

    private void assertQuery(String sql, int repartitions)
    {
        Session unbucketed = Session.builder(session).setSystemProperty("use_table_scan_node_partitioning", "false").build();
        assertThat(TextRows.of(SharedCluster.rows(cluster.execute(session, sql)))).isNotEmpty().isEqualTo(TextRows.of(SharedCluster.rows(cluster.execute(unbucketed, sql))));
        String plan = (String) cluster.execute(session, "EXPLAIN " + sql).getOnlyValue();
        assertThat(Pattern.compile("Output partitioning: (?!SINGLE)").matcher(plan).results()).as(plan).hasSize(repartitions);
    }

    private OracleTable create(String... options)
    {
        return cluster.oracle().createTable(uniqueName("bucketed"), "p INT, k BIGINT, v INT", options).insertAll(rows(1)).insertAll(rows(1));
    }

    private static List<List<Object>> rows(int partition)
    {
        return IntStream.range(0, 100).mapToObj(key -> row(partition, key, key % 7)).toList();
    }
}

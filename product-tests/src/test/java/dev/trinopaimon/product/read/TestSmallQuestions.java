package dev.trinopaimon.product.read;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.SharedCluster;
import io.trino.Session;
import io.trino.testing.QueryRunner;
import org.apache.paimon.types.RowKind;
import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Questions about a few rows of a large table with uncompacted runs and deletes must read only a small share of it.
 */
final class TestSmallQuestions
{
    private static final int KEYS = 1_000_000;

    private final SharedCluster cluster = SharedCluster.get();

    @Test
    void testEndsOfTheKey()
    {
        String table = load("primary_key = ARRAY['k']");
        cluster.execute("DELETE FROM %s WHERE k <= 100 OR k > %s".formatted(table, KEYS - 100));

        assertReadsAtMost(0.05, "SELECT min(k), max(k) FROM " + table, "101|999900");
        assertReadsAtMost(0.05, "SELECT k, v FROM %s ORDER BY k LIMIT 2".formatted(table), "101|0", "102|0");
        assertReadsAtMost(0.05, "SELECT k, v FROM %s ORDER BY k DESC LIMIT 2".formatted(table), "999899|0", "999900|1");

        String merge = "MERGE INTO %s t USING TABLE(sequence(500001, 500010)) s (k) ON t.k = s.k WHEN MATCHED THEN UPDATE SET v = 7 WHEN NOT MATCHED THEN INSERT VALUES (s.k, 0, 7)";
        assertReadsAtMost(0.1, merge.formatted(table), "10");
        String mergeValues = "MERGE INTO %s t USING (VALUES 600001, 600002, 600010) s (k) ON t.k = s.k WHEN MATCHED THEN UPDATE SET v = 7 WHEN NOT MATCHED THEN INSERT VALUES (s.k, 0, 7)";
        assertReadsAtMost(0.1, mergeValues.formatted(table), "3");
        assertThat(cluster.query("SELECT count(*) FROM %s WHERE v = 7".formatted(table))).containsExactly("13");
    }

    @Test
    void testPartitions()
    {
        String table = load("primary_key = ARRAY['p', 'k'], partitioned_by = ARRAY['p']");
        // The condition is on the key, so the last partition keeps its files and gets delete records
        cluster.execute("DELETE FROM %s WHERE k = %s".formatted(table, KEYS));
        assertThat(cluster.query("SELECT count(*) FROM \"%s$partitions\"".formatted(table))).containsExactly("5");

        assertReadsAtMost(0.05, "SELECT max(p) FROM " + table, "3");
        assertReadsAtMost(0.05, "SELECT DISTINCT p FROM " + table, "0", "1", "2", "3");
        assertReadsAtMost(0.05, "SELECT min(k) FROM %s WHERE p = 2".formatted(table), "500000");
    }

    @Test
    void testRandomDeletesAtTheEnds()
    {
        Session plain = Session.builder(cluster.session()).setSystemProperty("allow_pushdown_into_connectors", "false").build();
        Random random = new Random(1);
        OracleTable table = cluster.oracle().createTable(SharedCluster.uniqueName("ends"), "p INT, k INT, v INT", "primary-key=p,k", "partition=p", "bucket=2", "write-only=true");
        for (int commit = 0; commit < 8; commit++) {
            List<OracleTable.Change> changes = new ArrayList<>();
            for (int partition = 0; partition < 3; partition++) {
                int from = random.nextBoolean() ? 0 : random.nextInt(2000);
                int to = random.nextBoolean() ? 2000 : random.nextInt(from, 2001);
                boolean deletes = commit > 0 && random.nextInt(3) > 0;
                for (int key = from; key < to; key += deletes ? 1 : random.nextInt(1, 4)) {
                    changes.add(new OracleTable.Change(deletes ? RowKind.DELETE : RowKind.INSERT, ImmutableList.of(partition, key, commit)));
                }
            }
            table.write(changes.toArray(OracleTable.Change[]::new));
            for (String query : ImmutableList.of(
                    "SELECT min(k), max(k), min(p), max(p) FROM %s",
                    "SELECT DISTINCT p FROM %s",
                    "SELECT * FROM %%s WHERE p = 1 ORDER BY k LIMIT %s".formatted(random.nextInt(1, 300)),
                    "SELECT * FROM %%s WHERE p = %s ORDER BY k DESC LIMIT %s".formatted(random.nextInt(3), random.nextInt(1, 300)))) {
                String sql = query.formatted(table.name());
                assertThat(cluster.query(sql)).as("%s after commit %s", sql, commit).isEqualTo(TextRows.of(SharedCluster.rows(cluster.execute(plain, sql))));
            }
        }
    }

    private String load(String properties)
    {
        String table = SharedCluster.uniqueName("small_questions");
        String rows = "SELECT k, k / 250000 AS p, %s AS v FROM TABLE(sequence(%s, %s, %2$s)) AS keys (k)";
        cluster.execute("CREATE TABLE %s WITH (%s, bucket = '4', write_only = 'true') AS %s".formatted(table, properties, rows.formatted(0, 1, KEYS)));
        cluster.execute("INSERT INTO %s %s".formatted(table, rows.formatted(1, 20, KEYS)));
        return table;
    }

    private void assertReadsAtMost(double share, String sql, String... rows)
    {
        QueryRunner.MaterializedResultWithPlan result = cluster.runner().executeWithPlan(cluster.session(), sql);
        assertThat(TextRows.of(SharedCluster.rows(result.result()))).as("%s", sql).containsExactly(rows);
        assertThat(ScanCounters.sum(result.queryId(), "rowsRead")).as("records read by %s", sql).isBetween(1L, (long) (share * KEYS));
    }
}

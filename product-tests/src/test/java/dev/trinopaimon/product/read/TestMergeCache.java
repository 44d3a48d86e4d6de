package dev.trinopaimon.product.read;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.SharedCluster;
import io.trino.Session;
import io.trino.testing.QueryRunner;
import org.apache.paimon.types.RowKind;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static dev.trinopaimon.format.testing.OracleTable.Change.delete;
import static dev.trinopaimon.format.testing.TextRows.row;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * A repeated query reuses the outcome of its merge, and never sees a row that is no longer the table's.
 */
final class TestMergeCache
{
    private final SharedCluster cluster = SharedCluster.get();

    @Test
    void testRepeatedQueryMergesNothing()
    {
        OracleTable table = create("bucket=1").insertAll(rows(0, 100_000, 1, 1)).insertAll(rows(0, 100_000, 10, 2));
        String query = "SELECT sum(v) FROM " + table.name();

        assertThat(merged(cluster.session(), query, "110000")).isEqualTo(110_000);
        assertThat(merged(cluster.session(), query, "110000")).isZero();
        assertThat(merged(cluster.sessionWith("merge_cache_enabled", "false"), query, "110000")).isEqualTo(110_000);

        table.write(delete(50_000, 0));
        assertThat(merged(cluster.session(), query, "109998")).as("the three records of the deleted key").isEqualTo(3);
        assertThat(merged(cluster.session(), query, "109998")).isZero();
    }

    @Test
    void testRollbackReplacementAndRecreation()
    {
        String table = SharedCluster.uniqueName("merge_cache");
        String create = "CREATE OR REPLACE TABLE %s WITH (primary_key = ARRAY['k'], bucket = '1') AS SELECT * FROM (VALUES (1, %s), (2, %2$s)) t (k, v)";
        cluster.execute(create.formatted(table, 0));
        assertAfter("INSERT INTO %s VALUES (1, 1)", table, "1|1", "2|0");
        assertAfter("INSERT INTO %s VALUES (2, 2)", table, "1|1", "2|2");
        assertAfter("ALTER TABLE %s EXECUTE rollback_to_snapshot(snapshot_id => 2)", table, "1|1", "2|0");
        assertAfter("DELETE FROM %s WHERE k = 1", table, "2|0");
        cluster.execute(create.formatted(table, 3));
        assertAfter("INSERT INTO %s VALUES (2, 4)", table, "1|3", "2|4");
        cluster.execute("DROP TABLE " + table);
        cluster.execute(create.formatted(table, 5));
        assertAfter("INSERT INTO %s VALUES (2, 6)", table, "1|5", "2|6");
    }

    @Test
    void testRandomCommitsAgainstPaimon()
    {
        ImmutableList.of("merge-engine=deduplicate", "sequence.field=v", "ignore-delete=true", "source.split.target-size=1 kb").forEach(this::checkRandomCommits);
    }

    private void checkRandomCommits(String option)
    {
        Random random = new Random(option.hashCode());
        OracleTable table = create("bucket=2", "parquet.page.row.count.limit=100", option).insertAll(rows(0, 3000, 1, 5));
        for (int commit = 0; commit < 10; commit++) {
            int from = random.nextInt(3000);
            int width = random.nextBoolean() ? 50 : 3000;
            table.write(Stream.generate(() -> new OracleTable.Change(random.nextInt(3) == 0 ? RowKind.DELETE : RowKind.INSERT, ImmutableList.of(from + random.nextInt(width), random.nextInt(10))))
                    .limit(random.nextInt(1, 200))
                    .toArray(OracleTable.Change[]::new));
            List<String> expected = table.read();
            int value = random.nextInt(10);
            assertThat(cluster.read(table.name())).as("commit %s with %s", commit, option).isEqualTo(expected);
            assertThat(cluster.query("SELECT * FROM %s WHERE v = %s".formatted(table.name(), value))).isEqualTo(expected.stream().filter(row -> row.endsWith("|" + value)).toList());
        }
    }

    private void assertAfter(String change, String table, String... rows)
    {
        cluster.execute(change.formatted(table));
        assertThat(cluster.read(table)).as("first read").containsExactly(rows);
        assertThat(cluster.read(table)).as("second read").containsExactly(rows);
    }

    private long merged(Session session, String query, String answer)
    {
        QueryRunner.MaterializedResultWithPlan result = cluster.runner().executeWithPlan(session, query);
        assertThat(result.result().getOnlyValue()).hasToString(answer);
        return ScanCounters.sum(result.queryId(), "rowsMerged");
    }

    private OracleTable create(String... options)
    {
        String[] all = Stream.concat(Stream.of("primary-key=k", "write-only=true"), Stream.of(options)).toArray(String[]::new);
        return cluster.oracle().createTable(SharedCluster.uniqueName("merge_cache"), "k INT, v INT", all);
    }

    private static List<List<Object>> rows(int from, int to, int step, int value)
    {
        return IntStream.iterate(from, key -> key < to, key -> key + step).mapToObj(key -> row(key, value)).toList();
    }
}

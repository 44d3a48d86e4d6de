package dev.trinopaimon.product.flink;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.JvmOptions;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.product.ddl.Sql;
import dev.trinopaimon.server.BuildOutput;
import dev.trinopaimon.server.ChildJvm;
import org.apache.paimon.Snapshot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A streaming Flink job upserts the even keys of a table, and compacts it, while Trino merges the odd keys.
 * The key ranges of their files overlap, but no MERGE may fail and every read must be exact.
 */
final class TestBesideFlink
{
    private static final int ROUNDS = 15;
    private static final int HOT_KEYS = 101;
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private final SharedCluster cluster = SharedCluster.get();
    private final String table = SharedCluster.uniqueName("beside_flink");
    private final String definedInFlink = SharedCluster.uniqueName("defined_in_flink");
    private final Map<Long, Long> mergedRows = new HashMap<>();
    private long lastSeenEvent = -1;

    @Test
    void testNothingIsLostOrDoubled(@TempDir Path directory)
            throws Exception
    {
        cluster.execute("CREATE TABLE %s (id bigint, n bigint) WITH (primary_key = ARRAY['id'], bucket = '2')".formatted(table));
        OracleTable oracle = cluster.oracle().table(table);
        try (ChildJvm flink = startFlink(directory)) {
            for (int round = 0; round < ROUNDS; round++) {
                awaitMoreEvents(flink);
                merge(round);
            }
            // Checked here because starting Flink is what takes time
            assertThat(cluster.oracle().table(definedInFlink).paimon().options().keySet()).anyMatch(key -> key.contains("watermark"));
            Sql.assertReplays(cluster.oracle().table(definedInFlink));
            // Trino may have won every compaction so far. Flink must also get to compact what Trino wrote.
            long lastMerge = oracle.paimon().snapshotManager().latestSnapshotId();
            Stopwatch stopwatch = Stopwatch.createStarted();
            do {
                assertThat(stopwatch.elapsed()).as("waiting for a compaction by Flink").isLessThan(PATIENCE);
                awaitMoreEvents(flink);
            }
            while (!flinkCompactedAfter(oracle, lastMerge));
            flink.finish(PATIENCE);
        }

        List<List<Object>> rows = oracle.rows();
        assertExact(rows);
        assertThat(cluster.read(table)).isEqualTo(TextRows.of(rows));

        cluster.execute("ALTER TABLE %s EXECUTE compact".formatted(table));
        assertThat(oracle.read()).isEqualTo(TextRows.of(rows));
    }

    // Batch commits carry the largest identifier, and Flink's carry their checkpoint's
    private static boolean flinkCompactedAfter(OracleTable oracle, long snapshotId)
            throws IOException
    {
        return Iterators.any(
                oracle.paimon().snapshotManager().snapshots(),
                snapshot -> snapshot.id() > snapshotId && snapshot.commitKind() == Snapshot.CommitKind.COMPACT && snapshot.commitIdentifier() < Long.MAX_VALUE);
    }

    // Event n sets the value n: even events on a new key, odd ones on a hot key. See streamedKey.
    private ChildJvm startFlink(Path directory)
            throws IOException
    {
        List<Path> classPath = ImmutableList.<Path>builder()
                .add(BuildOutput.file("testing/flink-job", "classes"))
                .addAll(BuildOutput.classPath("testing/flink-job", "flink"))
                .build();
        return ChildJvm.start(directory, classPath, JvmOptions.quickStart(
                "-Xmx1g",
                "dev.trinopaimon.flink.SqlJob",
                "CREATE CATALOG lake WITH ('type' = 'paimon', 'warehouse' = 'exclusive://%s')".formatted(cluster.oracle().warehouse()),
                """
                CREATE TEMPORARY TABLE events (n BIGINT) WITH (
                    'connector' = 'datagen', 'rows-per-second' = '50',
                    'fields.n.kind' = 'sequence', 'fields.n.start' = '0', 'fields.n.end' = '50000')
                """,
                """
                CREATE TABLE lake.%s.%s (
                    id BIGINT COMMENT 'the key',
                    dt STRING,
                    price DECIMAL(10, 2) NOT NULL,
                    doubled AS price * 2,
                    seen TIMESTAMP(3),
                    address ROW<city STRING, zips ARRAY<INT>>,
                    WATERMARK FOR seen AS seen - INTERVAL '5' SECOND,
                    PRIMARY KEY (id, dt) NOT ENFORCED)
                COMMENT 'defined in Flink'
                PARTITIONED BY (dt)
                WITH ('bucket' = '2', 'changelog-producer' = 'lookup', 'sink.parallelism' = '2', 'snapshot.time-retained' = '2 h')
                """.formatted(PaimonOracle.DATABASE, definedInFlink),
                "INSERT INTO lake.%s.%s SELECT CASE WHEN MOD(n, 2) = 0 THEN n ELSE MOD(n, %s) * 2 END, n FROM events".formatted(PaimonOracle.DATABASE, table, HOT_KEYS)));
    }

    private static long streamedKey(long event)
    {
        return event % 2 == 0 ? event : event % HOT_KEYS * 2;
    }

    // Counters show a MERGE that was lost or applied twice, and a deleted row that came back
    private void merge(int round)
    {
        long lastKey = 41 + 20L * round;
        long deletedKey = 1 + 2L * round;
        cluster.execute(
                """
                MERGE INTO %s AS t USING UNNEST(sequence(1, %s, 2)) AS s (id) ON t.id = s.id
                WHEN MATCHED AND t.id = %s THEN DELETE
                WHEN MATCHED THEN UPDATE SET n = t.n + 1
                WHEN NOT MATCHED THEN INSERT VALUES (s.id, 1)
                """.formatted(table, lastKey, deletedKey));
        for (long key = 1; key <= lastKey; key += 2) {
            mergedRows.merge(key, 1L, key == deletedKey ? (_, _) -> null : Long::sum);
        }
    }

    private void awaitMoreEvents(ChildJvm flink)
            throws IOException, InterruptedException
    {
        assertExact(SharedCluster.rows(cluster.execute("TABLE " + table)));
        long seenBefore = lastSeenEvent;
        Stopwatch stopwatch = Stopwatch.createStarted();
        while (lastSeenEvent == seenBefore) {
            flink.checkAlive();
            if (stopwatch.elapsed().compareTo(PATIENCE) > 0) {
                throw flink.failure("stopped committing");
            }
            Thread.sleep(300);
            // Queries would take the processor from a job that is still starting
            if (cluster.oracle().table(table).open().snapshots().latest().isPresent()) {
                assertExact(SharedCluster.rows(cluster.execute("TABLE " + table)));
            }
        }
    }

    // A snapshot holds every event up to some checkpoint, and every MERGE so far
    private void assertExact(List<List<Object>> rows)
    {
        long lastEvent = rows.stream().filter(row -> (long) row.getFirst() % 2 == 0).mapToLong(row -> (long) row.getLast()).max().orElse(-1);
        assertThat(lastEvent).as("last event").isGreaterThanOrEqualTo(lastSeenEvent);
        lastSeenEvent = lastEvent;

        Map<Long, Long> expected = new HashMap<>(mergedRows);
        for (long event = 0; event <= lastEvent; event++) {
            expected.put(streamedKey(event), event);
        }
        assertThat(TextRows.of(rows))
                .containsExactlyElementsOf(TextRows.of(expected.entrySet().stream().map(row -> TextRows.row(row.getKey(), row.getValue())).toList()));
    }
}

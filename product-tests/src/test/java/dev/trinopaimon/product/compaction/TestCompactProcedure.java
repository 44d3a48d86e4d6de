package dev.trinopaimon.product.compaction;

import dev.trinopaimon.format.model.CommitKind;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.testing.OracleTable.Change;
import dev.trinopaimon.format.testing.PaimonValues;
import dev.trinopaimon.writer.commit.CommitQueue;
import dev.trinopaimon.writer.testing.PaimonAudit;
import io.airlift.units.Duration;
import io.trino.execution.QueryStats;
import io.trino.server.BasicQueryInfo;
import io.trino.spi.QueryId;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

import java.io.File;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.compaction.Maintained.CLUSTER;
import static io.trino.testing.assertions.Assert.assertEventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

final class TestCompactProcedure
{
    private static final String KEYED = "primary-key=k bucket=1 write-only=true ";

    @TestFactory
    Stream<DynamicTest> testEveryTableKind()
    {
        return Stream.of(
                        "primary-key=p,k bucket=2",
                        "primary-key=p,k bucket=2 file.format=orc merge-engine=partial-update",
                        "primary-key=p,k bucket=1 file.format=avro merge-engine=first-row",
                        "primary-key=p,k bucket=1 deletion-vectors.enabled=true",
                        "primary-key=p,k bucket=-1 dynamic-bucket.target-row-num=3",
                        "primary-key=k bucket=-1",
                        "bucket=2 bucket-key=k",
                        "bucket=-1 deletion-vectors.enabled=true")
                .map(options -> dynamicTest(options, () -> {
                    Maintained table = Maintained.create("p INT, k INT, v STRING", "partition=p " + options);
                    table.sql("INSERT INTO <t> SELECT k % 2, k, 'a' FROM UNNEST(sequence(1, 12)) AS keys(k)");
                    table.sql("INSERT INTO <t> SELECT k % 3, k, 'b' FROM UNNEST(sequence(6, 18)) AS keys(k)");
                    List<String> rows = table.rows();
                    int files = table.files().size();

                    assertThat(table.execute("compact").get("compacted_buckets_count")).isPositive();
                    assertThat(table.rows()).isEqualTo(rows);
                    assertThat(table.files()).hasSizeLessThanOrEqualTo(files);
                    Snapshot compacted = table.snapshot();
                    assertThat(compacted.commitKind()).isEqualTo(CommitKind.COMPACT);

                    assertThat(table.execute("optimize").values()).containsOnly(0L);
                    assertThat(table.snapshot()).isEqualTo(compacted);

                    table.execute("create_tag('compacted')");
                    table.sql("INSERT INTO <t> VALUES (1, 50, 'undone')");
                    for (String procedure : List.of(
                            "rollback_to_tag('compacted')",
                            "compact_manifests",
                            "expire_snapshots(retention_threshold => '0s', retain_last => 1)",
                            "drop_tag('compacted')",
                            "remove_orphan_files(retention_threshold => '0s')")) {
                        table.execute(procedure);
                        assertThat(table.rows()).as(procedure).isEqualTo(rows);
                    }
                    PaimonAudit.assertNoFileMissingOrUnused(table.oracle());

                    table.oracle().commit((paimon, writer) -> {
                        GenericRow added = PaimonValues.toPaimonRow(paimon.rowType(), row(0, 100, "c"));
                        // Paimon leaves the choice of a dynamic bucket to its caller
                        if (options.matches("primary-key.* bucket=-1.*")) {
                            writer.write(added, 0);
                        }
                        else {
                            writer.write(added);
                        }
                    });
                    if (!options.startsWith("bucket=-1")) {
                        table.oracle().compact();
                    }
                    assertThat(table.rows()).containsAll(rows).contains("0|100|c").hasSize(rows.size() + 1);
                }));
    }

    @Test
    void testAnyConditionOnPartitionColumns()
    {
        Maintained table = Maintained.create("k INT, dt STRING, region STRING, v STRING", "primary-key=k,dt,region partition=dt,region bucket=1");
        table.insert("(1, '2024-01-01', 'x', 'a'), (1, '2024-01-02', 'y', 'a'), (1, '2024-02-01', 'x', 'a'), (1, '2024-02-01', 'y', 'a')");
        table.sql("CREATE BRANCH dev IN TABLE <t>");
        table.sql("INSERT INTO <t>@dev VALUES (1, '2024-03-01', 'x', 'a')");
        assertThat(table.execute("compact(branch => 'dev') WHERE dt LIKE '%-03-%'")).containsEntry("compacted_buckets_count", 1L);
        assertThat(table.execute("compact WHERE (dt = '2024-01-01' AND region = 'x') OR (dt = '2024-02-01' AND region = 'y')")).containsEntry("compacted_buckets_count", 2L);
        assertThat(table.execute("compact WHERE dt LIKE '2024-01%'")).containsEntry("compacted_buckets_count", 1L);
        assertThatThrownBy(() -> table.execute("compact WHERE v LIKE '%a'")).hasMessageContaining("WHERE may only use partition columns");
        assertThatThrownBy(() -> table.execute("compact WHERE lower(CASE WHEN region = 'x' THEN dt ELSE region END) = 'a'")).hasMessageContaining("cannot hand over this WHERE");
        assertThatThrownBy(() -> table.execute("compact WHERE CAST(region AS int) > 0")).hasMessageContaining("WHERE fails for partition");

        table.sql("UPDATE <t> SET v = 'b' WHERE substr(dt, 6, 2) = '02' AND v LIKE '%a' AND region = 'x'");
        table.sql("DELETE FROM <t> WHERE dt LIKE '2024-01%'");
        assertThat(table.snapshot().commitKind()).isEqualTo(CommitKind.OVERWRITE);
        assertThat(table.rows()).containsExactly("1|2024-02-01|x|b", "1|2024-02-01|y|a");
    }

    @Test
    void testEmptyTable()
    {
        Maintained table = Maintained.create("k INT, v STRING", KEYED);
        assertThat(table.execute("compact").values()).containsOnly(0L);
        assertThat(table.oracle().open().snapshots().latest()).isEmpty();
    }

    @Test
    void testWhereChoosesPartitions()
    {
        Maintained table = Maintained.create("p STRING, k INT", "partition=p write-only=true");
        table.oracle().insert(row("a", 1), row("b", 1), row(null, 1)).insert(row("a", 2), row("b", 2), row(null, 2));

        assertThat(table.execute("compact WHERE p = 'missing'")).containsEntry("compacted_buckets_count", 0L);
        assertThat(table.execute("compact WHERE p = 'a' OR p IS NULL")).containsEntry("rewritten_data_files_count", 4L).containsEntry("added_data_files_count", 2L);
        assertThat(table.execute("compact WHERE p = 'a'")).containsEntry("compacted_buckets_count", 0L);
        assertThat(table.execute("compact WHERE p > 'a'")).containsEntry("compacted_buckets_count", 1L);
        assertThat(table.rows()).hasSize(6);
        assertThatThrownBy(() -> table.execute("compact WHERE k = 1")).hasMessageContaining("WHERE may only use partition columns");
    }

    @Test
    void testPartitionIdleTime()
    {
        Maintained table = Maintained.create("p INT, k INT", "partition=p write-only=true");
        table.oracle().insert(row(1, 1)).insert(row(1, 2));

        assertThat(table.execute("compact(partition_idle_time => '1 h')")).containsEntry("compacted_buckets_count", 0L);
        assertThat(table.execute("compact(partition_idle_time => '1 ms')")).containsEntry("compacted_buckets_count", 1L);
    }

    @Test
    void testMinorFollowsTheTrigger()
    {
        Maintained table = Maintained.create("k INT, v STRING", KEYED + "num-sorted-run.compaction-trigger=3");
        table.oracle().insertAll(IntStream.range(0, 5000).mapToObj(key -> row(key, "v" + key)).toList()).compact().insert(row(1, "a"));
        assertThat(table.execute("compact(strategy => 'minor')")).containsEntry("compacted_buckets_count", 0L);

        table.oracle().write(Change.delete(2, "b"));
        assertThat(table.execute("compact(strategy => 'MINOR')")).containsEntry("rewritten_data_files_count", 2L);
        assertThat(table.levels()).containsExactly(2, 3);
        assertThat(table.rows()).hasSize(4999).contains("1|a");
    }

    @Test
    void testLargeBucketRunsInParallelAndShowsProgress()
    {
        Maintained table = Maintained.create("k STRING, v BIGINT", KEYED);
        Random random = new Random(1);
        for (int step : new int[] {1, 3}) {
            table.oracle().insertAll(IntStream.range(0, 15_000 / step).mapToObj(key -> row("%05d".formatted(key * step), random.nextLong())).toList());
        }
        table.oracle().alter(SchemaChange.setOption("target-file-size", "32kb"));
        List<String> rows = table.oracle().read();

        QueryId query = CLUSTER.runner().executeWithPlan(CLUSTER.session(), "ALTER TABLE %s EXECUTE compact".formatted(table.oracle().name())).queryId();
        QueryStats stats = CLUSTER.runner().getCoordinator().getQueryManager().getFullQueryInfo(query).getQueryStats();
        assertThat(stats.getPhysicalInputPositions()).isGreaterThanOrEqualTo(20_000);
        assertThat(stats.getPhysicalInputDataSize().toBytes()).isGreaterThan(100_000);
        assertThat(stats.getOperatorSummaries()).filteredOn(operator -> operator.getOperatorType().equals("TableScanOperator")).singleElement()
                .satisfies(scan -> assertThat(scan.getOutputPositions()).as("jobs").isGreaterThan(3))
                .satisfies(scan -> assertThat(scan.getPeakUserMemoryReservation().toBytes()).as("memory").isGreaterThan(10_000));
        assertThat(table.rows()).isEqualTo(rows);
        assertThat(table.sortedRuns()).isEqualTo(1);
    }

    @Test
    void testFilesOfOlderSchemas()
    {
        Maintained table = Maintained.create("k INT, dropped INT, v INT", KEYED);
        table.oracle().insert(row(1, 0, 10), row(2, 0, 20));
        table.oracle().alter(SchemaChange.dropColumn("dropped"), SchemaChange.renameColumn("v", "w"), SchemaChange.addColumn("v", DataTypes.STRING()));
        table.oracle().insert(row(2, 21, "new"));

        assertThat(table.execute("compact")).containsEntry("rewritten_data_files_count", 2L);
        assertThat(table.rows()).containsExactly("1|10|null", "2|21|new");
    }

    @Test
    void testDeletionVectorsOfAnAppendTable()
    {
        Maintained table = Maintained.create("k INT", "deletion-vectors.enabled=true write-only=true");
        table.insert("1, 2");
        table.sql("DELETE FROM <t> WHERE k = 1");
        table.insert("3");
        assertThat(table.rows()).containsExactly("2", "3");

        assertThat(table.execute("compact")).containsEntry("dropped_records_count", 1L);
        assertThat(table.rows()).containsExactly("2", "3");
        assertThat(table.oracle().open().manifests().readIndexEntries(table.snapshot())).isEmpty();
    }

    @Test
    void testRefusals()
    {
        Maintained table = Maintained.create("k INT, v STRING", KEYED);
        assertThatThrownBy(() -> table.execute("compact(strategy => 'major')")).hasMessageContainingAll("'strategy'", "major");
        assertThatThrownBy(() -> table.execute("compact(partition_idle_time => 'soon')")).hasMessageContainingAll("'partition_idle_time'", "soon");
    }

    @Test
    void testResultColumnIsHarmless()
    {
        Maintained table = Maintained.create("k INT, v STRING", KEYED + "merge-engine=aggregation fields.default-aggregate-function=listagg");
        table.oracle().insert(row(1, "a")).insert(row(1, "b"));
        assertThat(CLUSTER.query("SELECT *, \"$job_result\" FROM " + table.oracle().name())).containsExactly("1|a,b|null");
    }

    @Test
    void testKilledCompactionCommitsNothing()
    {
        Maintained table = Maintained.create("k INT, v STRING", KEYED);
        table.oracle().insert(row(1, "a"), row(2, "a")).insert(row(1, "b"));
        Snapshot before = table.snapshot();
        File bucket = table.oracle().directory().resolve("bucket-0").toFile();
        String[] inputs = bucket.list();
        String statement = "ALTER TABLE %s EXECUTE compact".formatted(table.oracle().name());
        Duration patience = Duration.valueOf("2m");

        // Holding the table's turn keeps the statement from finishing
        CompletableFuture<?> killed = CommitQueue.inTurn(table.oracle().open().files(), () -> {
            CompletableFuture<?> running = CompletableFuture.runAsync(() -> CLUSTER.execute(statement), task -> Thread.ofPlatform().start(task));
            assertEventually(patience, () -> assertThat(bucket.list()).hasSizeGreaterThan(inputs.length));
            BasicQueryInfo query = CLUSTER.runner().getCoordinator().getQueryManager().getQueries().stream().filter(info -> info.getQuery().equals(statement)).collect(onlyElement());
            assertEventually(patience, () -> assertThat(Thread.getAllStackTraces()).anySatisfy((thread, frames) -> {
                assertThat(thread.getName()).contains(query.getQueryId().toString());
                assertThat(frames).anyMatch(frame -> frame.getClassName().equals(CommitQueue.class.getName()));
            }));
            CLUSTER.execute("CALL system.runtime.kill_query('%s', 'enough')".formatted(query.getQueryId()));
            assertEventually(patience, () -> assertThat(bucket.list()).containsExactlyInAnyOrder(inputs));
            return running;
        });
        assertThatThrownBy(killed::join).hasMessageContaining("enough");
        assertThat(table.snapshot()).isEqualTo(before);
        assertThat(table.execute("compact")).containsEntry("compacted_buckets_count", 1L);
        assertThat(table.rows()).containsExactly("1|b", "2|a");
    }
}

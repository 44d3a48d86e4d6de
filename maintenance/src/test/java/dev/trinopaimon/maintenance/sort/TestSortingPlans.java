package dev.trinopaimon.maintenance.sort;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.catalog.FileSystemCatalog;
import dev.trinopaimon.format.options.ClusteringStrategy;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.RandomValues;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.maintenance.LargeRows;
import dev.trinopaimon.maintenance.cluster.ClusterJob;
import dev.trinopaimon.maintenance.cluster.ClusterOrder;
import dev.trinopaimon.maintenance.cluster.ClusterScope;
import dev.trinopaimon.maintenance.cluster.TableClustering;
import dev.trinopaimon.maintenance.job.Job;
import dev.trinopaimon.maintenance.job.JobPlan;
import dev.trinopaimon.maintenance.rescale.RescaleTask;
import dev.trinopaimon.maintenance.rescale.TableRescale;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.testing.Faults;
import dev.trinopaimon.writer.testing.PendingWrite;
import dev.trinopaimon.writer.testing.WatchedStorage;
import io.trino.filesystem.Location;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.testing.TextRows.row;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * Runs clustering and rescaling step by step, so that other commits can come between the jobs and their commit.
 */
final class TestSortingPlans
{
    private static final int PARALLELISM = 4;

    private final PaimonOracle oracle;
    private final Path spillDirectory;
    private final SortSettings settings;

    TestSortingPlans(@TempDir Path directory)
    {
        this.oracle = new PaimonOracle(directory.resolve("warehouse"));
        this.spillDirectory = directory.resolve("spill");
        this.settings = new SortSettings(spillDirectory, 16 << 10);
    }

    @Test
    void testSharesAndSpillsMakeOneOrder()
    {
        OracleTable table = oracle.createTable("ordered", "a INT, b STRING, c BIGINT", "target-file-size=32 kb", "write-only=true");
        Random random = new Random(1);
        List<List<Object>> rows = IntStream.range(0, 30_000).mapToObj(_ -> row(random.nextInt(9) == 0 ? null : random.nextInt(50), "name " + random.nextInt(100), random.nextLong())).toList();
        table.insertAll(rows);

        JobPlan plan = cluster(table, ClusteringStrategy.ORDER, "a", "b");
        assertThat(plan.jobs()).hasSizeGreaterThan(2);
        plan.finish(runClustering(table, plan));

        // Paimon reads files by their sequence numbers, and equal rows keep their order
        Comparator<List<Object>> order = comparing(row -> (Integer) row.getFirst(), Comparator.nullsFirst(Comparator.naturalOrder()));
        assertThat(table.rows()).isEqualTo(ImmutableList.sortedCopyOf(order.thenComparing(row -> (String) row.get(1)), rows));
        assertThat(spillDirectory).isEmptyDirectory();
    }

    @Test
    void testEveryTypeSurvivesEveryStrategy()
    {
        Schema.Builder schema = Schema.newBuilder();
        List<String> columns = IntStream.range(0, RandomValues.SCALAR_TYPES.size()).mapToObj(column -> "c" + column).toList();
        columns.forEach(column -> schema.column(column, RandomValues.SCALAR_TYPES.get(columns.indexOf(column))));
        schema.column("nested", DataTypes.MAP(DataTypes.STRING(), DataTypes.ARRAY(DataTypes.ROW(DataTypes.INT()))));
        OracleTable table = oracle.createTable("types", schema, "target-file-size=16 kb", "write-only=true");
        RandomValues values = new RandomValues(new Random(2));
        org.apache.paimon.types.RowType rowType = table.paimon().rowType();
        List<List<Object>> rows = IntStream.range(0, 500).mapToObj(_ -> values.nextRow(rowType)).toList();
        table.insertAll(rows);
        for (ClusteringStrategy strategy : ImmutableList.of(ClusteringStrategy.ORDER, ClusteringStrategy.ZORDER, ClusteringStrategy.HILBERT)) {
            JobPlan plan = cluster(table, strategy, columns.toArray(String[]::new));
            assertThat(plan.finish(runClustering(table, plan))).containsEntry("compacted_buckets_count", 1L);
            assertThat(table.read()).as("%s", strategy).isEqualTo(TextRows.of(rows));
        }
    }

    @Test
    void testClusteringKeepsConcurrentInsert()
    {
        OracleTable table = oracle.createTable("racing_insert", "a INT").insert(row(3), row(1)).insert(row(2));
        JobPlan plan = cluster(table, ClusteringStrategy.ORDER, "a");
        List<String> results = runClustering(table, plan);
        table.insert(row(0));
        assertThat(plan.finish(results)).containsEntry("rewritten_data_files_count", 2L).containsEntry("skipped_buckets_count", 0L);
        assertThat(table.rows()).containsExactlyInAnyOrder(row(0), row(1), row(2), row(3));
    }

    @Test
    void testLostClusteringBeyondTheCommitBudgetIsSkipped()
    {
        OracleTable table = oracle.createTable("racing_large", "a INT, b STRING", "file.compression=none").insertAll(LargeRows.of(0, 5, "a"));
        JobPlan loser = cluster(table, ClusteringStrategy.ORDER, "a");
        List<String> results = runClustering(table, loser);
        JobPlan winner = cluster(table, ClusteringStrategy.ORDER, "a");
        winner.finish(runClustering(table, winner));
        assertThat(loser.finish(results)).containsEntry("compacted_buckets_count", 0L).containsEntry("skipped_buckets_count", 1L);
    }

    @Test
    void testClusteringStartsOverIfItsFilesWereReplaced()
            throws IOException
    {
        OracleTable table = oracle.createTable("racing_rewrite", "a INT, b INT").insert(row(3, 1), row(1, 2), row(2, 3));
        JobPlan loser = cluster(table, ClusteringStrategy.ORDER, "a");
        List<String> results = runClustering(table, loser);
        JobPlan winner = cluster(table, ClusteringStrategy.ORDER, "b");
        winner.finish(runClustering(table, winner));
        assertThat(loser.finish(results)).containsEntry("compacted_buckets_count", 1L);
        assertThat(table.rows()).containsExactly(row(1, 2), row(2, 3), row(3, 1));
        assertThat(dataFileCount(table)).isEqualTo(3);
    }

    @Test
    void testClosedJobLeavesNoFile()
            throws IOException
    {
        OracleTable table = oracle.createTable("cancelled", "a INT").insertAll(IntStream.range(0, 20_000).mapToObj(TextRows::row).toList());
        ReadContext context = new ReadContext(AggregatedMemoryContext.newSimpleAggregatedMemoryContext(), new ReadMetrics());
        try (Job job = new ClusterJob(table.open().files(), getOnlyElement(cluster(table, ClusteringStrategy.ORDER, "a").jobs()), settings, context)) {
            while (dataFileCount(table) == 1) {
                assertThat(job.step()).isEmpty();
            }
            assertThat(context.memory().getBytes()).isPositive();
        }
        assertThat(dataFileCount(table)).isEqualTo(1);
        assertThat(context.memory().getBytes()).isZero();
    }

    @Test
    void testRescaleInSharesKeepsOrderWithinBucketKey()
    {
        OracleTable table = oracle.createTable("log", "k INT, n BIGINT", "bucket=1", "bucket-key=k", "target-file-size=16 kb", "write-only=true");
        Random random = new Random(3);
        List<List<Object>> rows = IntStream.range(0, 20_000).mapToObj(_ -> row(random.nextInt(40), random.nextLong())).toList();
        Lists.partition(rows, 7000).forEach(table::insertAll);

        JobPlan plan = rescale(table, 5);
        assertThat(plan.jobs()).hasSizeGreaterThan(2);
        plan.finish(runRescale(table, plan));
        assertThat(table.rows().stream().collect(groupingBy(List::getFirst))).isEqualTo(rows.stream().collect(groupingBy(List::getFirst)));
    }

    @Test
    void testRescaleFailsRatherThanLoseWrite()
            throws IOException
    {
        for (int partition : ImmutableList.of(1, 2)) {
            OracleTable table = oracle.createTable("racing" + partition, "p INT, k INT", "primary-key=p,k", "partition=p", "bucket=1").insert(row(1, 1));
            JobPlan plan = rescale(table, 3);
            List<String> results = runRescale(table, plan);
            table.insert(row(partition, 2));
            assertThatThrownBy(() -> plan.finish(results))
                    .isInstanceOfSatisfying(TrinoException.class, failure -> assertThat(failure.getErrorCode()).isEqualTo(StandardErrorCode.TRANSACTION_CONFLICT.toErrorCode()));
            assertThat(dataFileCount(table)).isEqualTo(2);
            assertThat(table.paimon().options()).containsEntry("bucket", "1");
            assertThat(table.insert(row(1, 3)).rows()).containsExactlyInAnyOrder(row(1, 1), row(partition, 2), row(1, 3));
        }
    }

    @Test
    void testRescaleSucceedsBesideCompaction()
    {
        OracleTable table = oracle.createTable("compacted", "k INT, v INT", "primary-key=k", "bucket=1").insert(row(1, 1), row(2, 1)).insert(row(1, 2));
        JobPlan plan = rescale(table, 2);
        List<String> results = runRescale(table, plan);
        table.compact();
        plan.finish(results);
        assertThat(table.insert(row(2, 3)).rows()).containsExactlyInAnyOrder(row(1, 2), row(2, 3));
    }

    @Test
    void testWriteAtTheInstantOfRescaleIsKeptOrRefused()
    {
        OracleTable first = oracle.createTable("write_first", "k INT", "primary-key=k", "bucket=1").insert(row(1));
        JobPlan overtaken = rescale(WatchedStorage.interruptedBy(first, "publish .*/snapshot-2", () -> first.insert(row(2))), 3);
        assertThatThrownBy(() -> overtaken.finish(runRescale(first, overtaken))).hasMessageContaining("another commit changed rows");
        assertThat(first.read()).containsExactly("1", "2");

        OracleTable second = oracle.createTable("write_second", "p INT, k INT", "primary-key=p,k", "partition=p", "bucket=1").insert(row(1, 1));
        FutureTask<?> write = new FutureTask<>(PendingWrite.insert(second, row(2, 1))::commit);
        JobPlan plan = rescale(WatchedStorage.interruptedBy(second, "publish .*/schema-1", () -> runUntilQueuedOrDone(write)), 3);
        plan.finish(runRescale(second, plan));
        assertThatThrownBy(write::get).hasMessageContaining("option 'bucket' changed to 3");
        assertThat(second.insert(row(2, 2)).read()).containsExactly("1|1", "2|2");
    }

    @Test
    void testRescaleCanBeRunAgainAfterAFaultAtEveryStep()
    {
        OracleTable table = oracle.createTable("faulty", "k INT, v INT", "primary-key=k", "bucket=1", "commit.min-retry-wait=0ms").insert(row(1, 1), row(2, 1)).insert(row(1, 2));
        List<String> results = runRescale(table, rescale(table, 2));
        List<Faults.Outcome> withoutOption = new ArrayList<>();
        Faults.atEveryStep(table, faulty -> rescale(faulty, 2).finish(results), outcome -> {
            assertThat(table.read()).containsExactly("1|2", "2|1");
            if (table.open().snapshots().ids().size() == 3 && table.open().schema().id() == 0) {
                withoutOption.add(outcome);
                PendingWrite.insert(table, row(1, 4), row(2, 4), row(3, 4)).commit();
                assertThat(rescale(table, 2).finish(ImmutableList.of())).containsEntry("rewritten_data_files_count", 0L);
                assertThat(table.insert(row(2, 3)).read()).containsExactly("1|4", "2|3", "3|4");
                assertThat(table.paimon().options()).containsEntry("bucket", "2");
            }
            else if (outcome == Faults.Outcome.SUCCEEDED) {
                assertThat(table.paimon().options()).containsEntry("bucket", "2");
            }
        });
        assertThat(withoutOption).isNotEmpty().doesNotContain(Faults.Outcome.SUCCEEDED);
    }

    private static void runUntilQueuedOrDone(FutureTask<?> commit)
    {
        Thread thread = Thread.ofPlatform().start(commit);
        while (!commit.isDone() && Stream.of(thread.getStackTrace()).noneMatch(frame -> frame.getMethodName().equals("park"))) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
        }
    }

    private JobPlan cluster(OracleTable oracleTable, ClusteringStrategy strategy, String... columns)
    {
        Table table = oracleTable.open();
        return new TableClustering(table, CommitHooks.NONE, settings, ClusterOrder.of(table.schema(), ImmutableList.copyOf(columns), strategy), ClusterScope.EVERYTHING, _ -> true, PARALLELISM);
    }

    private JobPlan rescale(OracleTable table, int bucketCount)
    {
        return rescale(table.open(), bucketCount);
    }

    private JobPlan rescale(Table table, int bucketCount)
    {
        return new TableRescale(table, new FileSystemCatalog(table.environment(), Location.of("file://" + oracle.warehouse())), CommitHooks.NONE, bucketCount, _ -> true, PARALLELISM);
    }

    private List<String> runClustering(OracleTable table, JobPlan plan)
    {
        return plan.jobs().stream().map(job -> run(new ClusterJob(table.open().files(), job, settings, new ReadContext(AggregatedMemoryContext.newSimpleAggregatedMemoryContext(), new ReadMetrics())))).toList();
    }

    private List<String> runRescale(OracleTable table, JobPlan plan)
    {
        return plan.jobs().stream().map(job -> run(RescaleTask.fromJson(job).start(table.open().files(), settings, new ReadContext(AggregatedMemoryContext.newSimpleAggregatedMemoryContext(), new ReadMetrics())))).toList();
    }

    private static String run(Job job)
    {
        try (job) {
            return Stream.generate(job::step).flatMap(Optional::stream).findFirst().orElseThrow();
        }
    }

    private static long dataFileCount(OracleTable table)
            throws IOException
    {
        try (Stream<Path> files = Files.walk(table.directory())) {
            return files.filter(file -> file.toString().endsWith(".parquet")).count();
        }
    }
}

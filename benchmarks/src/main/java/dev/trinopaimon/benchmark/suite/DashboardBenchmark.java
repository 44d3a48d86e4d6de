package dev.trinopaimon.benchmark.suite;

import com.google.common.collect.ImmutableList;
import com.google.common.math.Quantiles;
import dev.trinopaimon.benchmark.data.Column;
import dev.trinopaimon.benchmark.data.Range;
import dev.trinopaimon.benchmark.data.RowGenerator;
import org.apache.paimon.table.Table;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

import static com.google.common.base.Preconditions.checkState;
import static dev.trinopaimon.benchmark.data.BenchmarkTable.DASHBOARD;
import static dev.trinopaimon.benchmark.data.RowGenerator.created;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/**
 * Concurrent JDBC clients beside a writer, which is Paimon's library. Each commit raises the revision of every
 * hundredth key, in all buckets. So an answer comes from one whole snapshot exactly if all those keys have one revision.
 */
final class DashboardBenchmark
{
    private static final int CLIENTS = 16;
    private static final int UPDATED_KEY_STEP = 100;
    private static final int WARM_UP_REPETITIONS = 5;
    private static final Duration COMMIT_INTERVAL = Duration.ofSeconds(1);

    private final Bench bench;
    private final long keys;
    private final AtomicInteger committedRevision = new AtomicInteger();

    private enum Panel
    {
        TOTAL,
        BY_CATEGORY,
        KEY_RANGE,
        TIME_RANGE,
    }

    DashboardBenchmark(Bench bench)
    {
        this.bench = requireNonNull(bench, "bench is null");
        this.keys = DASHBOARD.keys(bench.settings().keys());
    }

    void run()
            throws Exception
    {
        Duration duration = Duration.ofSeconds(Math.clamp(bench.settings().scaled(60), 5, 60));
        List<Double> seconds = new ArrayList<>();
        try (ScratchTable table = ScratchTable.copyOf(bench.settings(), DASHBOARD);
                ExecutorService executor = Executors.newCachedThreadPool()) {
            int warmUpQueries = bench.settings().rounds().warmUp() * WARM_UP_REPETITIONS * Panel.values().length;
            runClient(table, 0, done -> done < warmUpQueries);

            long deadline = System.nanoTime() + duration.toNanos();
            List<Callable<List<Double>>> tasks = new ArrayList<>();
            tasks.add(() -> runWriter(table, deadline));
            IntStream.range(0, CLIENTS).forEach(client -> tasks.add(() -> runClient(table, client, _ -> System.nanoTime() < deadline)));
            for (Future<List<Double>> result : executor.invokeAll(tasks)) {
                seconds.addAll(result.get());
            }
        }
        bench.report().addNote(String.format(
                ENGLISH,
                "%s dashboard clients ran %,d queries on %,d keys in %s s beside %s commits, each answered from one whole, current snapshot: p50 %.3f s, p95 %.3f s.",
                CLIENTS,
                seconds.size(),
                keys,
                duration.toSeconds(),
                committedRevision.get(),
                Quantiles.median().compute(seconds),
                Quantiles.percentiles().index(95).compute(seconds)));
    }

    private List<Double> runWriter(ScratchTable scratch, long deadline)
            throws Exception
    {
        Table table = bench.library().table(scratch.name());
        while (System.nanoTime() < deadline) {
            int revision = committedRevision.get() + 1;
            bench.library().commit(table, LongStream.iterate(0, key -> key < keys, key -> key + UPDATED_KEY_STEP).mapToObj(key -> RowGenerator.row(DASHBOARD, key, revision)));
            committedRevision.set(revision);
            Thread.sleep(COMMIT_INTERVAL);
        }
        return ImmutableList.of();
    }

    private List<Double> runClient(ScratchTable table, int client, IntPredicate goesOn)
            throws SQLException
    {
        SplittableRandom random = new SplittableRandom(client);
        List<Double> seconds = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:trino://" + bench.server().uri().getAuthority(), "dashboard", null)) {
            while (goesOn.test(seconds.size())) {
                long start = System.nanoTime();
                refresh(connection, table, Panel.values()[(client + seconds.size()) % Panel.values().length], random);
                seconds.add((System.nanoTime() - start) / 1e9);
            }
        }
        return seconds;
    }

    private void refresh(Connection connection, ScratchTable table, Panel panel, SplittableRandom random)
            throws SQLException
    {
        long count = panel == Panel.TOTAL || panel == Panel.BY_CATEGORY ? keys : keys / 20;
        long first = random.nextLong(keys - count + 1);
        long last = first + count - 1;
        String sql = "SELECT count(*), sum(revision), max(revision), sum(price) FROM " + table.sqlName() + switch (panel) {
            case TOTAL -> "";
            case BY_CATEGORY -> " GROUP BY category";
            case KEY_RANGE -> " WHERE " + new Range(Column.ID, first, last).sql();
            case TIME_RANGE -> " WHERE " + new Range(Column.CREATED, created(first), created(last)).sql();
        };

        int revisionAtStart = committedRevision.get();
        long rows = 0;
        long revisionSum = 0;
        long revision = 0;
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                rows += result.getLong(1);
                revisionSum += result.getLong(2);
                revision = Math.max(revision, result.getLong(3));
            }
        }

        long updatedKeys = Math.floorDiv(last, UPDATED_KEY_STEP) - Math.floorDiv(first - 1, UPDATED_KEY_STEP);
        checkState(
                rows == count && revisionSum == updatedKeys * revision,
                "The answer to %s is not from one whole snapshot: %s rows, with revisions up to %s that sum to %s",
                sql,
                rows,
                revision,
                revisionSum);
        checkState(updatedKeys == 0 || revision >= revisionAtStart, "The answer to %s misses the commit of revision %s", sql, revisionAtStart);
    }
}

package dev.trinopaimon.product.guarantees;

import dev.trinopaimon.format.memory.NodeMemory;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.product.ddl.Sql;
import dev.trinopaimon.writer.testing.DirectoryImage;
import io.trino.execution.QueryManager;
import io.trino.spi.StandardErrorCode;
import io.trino.testing.DistributedQueryRunner;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

/**
 * Kills statements while they read many data files ever more slowly. It finds open files in Linux's {@code /proc}.
 */
final class CancellationTrial
{
    private static final int FILES = 150;
    private static final String PROPERTIES = "primary_key = ARRAY['k'], bucket = '1', write_buffer_size = '32 kb', write_only = 'true'";

    private final DistributedQueryRunner runner = SharedCluster.get().runner();
    private final WatchedCatalog catalog = WatchedCatalog.get();
    private final String schema = SharedCluster.uniqueName("cancel");
    private final OracleTable table = Sql.oracle().table(schema, "t");
    private final Random random;
    private final Tally tally;

    CancellationTrial(Random random, Tally tally)
    {
        this.random = random;
        this.tally = tally;
    }

    void run()
    {
        Sql.execute("CREATE SCHEMA " + schema);
        Sql.execute("CREATE TABLE %s.t WITH (%s, target_file_row_num = '100') AS SELECT orderkey k, CAST(comment AS varchar) v FROM tpch.tiny.orders".formatted(schema, PROPERTIES));
        // A run over all others makes one long merge of them
        Sql.execute("INSERT INTO %s.t VALUES (0, ''), (1000000, '')".formatted(schema));
        // Large enough that the engine's buffers cannot keep the rows from the writers
        String large = "rpad(v, 20000, 'x')";
        cancel("INSERT INTO t SELECT -k, %s FROM t".formatted(large), true);
        cancel("CREATE TABLE u WITH (%s) AS SELECT k, %s v FROM t".formatted(PROPERTIES, large), true);
        cancel("UPDATE t SET v = " + large, true);
        cancel("SELECT max(v) FROM t", false);
        cancel("ALTER TABLE t EXECUTE compact", false);
        cancel("ALTER TABLE t EXECUTE rescale(bucket => 2)", true);
    }

    private void cancel(String sql, boolean spills)
    {
        DirectoryImage before = DirectoryImage.of(table.directory().getParent());
        int free = 20 + random.nextInt(20);
        AtomicInteger opened = new AtomicInteger();
        CompletableFuture<WatchedCatalog.Result> running = CompletableFuture.supplyAsync(() -> catalog.run(schema, sql, (name, operation) -> {
            if (name.matches("newInput .*\\.parquet")) {
                // As with a real disk, an interrupt does not fail the read
                LockSupport.parkNanos(MILLISECONDS.toNanos(10L * (opened.incrementAndGet() - free)));
            }
            return operation.run();
        }), task -> Thread.ofPlatform().daemon().start(task));

        Waiting.until("%s is under way".formatted(sql), () -> running.isDone() || (opened.get() > free && (!spills || !openFiles(catalog.spillDirectory()).isEmpty())));
        assertThat(running).as(sql).isNotDone();
        QueryManager queries = runner.getCoordinator().getQueryManager();
        queries.getQueries().stream().filter(query -> query.getQuery().equals(sql) && !query.getState().isDone()).forEach(query -> queries.cancelQuery(query.getQueryId()));
        WatchedCatalog.Result result = running.join();

        assertThat(result.error()).as(result.message()).contains(StandardErrorCode.USER_CANCELED.toErrorCode());
        assertThat(opened).as("files that %s opened", sql).hasValueLessThan(FILES);
        Waiting.until("%s has closed its files".formatted(sql), () -> openFiles(catalog.spillDirectory()).isEmpty() && openFiles(before.directory()).isEmpty());
        NodeMemory node = table.open().environment().memory();
        Waiting.until("%s has left the node's budget".formatted(sql), () -> node.bufferedBytes() + node.requiredBytes() == 0);
        Waiting.until("%s has left every thread".formatted(sql), () -> Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream)
                .noneMatch(frame -> frame.getClassName().matches("dev\\.trinopaimon\\.(format|reader|writer|maintenance|plugin)\\..*")));
        Waiting.until("%s has freed its memory".formatted(sql), () -> runner.getServers().stream()
                .noneMatch(server -> server.getLocalMemoryManager().getMemoryPool().getQueryMemoryReservations().containsKey(result.query())));
        Waiting.until("%s has deleted its files".formatted(sql), () -> catchThrowable(() -> assertThat(DirectoryImage.of(before.directory()).equals(before)).isTrue()) == null);
        assertThat(catalog.spillDirectory()).isEmptyDirectory();
        tally.add("statements cancelled");
    }

    private static List<Path> openFiles(Path directory)
    {
        List<Path> files = new ArrayList<>();
        for (File descriptor : new File("/proc/self/fd").listFiles()) {
            try {
                files.add(Files.readSymbolicLink(descriptor.toPath()));
            }
            catch (IOException _) {
                // Closed since the listing
            }
        }
        return files.stream().filter(file -> file.startsWith(directory)).toList();
    }
}

package dev.trinopaimon.product.guarantees;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.server.QueryResult;
import dev.trinopaimon.writer.testing.PaimonAudit;
import org.apache.paimon.consumer.ConsumerManager;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;

import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Two servers move money between accounts, while Paimon's library opens new ones and all three compact. One server also
 * sums the accounts, and the other expires snapshots, but none before Paimon has summed it.
 */
final class TransferRace
{
    private static final int ACCOUNTS = 12;
    private static final long TOTAL = ACCOUNTS * 100;
    private static final List<String> OPERATIONS = ImmutableList.of(
            "CREATE MATERIALIZED VIEW IF NOT EXISTS $t_view AS SELECT balance FROM $t; REFRESH MATERIALIZED VIEW $t_view; SELECT sum(balance) FROM $t_view",
            "ALTER TABLE $t EXECUTE remove_unexisting_files; ALTER TABLE $t EXECUTE optimize_manifests",
            "ALTER TABLE $t EXECUTE reset_consumer('job', $latest); ALTER TABLE $t EXECUTE reset_consumer('job')",
            "ALTER TABLE $t EXECUTE create_tag('mark_$n'); CREATE BRANCH past_$n WITH (tag = 'mark_$n') IN TABLE $t; SELECT sum(balance) FROM \"$t$branch_past_$n\"; DROP BRANCH past_$n IN TABLE $t",
            "ALTER TABLE $t EXECUTE expire_tags(older_than => current_timestamp)",
            "ANALYZE $t WITH (columns = ARRAY['balance'])");

    private final List<SmallServer> servers;
    private final OracleTable table;
    private final FileStoreTable paimon;
    private final ConsumerManager consumers;
    private final Tally tally;
    private final long[] balances = new long[ACCOUNTS];
    private final long[] moves = new long[ACCOUNTS];
    private final Set<Integer> opened = new HashSet<>();
    private final AtomicInteger transfers = new AtomicInteger();
    private volatile boolean failed;
    private final AtomicInteger operations = new AtomicInteger();
    private int nextAccount = ACCOUNTS;
    private long nextToAudit = Snapshot.FIRST_ID;

    private interface Step
    {
        void run(Random random)
                throws Exception;
    }

    /**
     * @param options of the table, beyond its key and buckets
     */
    TransferRace(List<SmallServer> servers, PaimonOracle oracle, List<String> options, Tally tally)
    {
        this.servers = servers;
        this.tally = tally;
        String[] all = Stream.concat(Stream.of("primary-key=id", "bucket=2", "manifest.merge-min-count=5"), options.stream()).toArray(String[]::new);
        this.table = oracle.createTable(SharedCluster.uniqueName("accounts"), "id INT, balance BIGINT, moves BIGINT", all);
        this.paimon = FileStoreTableFactory.create(new ExclusiveRename(), table.paimon().location());
        this.consumers = new ConsumerManager(paimon.fileIO(), paimon.location());
        Arrays.fill(balances, TOTAL / ACCOUNTS);
        table.insertAll(IntStream.range(0, ACCOUNTS).mapToObj(id -> row(id, balances[id], 0L)).toList());
        holdFrom("audit", Snapshot.FIRST_ID);
    }

    void run(Random random, int wantedTransfers)
            throws Exception
    {
        servers.forEach(SmallServer::awaitStart);
        SmallServer first = servers.getFirst();
        SmallServer second = servers.getLast();
        List<Step> steps = ImmutableList.of(
                own -> transfer(first, own),
                own -> transfer(second, own),
                own -> transfer(own.nextBoolean() ? first : second, own),
                own -> {
                    sum(first);
                    maintain(first, own.nextBoolean() ? "compact" : "maintain");
                },
                _ -> {
                    audit();
                    maintain(second, "expire_snapshots(retention_threshold => '0s', retain_last => 5)");
                },
                own -> operate(own.nextBoolean() ? first : second),
                this::writeWithPaimon);
        try (ExecutorService executor = Executors.newFixedThreadPool(steps.size())) {
            for (Future<Void> actor : executor.invokeAll(steps.stream().map(step -> repeat(step, new Random(random.nextLong()), wantedTransfers)).toList())) {
                actor.get();
            }
        }

        audit();
        List<String> rows = table.read();
        assertThat(rows).containsAll(IntStream.range(0, ACCOUNTS).mapToObj(id -> "%s|%s|%s".formatted(id, balances[id], moves[id])).toList());
        assertThat(rows).containsAll(opened.stream().map(id -> id + "|0|0").toList()).doesNotHaveDuplicates();
        assertThat(opened).isNotEmpty();
        for (SmallServer server : servers) {
            assertThat(server.query("TABLE " + table.name())).isEqualTo(rows);
        }
        first.execute("ALTER TABLE %s EXECUTE remove_orphan_files(retention_threshold => '0s')".formatted(table.name()));
        PaimonAudit.assertNoFileMissingOrUnused(table);
    }

    private Callable<Void> repeat(Step step, Random random, int wantedTransfers)
    {
        return () -> {
            try {
                while (!failed && (transfers.get() < wantedTransfers || operations.get() < OPERATIONS.size())) {
                    step.run(random);
                    Thread.sleep(random.nextInt(600));
                }
                return null;
            }
            catch (Exception | AssertionError e) {
                failed = true;
                throw e;
            }
        };
    }

    private void transfer(SmallServer server, Random random)
            throws SQLException
    {
        int from = random.nextInt(ACCOUNTS);
        int to = (from + 1 + random.nextInt(ACCOUNTS - 1)) % ACCOUNTS;
        int amount = 1 + random.nextInt(50);
        String sql = "MERGE INTO %s t USING (VALUES (%s, %s), (%s, %s)) s (id, amount) ON t.id = s.id WHEN MATCHED THEN UPDATE SET balance = balance + amount, moves = moves + 1";
        Optional<QueryResult> result = unlessOvertaken(server, sql.formatted(table.name(), from, -amount, to, amount));
        tally.add(result.isPresent() ? "races: transfers committed" : "races: transfers refused");
        if (result.isPresent()) {
            assertThat(result.orElseThrow().updateCount()).hasValue(2);
            synchronized (this) {
                balances[from] -= amount;
                balances[to] += amount;
                moves[from]++;
                moves[to]++;
            }
            transfers.incrementAndGet();
        }
    }

    private void sum(SmallServer server)
            throws SQLException
    {
        unlessOvertaken(server, "SELECT sum(balance) FROM " + table.name()).ifPresent(result -> {
            assertThat(result.onlyValue()).isEqualTo(String.valueOf(TOTAL));
            tally.add("races: sums by Trino");
        });
    }

    private void maintain(SmallServer server, String procedure)
            throws SQLException
    {
        unlessOvertaken(server, "ALTER TABLE %s EXECUTE %s".formatted(table.name(), procedure)).ifPresent(_ -> tally.add("races: runs of " + procedure.replaceFirst("\\(.*", "")));
    }

    /**
     * Takes the next of the operators' statements, none of which may change a row. A materialized view must also have the total.
     */
    private void operate(SmallServer server)
            throws SQLException
    {
        int number = operations.getAndIncrement();
        String operation = OPERATIONS.get(number % OPERATIONS.size());
        for (String sql : Splitter.on("; ").split(operation.replace("$t", table.name()).replace("$n", String.valueOf(number)).replace("$latest", String.valueOf(paimon.snapshotManager().latestSnapshotId())))) {
            Optional<QueryResult> result = unlessOvertaken(server, sql);
            if (result.isEmpty()) {
                return;
            }
            if (sql.startsWith("SELECT")) {
                assertThat(result.orElseThrow().onlyValue()).as(sql).isEqualTo(String.valueOf(TOTAL));
            }
        }
        tally.add("races: operators' statements");
    }

    private void audit()
    {
        for (long latest = paimon.snapshotManager().latestSnapshotId(); nextToAudit <= latest; nextToAudit++) {
            List<List<Object>> rows = OracleTable.rows(paimon.copy(ImmutableMap.of("scan.snapshot-id", String.valueOf(nextToAudit))).newReadBuilder());
            assertThat(rows.stream().mapToLong(row -> (long) row.get(1)).sum()).as("total of snapshot %s", nextToAudit).isEqualTo(TOTAL);
            tally.add("races: snapshots summed by Paimon");
        }
        holdFrom("audit", nextToAudit);
    }

    private void writeWithPaimon(Random random)
            throws Exception
    {
        // Paimon does not notice when the snapshot that it builds on expires
        holdFrom("writer", paimon.snapshotManager().latestSnapshotId());
        boolean compacts = !opened.isEmpty() && random.nextInt(4) == 0;
        int account = nextAccount++;
        BatchWriteBuilder builder = paimon.copy(ImmutableMap.of("write-only", String.valueOf(!compacts), "commit.max-retries", "100")).newBatchWriteBuilder();
        try (BatchTableWrite write = builder.newWrite(); BatchTableCommit commit = builder.newCommit()) {
            if (compacts) {
                write.compact(org.apache.paimon.data.BinaryRow.EMPTY_ROW, random.nextInt(2), true);
            }
            else {
                write.write(GenericRow.of(account, 0L, 0L));
            }
            commit.commit(write.prepareCommit());
        }
        catch (RuntimeException e) {
            if (!compacts || !Throwables.getStackTraceAsString(e).contains("conflict")) {
                throw e;
            }
            return;
        }
        if (!compacts) {
            opened.add(account);
        }
        tally.add("races: commits by Paimon");
    }

    private void holdFrom(String consumer, long snapshotId)
    {
        consumers.resetConsumer(consumer, new org.apache.paimon.consumer.Consumer(snapshotId));
    }

    private static Optional<QueryResult> unlessOvertaken(SmallServer server, String sql)
            throws SQLException
    {
        try {
            return Optional.of(server.execute(sql));
        }
        catch (SQLException e) {
            if (e.getMessage().contains("Nothing was committed") || e.getMessage().contains("the snapshot may have expired")) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /**
     * The rename that Paimon has on HDFS. On a local disk it checks and then renames, which can overwrite any other process's snapshot.
     */
    private static final class ExclusiveRename
            extends LocalFileIO
    {
        @Override
        public boolean rename(org.apache.paimon.fs.Path source, org.apache.paimon.fs.Path target)
                throws IOException
        {
            try {
                Files.createLink(toFile(target).toPath(), toFile(source).toPath());
            }
            catch (java.nio.file.FileAlreadyExistsException _) {
                return false;
            }
            Files.delete(toFile(source).toPath());
            return true;
        }
    }
}

package dev.trinopaimon.product.guarantees;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.server.QueryResult;
import dev.trinopaimon.writer.testing.PaimonAudit;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static java.util.Locale.ENGLISH;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Kills a server in the middle of a statement, and looks at what that leaves.
 */
final class KillTrial
{
    static final int FILES = 20;

    private static final int ROWS = 15_000;

    enum Work
    {
        WRITE,
        COMPACTION,
    }

    private final OracleTable table;
    private final Work work;
    private final Tally tally;
    private final String sql;
    private final long snapshotBefore;
    private boolean committed;

    KillTrial(PaimonOracle oracle, Work work, Tally tally)
    {
        this.table = oracle.createTable(SharedCluster.uniqueName("kill"), "k BIGINT, n INT", "primary-key=k", "bucket=2", "target-file-size=1 kb", "write-only=true");
        this.work = work;
        this.tally = tally;
        for (int run = 0; run < 2; run++) {
            int value = run;
            table.insertAll(LongStream.range(0, ROWS).mapToObj(key -> row(key, value)).toList());
        }
        this.sql = (work == Work.WRITE ? "UPDATE %s SET n = n + 1" : "ALTER TABLE %s EXECUTE compact").formatted(table.name());
        this.snapshotBefore = table.paimon().snapshotManager().latestSnapshotId();
    }

    /**
     * Starts the statements, and kills the server once each has finished or created its files.
     *
     * @param newFiles how many data files and manifests each statement may create first
     */
    static void kill(SmallServer server, List<KillTrial> trials, int newFiles)
    {
        Map<KillTrial, FutureTask<QueryResult>> statements = Maps.toMap(trials, trial -> new FutureTask<>(() -> server.execute(trial.sql)));
        for (KillTrial trial : trials) {
            long files = trial.countFiles();
            Thread.ofPlatform().daemon().start(statements.get(trial));
            while (!statements.get(trial).isDone() && trial.countFiles() < files + newFiles) {
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(1));
            }
        }
        Map<KillTrial, Future.State> reports = Maps.toMap(trials, trial -> statements.get(trial).state());
        server.kill();
        statements.forEach((trial, statement) -> {
            // The client would retry for minutes
            statement.cancel(true);
            if (reports.get(trial) == Future.State.FAILED) {
                throw new AssertionError("The statement failed before the kill", statement.exceptionNow());
            }
            trial.check(reports.get(trial) == Future.State.SUCCESS);
        });
    }

    void recover(SmallServer survivor)
            throws SQLException
    {
        assertThat(survivor.query("SELECT count(DISTINCT k), count(*), min(n), max(n) FROM " + table.name())).containsExactly("%s|%<s|%s|%<s".formatted(ROWS, expectedValue()));
        survivor.execute(sql);
        survivor.execute("ALTER TABLE %s EXECUTE remove_orphan_files(retention_threshold => '0s')".formatted(table.name()));
        assertAllRowsHave(expectedValue() + (work == Work.WRITE ? 1 : 0));
        PaimonAudit.assertNoFileMissingOrUnused(table);
    }

    private void check(boolean reportedSuccess)
    {
        committed = table.paimon().snapshotManager().latestSnapshotId() > snapshotBefore;
        assertThat(committed || !reportedSuccess).as("a reported commit is there").isTrue();
        assertAllRowsHave(expectedValue());
        tally.add("kills in a %s, %s its commit".formatted(work.name().toLowerCase(ENGLISH), committed ? "after" : "before"));
    }

    private int expectedValue()
    {
        return committed && work == Work.WRITE ? 2 : 1;
    }

    private void assertAllRowsHave(int value)
    {
        assertThat(table.rows()).hasSize(ROWS).allMatch(row -> row.getLast().equals(value));
    }

    private long countFiles()
    {
        return Stream.of("bucket-0", "bucket-1", "manifest").mapToLong(directory -> table.directory().resolve(directory).toFile().list().length).sum();
    }
}

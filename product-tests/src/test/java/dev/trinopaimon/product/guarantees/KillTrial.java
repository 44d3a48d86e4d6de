package dev.trinopaimon.product.guarantees;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.server.QueryResult;
import dev.trinopaimon.writer.testing.PaimonAudit;

import java.sql.SQLException;
import java.time.Duration;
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
     * @param newFiles how many data files and manifests the statement may create first
     */
    void kill(SmallServer server, int newFiles)
    {
        long files = countFiles();
        FutureTask<QueryResult> statement = new FutureTask<>(() -> server.execute(sql));
        Thread.ofPlatform().daemon().start(statement);
        while (!statement.isDone() && countFiles() < files + newFiles) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(1));
        }
        Future.State reported = statement.state();
        server.kill();
        // The client would retry for minutes
        statement.cancel(true);

        if (reported == Future.State.FAILED) {
            throw new AssertionError("The statement failed before the kill", statement.exceptionNow());
        }
        committed = table.paimon().snapshotManager().latestSnapshotId() > snapshotBefore;
        assertThat(committed || reported != Future.State.SUCCESS).as("a reported commit is there").isTrue();
        assertAllRowsHave(expectedValue());
        tally.add("kills in a %s, %s its commit".formatted(work.name().toLowerCase(ENGLISH), committed ? "after" : "before"));
    }

    void recover(SmallServer restarted)
            throws SQLException
    {
        assertThat(restarted.query("SELECT count(DISTINCT k), count(*), min(n), max(n) FROM " + table.name())).containsExactly("%s|%<s|%s|%<s".formatted(ROWS, expectedValue()));
        restarted.execute(sql);
        restarted.execute("ALTER TABLE %s EXECUTE remove_orphan_files(retention_threshold => '0s')".formatted(table.name()));
        assertAllRowsHave(expectedValue() + (work == Work.WRITE ? 1 : 0));
        PaimonAudit.assertNoFileMissingOrUnused(table);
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

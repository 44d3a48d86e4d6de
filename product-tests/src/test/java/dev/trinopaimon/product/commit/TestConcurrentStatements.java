package dev.trinopaimon.product.commit;

import com.google.common.collect.ImmutableList;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.JvmOptions;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.product.ddl.Sql;
import dev.trinopaimon.writer.commit.CommitQueue;
import dev.trinopaimon.writer.testing.PaimonAudit;
import org.junit.jupiter.api.Test;

import java.io.BufferedReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.ddl.Sql.assertBothRead;
import static dev.trinopaimon.product.ddl.Sql.create;
import static dev.trinopaimon.product.ddl.Sql.execute;
import static dev.trinopaimon.product.ddl.Sql.race;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

final class TestConcurrentStatements
{
    private static final String COUNTERS = "(k integer, n integer) WITH (primary_key = ARRAY['k'], bucket = '1')";

    @Test
    void testCounterRisesByTheNumberOfSuccesses()
    {
        OracleTable table = create(COUNTERS).insert(row(0, 0));
        long successes = race(Collections.nCopies(15, () -> increment(table, 0)), TRANSACTION_CONFLICT);
        assertThat(successes).isPositive();
        assertBothRead(table, "0|" + successes);
        PaimonAudit.assertNoFileMissingOrUnused(table);
    }

    @Test
    void testOtherKeysAndCompactionsDoNotConflict()
    {
        OracleTable table = create(COUNTERS).insert(row(0, 0), row(1, 0), row(2, 0));
        List<Runnable> tasks = ImmutableList.of(
                () -> increment(table, 0),
                () -> increment(table, 1),
                () -> execute("DELETE FROM %s WHERE k = 2".formatted(table.name())),
                () -> execute("INSERT INTO %s VALUES (-1, 7), (3, 7)".formatted(table.name())),
                () -> execute("ALTER TABLE %s EXECUTE compact".formatted(table.name())));
        assertThat(race(tasks)).isEqualTo(tasks.size());
        assertBothRead(table, "-1|7", "0|1", "1|1", "3|7");
    }

    @Test
    void testInsertsSucceedOnEveryKindOfTable()
    {
        String key = "primary-key=p,k ";
        List<String> kinds = ImmutableList.of(
                key + "bucket=2 num-sorted-run.compaction-trigger=2",
                key + "dynamic-bucket.target-row-num=1",
                key + "bucket=1 deletion-vectors.enabled=true",
                key + "bucket=1 merge-engine=first-row",
                key + "bucket=-2",
                "primary-key=k",
                "bucket=2 bucket-key=k",
                "bucket=-1");
        for (String kind : kinds) {
            OracleTable table = Sql.oracle().createTable(SharedCluster.uniqueName("race"), "p INT, k INT, v INT", (kind + " partition=p").split(" "));
            List<Runnable> inserts = IntStream.rangeClosed(1, 3)
                    .<Runnable>mapToObj(writer -> () -> execute("INSERT INTO %s VALUES (0, 0, %s), (1, %s, 0)".formatted(table.name(), writer, writer)))
                    .toList();
            assertThat(race(inserts)).as(kind).isEqualTo(3);

            List<String> rows = table.read();
            assertThat(rows).as(kind).contains("1|1|0", "1|2|0", "1|3|0").hasSize(kind.contains("primary-key") ? 4 : 6);
            assertThat(SharedCluster.get().read(table.name())).as(kind).isEqualTo(rows);
            PaimonAudit.assertNoFileMissingOrUnused(table);
        }
    }

    @Test
    void testPaimonWritesWhileAStatementWaitsToCommit()
    {
        OracleTable table = create(COUNTERS).insert(row(0, 0), row(1, 0));
        assertThat(overtake(table, () -> increment(table, 0), () -> table.insert(row(1, 10)).compact())).succeedsWithin(Duration.ofMinutes(5));
        assertThat(overtake(table, () -> increment(table, 1), () -> table.insert(row(1, 20))))
                .failsWithin(Duration.ofMinutes(5))
                .withThrowableThat()
                .withMessageContaining("another commit changed some of the same keys");
        assertBothRead(table, "0|1", "1|20");

        overtake(table, () -> execute("INSERT INTO %s VALUES (1, 40)".formatted(table.name())), () -> table.insert(row(0, 30), row(1, 30))).join();
        assertBothRead(table, "0|30", "1|40");
    }

    @Test
    void testTwoProcessesLoseNoIncrement()
            throws Exception
    {
        OracleTable table = create("(k integer, n integer) WITH (primary_key = ARRAY['k'], bucket = '1', write_only = 'true')").insert(row(0, 0));
        List<String> command = new ArrayList<>(JvmOptions.quickStart("-Xmx512m", "--add-modules=jdk.incubator.vector", "-cp", System.getProperty("java.class.path")));
        command.addFirst(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        Collections.addAll(command, RivalProcess.class.getName(), Sql.oracle().warehouse().toString(), table.name());
        Process rival = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (BufferedReader output = rival.inputReader()) {
            String start = output.lines().takeWhile(line -> !line.equals(RivalProcess.READY)).collect(joining("\n"));
            CompletableFuture<String> rest = CompletableFuture.supplyAsync(() -> output.lines().collect(joining("\n")));
            long successes = 0;
            for (int round = 0; round < 5; round++) {
                successes += race(ImmutableList.of(() -> increment(table, 0)), TRANSACTION_CONFLICT);
            }
            assertThat(rival.waitFor()).as("%s%n%s", start, rest.join()).isZero();
            assertBothRead(table, "0|" + (successes + RivalProcess.INCREMENTS));
        }
        finally {
            rival.destroyForcibly();
        }
    }

    /**
     * Holds a statement back from its commit until it has begun to write its files and the rival is done.
     */
    private static CompletableFuture<Void> overtake(OracleTable table, Runnable statement, Runnable rival)
    {
        Set<String> before = PaimonAudit.storedFiles(table);
        return CommitQueue.inTurn(table.open().files(), () -> {
            CompletableFuture<Void> result = CompletableFuture.runAsync(statement);
            while (!result.isDone() && before.containsAll(PaimonAudit.storedFiles(table))) {
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
            }
            rival.run();
            return result;
        });
    }

    private static void increment(OracleTable table, int key)
    {
        execute("MERGE INTO %s t USING (VALUES %s) s (k) ON t.k = s.k WHEN MATCHED THEN UPDATE SET n = n + 1".formatted(table.name(), key));
    }
}

package dev.trinopaimon.product.guarantees;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.trinopaimon.format.storage.ObjectStorage;
import dev.trinopaimon.format.storage.Storage;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.product.ddl.Sql;
import dev.trinopaimon.writer.testing.DirectoryImage;
import io.trino.filesystem.Location;
import io.trino.filesystem.memory.MemoryFileSystem;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_FILESYSTEM_ERROR;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_MISSING_FILE;
import static dev.trinopaimon.format.testing.TextRows.row;
import static io.trino.testing.assertions.TrinoExceptionAssert.assertTrinoExceptionThrownBy;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

final class TestFaults
{
    @TestFactory
    Stream<DynamicTest> testStatementIsWhollyDoneOrNotAtAll()
    {
        return FaultyStatement.ALL.stream()
                .map(statement -> DynamicTest.dynamicTest(statement.name(), () -> new FaultSweep(statement, new Tally()).atSomeSteps(new Random(statement.name().hashCode()))));
    }

    @Test
    void testCommitIsOnDiskBeforeItIsReported(@TempDir Path directory)
            throws IOException
    {
        OracleTable table = Sql.create("(p integer, k integer) WITH (primary_key = ARRAY['p', 'k'], partitioned_by = ARRAY['p'], bucket = '-1')");
        Set<Path> before = DirectoryImage.of(table.directory()).files().keySet();
        Path log = directory.resolve("syncs.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.FileForce").withoutThreshold().withoutStackTrace();
            recording.start();
            Sql.execute("INSERT INTO %s VALUES (1, 1), (2, 2)".formatted(table.name()));
            recording.dump(log);
        }
        List<Path> synced = RecordingFile.readAllEvents(log).stream().sorted(comparing(RecordedEvent::getEndTime)).map(event -> Path.of(event.getString("path"))).toList();

        // The snapshot is written under a temporary name, and then linked
        int snapshot = Iterables.indexOf(synced, path -> path.getFileName().toString().startsWith(".snapshot-1."));
        assertThat(snapshot).isPositive();
        List<Path> referenced = DirectoryImage.of(table.directory()).files().keySet().stream().filter(file -> !before.contains(file) && !file.getParent().endsWith("snapshot")).toList();
        assertThat(referenced).extracting(file -> file.getParent().getFileName().toString().replaceAll("-\\d+", "")).contains("bucket", "index", "manifest");
        for (Path file : referenced) {
            List<Path> earlier = synced.subList(0, snapshot);
            assertThat(earlier).contains(file);
            assertThat(earlier.subList(earlier.indexOf(file), snapshot)).contains(file.getParent(), file.getParent().getParent(), table.directory());
        }
        int hint = Iterables.indexOf(synced, path -> path.getFileName().toString().startsWith(".LATEST."));
        assertThat(synced.get(hint - 1)).isEqualTo(table.directory().resolve("snapshot"));
    }

    @Test
    void testFileThatCannotBeOpenedIsNotTakenForMissing()
            throws IOException
    {
        OracleTable table = Sql.create("(k integer)").insert(row(1));
        Files.createDirectory(table.directory().resolve("snapshot/snapshot-7"));
        assertThat(table.open().snapshots().find(8)).isEmpty();
        assertTrinoExceptionThrownBy(() -> table.open().snapshots().find(7)).hasErrorCode(PAIMON_FILESYSTEM_ERROR).hasMessageContainingAll("snapshot-7", table.name());
    }

    @Test
    void testFailedReadDoesNotCostAReplacedTableItsHistory()
    {
        OracleTable table = Sql.create("AS SELECT 1 AS k");
        String replace = "CREATE OR REPLACE TABLE %s AS SELECT 2 AS k".formatted(table.name());
        WatchedCatalog.Result result = WatchedCatalog.get().run(PaimonOracle.DATABASE, replace, (name, operation) -> {
            if (name.matches("readAll .*/%s/snapshot/snapshot-1".formatted(table.name()))) {
                throw new IOException("timed out");
            }
            return operation.run();
        });
        assertThat(result.message()).contains("timed out");
        assertThat(result.error()).contains(PAIMON_FILESYSTEM_ERROR.toErrorCode());
        Sql.execute(replace);
        assertThat(table.open().snapshots().ids()).containsExactly(1L, 2L);
    }

    @Test
    void testPutThatMeetsItsOwnFirstAttempt()
            throws IOException
    {
        // This store, like GCS, reports a repeated conditional put as an ordinary clash
        Storage storage = new ObjectStorage(new MemoryFileSystem());
        Location snapshot = Location.of("memory:///t/snapshot/snapshot-1");
        assertThat(storage.publish(snapshot, new byte[] {1})).isTrue();
        assertThat(storage.publish(snapshot, new byte[] {1})).isTrue();
        assertThat(storage.publish(snapshot, new byte[] {2})).isFalse();
    }

    @Test
    void testQueryWhoseSnapshotExpiresFailsOrIsWhole()
    {
        OracleTable table = Sql.create("WITH (primary_key = ARRAY['k'], bucket = '2', deletion_vectors_enabled = 'true') AS SELECT * FROM (VALUES (1, 1), (2, 1), (3, 1), (4, 1)) s (k, v)");
        Sql.execute("UPDATE %s SET v = 2 WHERE k = 1".formatted(table.name()));
        DirectoryImage old = DirectoryImage.of(table.directory());
        Sql.execute("TRUNCATE TABLE " + table.name());
        table.insert(row(9, 9));
        Sql.alter(table, "EXECUTE expire_snapshots(retention_threshold => '0s', retain_last => 1)");
        DirectoryImage expired = DirectoryImage.of(table.directory());

        int failures = 0;
        WatchedCatalog catalog = WatchedCatalog.get();
        boolean struck = true;
        for (int step = 0; struck; step++) {
            // Its own counter, which late reads of the query before cannot touch
            AtomicInteger remaining = new AtomicInteger(step);
            catalog.whilePaused(old::restore);
            WatchedCatalog.Result result = catalog.run(PaimonOracle.DATABASE, "TABLE " + table.name(), (_, operation) -> {
                catalog.whilePaused(() -> {
                    if (remaining.getAndDecrement() == 0) {
                        expired.restore();
                    }
                });
                return operation.run();
            });
            struck = remaining.get() < 0;
            if (result.error().isPresent()) {
                assertThat(result.error()).as(result.message()).contains(PAIMON_MISSING_FILE.toErrorCode());
                assertThat(result.message()).contains(table.name(), "the snapshot may have expired");
                failures++;
            }
            else {
                assertThat(result.rows()).as("step %s", step).isIn(ImmutableList.of("1|2", "2|1", "3|1", "4|1"), ImmutableList.of("9|9"));
            }
        }
        assertThat(failures).isGreaterThan(5);
    }
}

package dev.trinopaimon.maintenance.expire;

import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.writer.testing.Faults;
import dev.trinopaimon.writer.testing.PendingWrite;
import dev.trinopaimon.writer.testing.WatchedStorage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.writer.testing.PaimonAudit.assertNoFileMissingOrUnused;
import static org.assertj.core.api.Assertions.assertThat;

final class TestOrphanFiles
{
    @TempDir
    private Path warehouse;

    @Test
    void testRemovesOnlyOldUnusedFilesInPaimonsDirectories()
            throws IOException
    {
        OracleTable table = new PaimonOracle(warehouse).createTable("t", "p STRING, k INT", "primary-key=p,k", "partition=p", "index-file-in-data-file-dir=true");
        PendingWrite.insert(table, row("a/b c", 1)).commit();
        List<Path> orphans = files(table, "p=x/bucket-0/data-lost.parquet", "manifest/manifest-lost", "index/index-lost", "statistics/stat-lost", "snapshot/.snapshot-2.lost.tmp");
        List<Path> foreign = files(
                table,
                "notes.txt",
                "p=x/_SUCCESS",
                "p=x/export/part-0",
                "backup/bucket-0/data-1.parquet",
                "p=x/bucket-0/1.managed.blob",
                "p=x/bucket-0/export.parquet",
                "p=x/bucket-0/data-1.unknown",
                "manifest/notes.txt",
                "index/vectors.bin",
                "statistics/report");
        Instant dayAgo = Instant.now().minus(Duration.ofDays(1));
        try (Stream<Path> paths = Files.walk(table.directory())) {
            for (Path file : paths.toList()) {
                Files.setLastModifiedTime(file, FileTime.from(dayAgo.minusSeconds(60)));
            }
        }
        PendingWrite running = PendingWrite.insert(table, row("x", 2));

        assertThat(OrphanFiles.remove(table.open(), dayAgo, true).orphanFiles()).isEqualTo(orphans.size());
        assertThat(orphans).allMatch(Files::exists);
        assertThat(OrphanFiles.remove(table.open(), dayAgo, false).orphanBytes()).isEqualTo(3L * orphans.size());
        assertThat(orphans).noneMatch(Files::exists);
        assertThat(foreign).allMatch(Files::exists);
        running.commit();
        assertThat(table.read()).containsExactly("a/b c|1", "x|2");
    }

    @Test
    void testAllListedSnapshotsExpireDuringTheWalk()
    {
        OracleTable table = new PaimonOracle(warehouse).createTable("t", "k INT", "snapshot.num-retained.min=1", "snapshot.num-retained.max=1").insert(row(1));
        OrphanFiles.remove(WatchedStorage.interruptedBy(table, "readAll .*/manifest-list-.*", () -> table.insert(row(2))), Instant.MAX, false);
        assertThat(table.read()).containsExactly("1", "2");
    }

    @Test
    void testFaultAtEveryStep()
    {
        OracleTable table = new PaimonOracle(warehouse).createTable("t", "k INT", "primary-key=k");
        PendingWrite.insert(table, row(1)).commit();
        table.paimon().createTag("kept");
        table.paimon().createBranch("side", "kept");
        PendingWrite.overwrite(table, row(2)).commit();
        SnapshotExpiry.run(table.open(), new Retention(1, 1, Duration.ZERO), 50);
        PendingWrite.insert(table, row(3));
        Faults.atEveryStep(table, faulty -> OrphanFiles.remove(faulty, Instant.MAX, false), _ -> {
            OrphanFiles.remove(table.open(), Instant.MAX, false);
            assertNoFileMissingOrUnused(table);
        });
    }

    private static List<Path> files(OracleTable table, String... names)
            throws IOException
    {
        List<Path> files = Stream.of(names).map(table.directory()::resolve).toList();
        for (Path file : files) {
            Files.createDirectories(file.getParent());
            Files.writeString(file, "abc");
        }
        return files;
    }
}

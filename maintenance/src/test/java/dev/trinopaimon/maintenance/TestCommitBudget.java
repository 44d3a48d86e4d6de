package dev.trinopaimon.maintenance;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ObjectArrays;
import dev.trinopaimon.format.model.CommitKind;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.maintenance.compaction.CompactionOnWrite;
import dev.trinopaimon.writer.WriteMode;
import dev.trinopaimon.writer.bucket.BucketCompactor;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.CommitBudget;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.CommitResult;
import dev.trinopaimon.writer.testing.PaimonAudit;
import dev.trinopaimon.writer.testing.PendingWrite;
import dev.trinopaimon.writer.testing.WatchedStorage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.maintenance.LargeRows.ROWS_PER_MEGABYTE;
import static dev.trinopaimon.writer.testing.PaimonAudit.assertNoFileMissingOrUnused;
import static org.assertj.core.api.Assertions.assertThat;

final class TestCommitBudget
{
    private static final CompactionOnWrite COMPACTION = new CompactionOnWrite();
    private static final CommitHooks HOOKS = new CommitHooks(COMPACTION, (_, _) -> {});
    private static final int OVER_BUDGET = 9;

    @TempDir
    private Path warehouse;

    @Test
    void testSmallInsertDoesNotReadALargeRival()
    {
        OracleTable table = keyTable("bucket=1");
        PendingWrite small = insert(table, ImmutableList.of(row(100, "small")));
        insert(table, LargeRows.of(0, OVER_BUDGET, "large")).commit();

        assertThat(commitAndMeasure(table, small)).isBetween(1L, CommitBudget.MAX_BYTES);
        assertThat(table.read()).hasSize(OVER_BUDGET * ROWS_PER_MEGABYTE).contains("100|small");
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testDynamicBucketsAreMergedByTheirIndexes()
    {
        OracleTable table = keyTable();
        PendingWrite late = insert(table, ImmutableList.of(row(1, "late"), row(2, "late")));
        insert(table, ImmutableList.of(row(3, "early"))).commit();

        assertThat(commitAndMeasure(table, late)).isZero();
        assertThat(table.open().manifests().readIndexEntries(table.open().snapshots().latest().orElseThrow())).singleElement().matches(index -> index.file().rowCount() == 3);
    }

    @Test
    void testLargeRacingInsertsSucceedAndAreVisible()
    {
        OracleTable table = keyTable("bucket=1", "deletion-vectors.enabled=true");
        List<List<Object>> rows = LargeRows.of(0, OVER_BUDGET, "late");
        PendingWrite late = insert(table, rows);
        insert(table, LargeRows.of(0, OVER_BUDGET, "early")).commit(table.open(), HOOKS);

        late.commit(table.open(), HOOKS);
        assertThat(table.rows().equals(rows)).as("the later rows are visible").isTrue();
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testLostCompactionWaitsForTheNextWrite()
    {
        OracleTable table = keyTable("bucket=1", "changelog-producer=full-compaction");
        insert(table, LargeRows.of(0, OVER_BUDGET, "old")).commit(table.open(), HOOKS);
        PendingWrite late = insert(table, ImmutableList.of(row(1, "late")));
        insert(table, ImmutableList.of(row(-1, "early"))).commit(table.open(), HOOKS);
        long next = table.open().snapshots().latest().orElseThrow().id() + 1;

        // It copies its own one-row file to renumber it, and opens nothing else
        assertThat(commitAndMeasure(table, late)).isLessThan(2048);
        assertThat(table.read()).contains("1|late");
        insert(table, ImmutableList.of(row(-2, "next"))).commit(table.open(), HOOKS);
        assertThat(PaimonAudit.changesFrom(table, next)).hasSize(3).anyMatch(change -> change.startsWith("+U") && change.endsWith("1|late"));
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testLookupStopsAtTheBudget()
    {
        OracleTable table = keyTable("bucket=1", "changelog-producer=lookup");
        insert(table, LargeRows.of(0, OVER_BUDGET, "old")).commit(table.open(), HOOKS);
        // The new files are small, but their changelog needs all old values
        PendingWrite write = PendingWrite.write(table.open(), WriteMode.APPEND, BucketCompactor.NONE, IntStream.range(0, OVER_BUDGET * ROWS_PER_MEGABYTE).mapToObj(key -> row(key, "new")).toList());

        assertThat(write.commit(table.open(), HOOKS).snapshots()).extracting(Snapshot::commitKind).containsExactly(CommitKind.APPEND);
        assertThat(table.read()).allMatch(row -> row.endsWith("|new"));
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testWorkerCompactsABacklogDespiteRenumbering()
    {
        OracleTable table = keyTable("bucket=1", "num-sorted-run.compaction-trigger=2", "num-sorted-run.stop-trigger=3");
        IntStream.range(0, 3).forEach(run -> PendingWrite.insert(table, row(1, "old"), row(run + 2, "old")).commit());
        BucketCompactor overtaken = (bucket, context) -> {
            PendingWrite.insert(table, row(1, "early")).commit();
            return COMPACTION.compact(bucket, context);
        };

        CommitResult result = PendingWrite.write(table.open(), WriteMode.APPEND, overtaken, ImmutableList.of(row(1, "late"))).commit();
        assertThat(result.snapshots()).extracting(Snapshot::commitKind).containsExactly(CommitKind.APPEND, CommitKind.COMPACT);
        assertThat(table.read()).containsExactly("1|late", "2|old", "3|old", "4|old");
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testSmallFilesAreMergedUpToTheBudget()
    {
        OracleTable table = new PaimonOracle(warehouse).createTable("t", "k INT, v STRING", "file.compression=none");
        List<BucketChange> changes = IntStream.range(0, 4).mapToObj(writer -> insert(table, LargeRows.of(writer * 1000, 3, "a")).changes().getFirst()).toList();

        assertThat(commitAndMeasure(table, new PendingWrite(table.open(), Optional.empty(), WriteMode.APPEND, changes))).isBetween(1L, CommitBudget.MAX_BYTES);
        assertThat(SnapshotFiles.liveEntries(table.open(), table.open().snapshots().latest().orElseThrow(), _ -> true)).hasSize(3);
        assertThat(table.rows()).hasSize(12 * ROWS_PER_MEGABYTE);
        assertNoFileMissingOrUnused(table);
    }

    /**
     * Returns the total size of the data files that the commit opened for reading.
     */
    private static long commitAndMeasure(OracleTable table, PendingWrite write)
    {
        Map<Path, Long> opened = new HashMap<>();
        write.commit(WatchedStorage.open(table, (name, operation) -> {
            if (name.matches("new(Input|Stream) .*/data-.*")) {
                Path file = Path.of(name.substring(name.indexOf("://") + 3));
                opened.put(file, Files.size(file));
            }
            return operation.run();
        }), HOOKS);
        return opened.values().stream().mapToLong(Long::longValue).sum();
    }

    private static PendingWrite insert(OracleTable table, List<List<Object>> rows)
    {
        return PendingWrite.write(table.open(), WriteMode.APPEND, COMPACTION, rows);
    }

    private OracleTable keyTable(String... options)
    {
        return new PaimonOracle(warehouse).createTable("t", "k INT, v STRING", ObjectArrays.concat(new String[] {"primary-key=k", "file.compression=none"}, options, String.class));
    }
}

package dev.trinopaimon.writer.commit;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.ObjectArrays;
import dev.trinopaimon.format.index.DeletionVector;
import dev.trinopaimon.format.index.DeletionVectorFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.CommitKind;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.writer.commit.publish.Committer;
import dev.trinopaimon.writer.testing.Faults;
import dev.trinopaimon.writer.testing.PendingWrite;
import dev.trinopaimon.writer.testing.WatchedStorage;
import io.trino.spi.TrinoException;
import org.apache.paimon.manifest.ManifestCommittable;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.stats.Statistics;
import org.apache.paimon.table.sink.TableCommitImpl;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_UNKNOWN;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.writer.testing.PaimonAudit.assertNoFileMissingOrUnused;
import static dev.trinopaimon.writer.testing.PendingWrite.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestCommitter
{
    private static final String PUBLISH_SNAPSHOT = "publish .*/snapshot-\\d+";

    @TempDir
    private Path warehouse;

    @Test
    void testSnapshotAsPaimonSeesIt()
    {
        OracleTable table = keyTable("changelog-producer=input");
        insert(table, row(1, "a"), row(2, "b")).commit();
        insert(table, row(2, "c")).commit();

        org.apache.paimon.Snapshot snapshot = table.paimon().snapshotManager().latestSnapshot();
        assertThat(snapshot.id()).isEqualTo(2);
        assertThat(snapshot.commitKind()).hasToString("APPEND");
        assertThat(snapshot.totalRecordCount()).isEqualTo(3);
        assertThat(snapshot.deltaRecordCount()).isEqualTo(1);
        assertThat(snapshot.changelogRecordCount()).isEqualTo(1);
        assertThat(snapshot.commitUser()).isNotEqualTo(table.paimon().snapshot(1).commitUser());
        assertThat(table.insert(row(3, "d")).compact().read()).containsExactly("1|a", "2|c", "3|d");
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testNothingToCommitMakesNoSnapshot()
    {
        Committer committer = new Committer(keyTable().open(), CommitHooks.NONE);
        assertThat(committer.insert(Optional.empty(), ImmutableList.of()).snapshots()).isEmpty();
        assertThat(committer.dropPartitions(_ -> true).snapshots()).isEmpty();
        assertThat(committer.compact(Optional.empty(), ImmutableList.of()).snapshots()).isEmpty();
        assertThat(committer.compactManifests().snapshots()).isEmpty();
    }

    @Test
    void testFragmentKeepsEverything()
    {
        OracleTable table = oracle().createTable("t", "p STRING, k INT, v STRING", "primary-key=p,k", "partition=p", "changelog-producer=input");
        List<BucketChange> changes = insert(table, row("x", 1, "a"), row("y", 2, null)).changes();
        assertThat(BucketChange.fromFragments(Lists.transform(changes, BucketChange::toFragment))).hasSize(2).isEqualTo(changes);
    }

    @Test
    void testCarriesWatermarkAndStatisticsForward()
            throws Exception
    {
        OracleTable table = keyTable().insert(row(1, "a"));
        try (TableCommitImpl commit = table.paimon().newCommit("job").ignoreEmptyCommit(false)) {
            commit.commit(new ManifestCommittable(1, 42L));
            commit.updateStatistics(new Statistics(2, 0, 1L, 10L));
        }

        Snapshot carried = insert(table, row(2, "b")).commit().snapshots().getFirst();
        assertThat(carried.watermark()).hasValue(42);
        assertThat(carried.statistics()).isPresent();
        assertThat(table.paimon().statistics().orElseThrow().mergedRecordCount()).hasValue(1);

        PendingWrite beforeAlter = insert(table, row(3, "c"));
        table.alter(SchemaChange.addColumn("w", DataTypes.INT()));
        Snapshot afterAlter = beforeAlter.commit().snapshots().getFirst();
        assertThat(afterAlter.schemaId()).isEqualTo(1);
        assertThat(afterAlter.statistics()).isEmpty();
        assertThat(table.read()).containsExactly("1|a|null", "2|b|null", "3|c|null");
    }

    @Test
    void testAppendKeepsDeletionVectors()
    {
        OracleTable table = oracle().createTable("t", "k INT", "deletion-vectors.enabled=true").insert(row(1), row(2));
        Snapshot delete = PendingWrite.deletePositions(table, 0, 0).commit().snapshots().getFirst();
        Snapshot append = insert(table, row(3)).commit().snapshots().getFirst();
        assertThat(delete.commitKind()).isEqualTo(CommitKind.OVERWRITE);
        assertThat(append.indexManifest()).isPresent().isEqualTo(delete.indexManifest());
        assertThat(table.read()).containsExactly("2", "3");
    }

    @Test
    void testLostRaceIsRetried()
    {
        OracleTable table = keyTable();
        insert(table, row(1, "ours"), row(2, "ours")).commit(WatchedStorage.interruptedBy(table, PUBLISH_SNAPSHOT, () -> table.insert(row(2, "rival"), row(3, "rival"))), CommitHooks.NONE);
        assertThat(table.open().snapshots().ids()).containsExactly(1L, 2L);
        assertThat(table.read()).containsExactly("1|ours", "2|ours", "3|rival");
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testRetryRepeatsNoCopy()
    {
        OracleTable table = keyTable("write-only=true");
        PendingWrite write = insert(table, row(1, "ours"), row(5, "ours"));
        table.insert(row(1, "rival"));
        AtomicInteger attempts = new AtomicInteger();
        Set<String> copies = new HashSet<>();
        write.commit(WatchedStorage.open(table, (name, operation) -> {
            if (name.matches(PUBLISH_SNAPSHOT) && attempts.incrementAndGet() <= 3) {
                // Only the last of these shares a key
                table.insert(row(2 + attempts.get(), "rival"));
            }
            if (name.matches("finish .*/data-.*")) {
                copies.add(name);
            }
            return operation.run();
        }), CommitHooks.NONE);
        assertThat(copies).hasSize(2);
        assertThat(table.read()).containsExactly("1|ours", "3|rival", "4|rival", "5|ours");
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testManyCompactionsOfABucketRewriteItsVectorsOnce()
    {
        OracleTable table = oracle().createTable("t", "k INT", "deletion-vectors.enabled=true", "write-only=true");
        IntStream.range(0, 6).forEach(file -> table.insert(row(file), row(-1)));
        List<ManifestEntry> files = SnapshotFiles.liveEntries(table.open(), table.open().snapshots().latest().orElseThrow(), _ -> true);
        BucketId bucket = files.getFirst().bucket();
        DeletionVector secondRow = new DeletionVector();
        secondRow.delete(1);
        IndexFileMeta vectors = DeletionVectorFiles.write(table.open().files(), bucket, Maps.toMap(Lists.transform(files, entry -> entry.file().fileName()), _ -> secondRow));
        FileChanges deletes = new FileChanges(ImmutableList.of(), ImmutableList.of(), ImmutableList.of(), ImmutableList.of(vectors));
        new Committer(table.open(), CommitHooks.NONE).changeRows(table.open().snapshots().latest(), ImmutableList.of(BucketChange.ofWrite(bucket, -1, deletes)));

        List<String> operations = new ArrayList<>();
        Table watched = WatchedStorage.open(table, (name, operation) -> {
            operations.add(name);
            return operation.run();
        });
        new Committer(watched, CommitHooks.NONE).compact(table.open().snapshots().latest(), files.subList(0, 3).stream()
                .map(entry -> BucketChange.ofCompaction(bucket, -1, FileChanges.replacing(ImmutableList.of(entry.file()), ImmutableList.of())))
                .toList());
        assertThat(operations).filteredOn(name -> name.matches("(newInput|finish) .*/index/index-.*")).hasSize(2);
        assertThat(table.read()).containsExactly("3", "4", "5");
    }

    @Test
    void testRetriesAreLimited()
    {
        OracleTable table = keyTable("commit.max-retries=2");
        Table alwaysLate = WatchedStorage.open(table, (name, operation) -> {
            if (name.matches(PUBLISH_SNAPSHOT)) {
                table.insert(row(1, "rival"));
            }
            return operation.run();
        });
        assertThatThrownBy(() -> insert(table, row(1, "ours")).commit(alwaysLate, CommitHooks.NONE)).hasMessageContaining("came first 3 times").hasMessageContaining("commit.max-retries");
        assertThat(table.read()).containsExactly("1|rival");
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testPublishThatLandsButLooksFailed()
    {
        OracleTable table = keyTable();
        Table flaky = WatchedStorage.open(table, (name, operation) -> {
            Object result = operation.run();
            if (name.matches(PUBLISH_SNAPSHOT)) {
                // Another commit builds on it before the answer is lost
                table.insert(row(2, "rival"));
                throw new IOException("timeout");
            }
            return result;
        });
        assertThat(insert(table, row(1, "a")).commit(flaky, CommitHooks.NONE).snapshots()).hasSize(1);
        assertThat(table.open().snapshots().ids()).containsExactly(1L, 2L);
        assertThat(table.read()).containsExactly("1|a", "2|rival");
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testUnknownOutcomeKeepsTheFiles()
            throws Throwable
    {
        OracleTable table = keyTable();
        List<WatchedStorage.Operation> inFlight = new ArrayList<>();
        Table unreachable = WatchedStorage.open(table, (name, operation) -> {
            if (name.matches(PUBLISH_SNAPSHOT)) {
                inFlight.add(operation);
                throw new IOException("timeout");
            }
            return operation.run();
        });
        assertThatThrownBy(() -> insert(table, row(1, "a")).commit(unreachable, CommitHooks.NONE))
                .isInstanceOfSatisfying(TrinoException.class, e -> assertThat(e.getErrorCode()).isEqualTo(PAIMON_COMMIT_UNKNOWN.toErrorCode()))
                .hasMessageContaining("snapshot 1");
        assertThat(table.read()).isEmpty();

        inFlight.getFirst().run();
        assertThat(table.read()).containsExactly("1|a");
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testIdOfAnExpiredSnapshotIsNotAWin()
    {
        OracleTable table = keyTable("snapshot.num-retained.min=1", "snapshot.num-retained.max=1").insert(row(1, "a"));
        Runnable overtake = () -> table.insert(row(2, "b")).insert(row(3, "c")).insert(row(4, "d"));

        insert(table, row(8, "retried")).commit(WatchedStorage.interruptedBy(table, "createOrOverwrite .*/manifest-list-.*", overtake), CommitHooks.NONE);
        assertThatThrownBy(() -> insert(table, row(9, "stranded")).commit(WatchedStorage.interruptedBy(table, PUBLISH_SNAPSHOT, overtake), CommitHooks.NONE))
                .hasMessageContaining("is unknown");
        assertThat(table.open().snapshots().ids()).hasSize(1);
        assertThat(table.read()).containsExactly("1|a", "2|b", "3|c", "4|d", "8|retried");
    }

    @Test
    void testFailingHooksDoNotFailTheWrite()
    {
        OracleTable table = keyTable();
        CommitHooks failing = new CommitHooks((_, _, _, _) -> { throw new IllegalStateException("expected"); }, (_, _) -> { throw new IllegalStateException("expected"); });
        assertThat(insert(table, row(1, "a")).commit(table.open(), failing).snapshots()).hasSize(1);
        assertThat(table.read()).containsExactly("1|a");
    }

    @Test
    void testOverwriteReplacesWhatThePartitionHoldsAtCommit()
    {
        OracleTable table = oracle().createTable("t", "p INT, k INT", "primary-key=p,k", "partition=p", "changelog-producer=input");
        insert(table, row(1, 1), row(2, 1)).commit();
        PendingWrite overwrite = PendingWrite.overwrite(table, row(1, 7));
        insert(table, row(1, 2), row(2, 2)).commit();

        CommitResult result = overwrite.commit();
        assertThat(result.removedFiles()).hasSize(2);
        assertThat(result.snapshots().getFirst().commitKind()).isEqualTo(CommitKind.OVERWRITE);
        assertThat(result.snapshots().getFirst().totalRecordCount()).hasValue(3);
        assertThat(table.read()).containsExactly("1|7", "2|1", "2|2");

        Table opened = table.open();
        Committer committer = new Committer(opened, CommitHooks.NONE);
        Snapshot dropped = committer.dropPartitions(partition -> opened.semantics().partitionCodec().value(partition, 0).equals(Optional.of(2L))).snapshots().getFirst();
        assertThat(table.read()).containsExactly("1|7");
        assertThat(opened.manifests().readIndexEntries(dropped)).hasSize(1);

        Snapshot truncated = committer.dropPartitions(_ -> true).snapshots().getFirst();
        assertThat(table.read()).isEmpty();
        assertThat(truncated.totalRecordCount()).hasValue(0);
        assertThat(opened.manifests().readIndexEntries(truncated)).isEmpty();
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testManifestsMergeWhenPaimonsDo()
    {
        List<String> settings = ImmutableList.of("manifest.merge-min-count=4", "manifest.full-compaction-threshold-size=1b", "manifest.merge-min-count=4 manifest.merge.skip-on-write-only=true");
        for (String setting : settings) {
            String[] options = Splitter.on(' ').splitToStream("primary-key=k bucket=1 write-only=true " + setting).toArray(String[]::new);
            OracleTable ours = oracle().createTable("ours" + settings.indexOf(setting), "k INT", options);
            OracleTable paimons = oracle().createTable("paimons" + settings.indexOf(setting), "k INT", options);
            for (int key = 0; key < 9; key++) {
                if (key == 3) {
                    ours.compact();
                    paimons.compact();
                }
                insert(ours, row(key)).commit();
                paimons.insert(row(key));
                assertThat(entryCounts(ours)).as("%s after key %s", setting, key).isEqualTo(entryCounts(paimons));
            }
            assertThat(ours.read()).isEqualTo(paimons.read());
            assertNoFileMissingOrUnused(ours);
        }
    }

    @Test
    void testMergeKeepsDeletesOfFilesInLargeManifests()
    {
        OracleTable table = oracle().createTable("t", "p INT, k INT", "partition=p", "manifest.merge-min-count=2", "manifest.target-file-size=6kb");
        insert(table, IntStream.range(0, 40).mapToObj(partition -> row(partition, 0)).toArray(List<?>[]::new)).commit();
        for (int round = 1; round <= 8; round++) {
            PendingWrite.overwrite(table, row(round % 5, round)).commit();
        }
        List<String> rows = table.read();
        assertThat(rows).hasSize(40).contains("0|5", "1|6", "2|7", "3|8", "4|4", "5|0");
        assertThat(entryCounts(table)).hasSizeLessThan(6);

        Committer committer = new Committer(table.open(), CommitHooks.NONE);
        assertThat(committer.compactManifests().snapshots()).hasSize(1);
        assertThat(entryCounts(table)).containsExactly("+40 -0");
        assertThat(committer.compactManifests().snapshots()).isEmpty();
        assertThat(table.read()).isEqualTo(rows);
    }

    @Test
    void testCompactManifestsWithAFaultAtEveryStep()
    {
        OracleTable table = keyTable("commit.min-retry-wait=0ms").insert(row(1, "a")).insert(row(1, "b")).compact();
        int runs = Faults.atEveryStep(table, faulty -> new Committer(faulty, CommitHooks.NONE).compactManifests(), outcome -> {
            assertThat(table.read()).containsExactly("1|b");
            int repeated = new Committer(table.open(), CommitHooks.NONE).compactManifests().snapshots().size();
            if (outcome != Faults.Outcome.UNKNOWN) {
                assertThat(repeated).isEqualTo(outcome == Faults.Outcome.FAILED ? 1 : 0);
            }
            assertThat(entryCounts(table)).containsExactly("+1 -0");
        });
        assertThat(runs).isGreaterThan(20);
    }

    private static List<String> entryCounts(OracleTable table)
    {
        Table opened = table.open();
        return opened.manifests().dataManifests(opened.snapshots().latest().orElseThrow()).stream().map(manifest -> "+%s -%s".formatted(manifest.addedFiles(), manifest.deletedFiles())).toList();
    }

    private OracleTable keyTable(String... options)
    {
        return oracle().createTable("t", "k INT, v STRING", ObjectArrays.concat(new String[] {"primary-key=k", "bucket=1"}, options, String.class));
    }

    private PaimonOracle oracle()
    {
        return new PaimonOracle(warehouse);
    }
}

package dev.trinopaimon.maintenance.expire;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ObjectArrays;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.store.ChangelogStore;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.maintenance.history.Tags;
import dev.trinopaimon.maintenance.upkeep.Upkeep;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.FileChanges;
import dev.trinopaimon.writer.commit.publish.Committer;
import dev.trinopaimon.writer.testing.DirectoryImage;
import dev.trinopaimon.writer.testing.Faults;
import dev.trinopaimon.writer.testing.PaimonAudit;
import dev.trinopaimon.writer.testing.PendingWrite;
import dev.trinopaimon.writer.testing.WatchedStorage;
import org.apache.paimon.consumer.Consumer;
import org.apache.paimon.manifest.ManifestCommittable;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.sink.TableCommitImpl;
import org.apache.paimon.tag.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.IntStream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.writer.testing.PaimonAudit.assertNoFileMissing;
import static dev.trinopaimon.writer.testing.PaimonAudit.assertNoFileMissingOrUnused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestSnapshotExpiry
{
    private static final Retention LATEST_ONLY = new Retention(1, 1, Duration.ZERO);
    private static final CommitHooks EXPIRING = new CommitHooks(CommitHooks.NONE.recompactor(), Upkeep::afterCommit);

    @TempDir
    private Path warehouse;
    private int tableCount;

    @Test
    void testAutomaticExpiryFollowsTheOptions()
    {
        Map<String, List<Long>> cases = ImmutableMap.of(
                "snapshot.num-retained.min=1", ImmutableList.of(1L, 2L, 3L, 4L, 5L),
                "snapshot.num-retained.min=1 snapshot.num-retained.max=3", ImmutableList.of(3L, 4L, 5L),
                "snapshot.num-retained.min=2 snapshot.time-retained=0s", ImmutableList.of(4L, 5L),
                "snapshot.num-retained.min=1 snapshot.num-retained.max=1 snapshot.expire.limit=1", ImmutableList.of(2L, 3L, 4L, 5L),
                "snapshot.num-retained.min=1 snapshot.num-retained.max=1 write-only=true", ImmutableList.of(1L, 2L, 3L, 4L, 5L));
        cases.forEach((options, expected) -> {
            OracleTable table = create(options.split(" "));
            IntStream.range(0, 4).forEach(key -> PendingWrite.overwrite(table, row(0, key, key)).commit());
            PendingWrite.insert(table, row(0, 9, 9)).commit(table.open(), EXPIRING);
            assertThat(table.open().snapshots().ids()).as(options).isEqualTo(expected);
            assertThat(table.paimon().snapshotManager().earliestSnapshotId()).isEqualTo(expected.getFirst());
            assertNoFileMissingOrUnused(table);
        });
    }

    @Test
    void testDeletesExactlyWhatIsUnused()
    {
        for (String option : ImmutableList.of("changelog-producer=input", "deletion-vectors.enabled=true", "file-index.bloom-filter.columns=v")) {
            OracleTable table = create(option, "file-index.in-manifest-threshold=1b")
                    .insert(row(0, 1, 1), row(0, 2, 1), row(1, 1, 1))
                    .compact()
                    .insert(row(0, 1, 2))
                    .insert(row(0, 2, 2))
                    .compact()
                    .insert(row(0, 3, 3));
            List<String> rows = table.read();
            for (int keep = table.open().snapshots().ids().size() - 2; keep >= 1; keep -= 2) {
                assertThat(expire(table, new Retention(keep, keep, Duration.ZERO)).snapshots()).isEqualTo(2);
                assertNoFileMissingOrUnused(table);
            }
            assertThat(table.read()).isEqualTo(rows);
            assertThat(table.insert(row(0, 4, 4)).compact().read()).containsAll(rows).hasSize(5);
        }
    }

    @Test
    void testOnlyEmptyDirectoriesGo()
    {
        OracleTable table = create("snapshot.clean-empty-directories=true").insert(row(0, 1, 1), row(1, 1, 1));
        PendingWrite.overwrite(table, row(0, 2, 2)).commit();
        Table opened = table.open();
        new Committer(opened, CommitHooks.NONE).dropPartitions(partition -> opened.semantics().partitionCodec().value(partition, 0).equals(Optional.of(1L)));
        expire(table, LATEST_ONLY);
        assertThat(table.read()).containsExactly("0|2|2");
        assertThat(table.directory().resolve("p=1")).doesNotExist();
    }

    @Test
    void testTagsAndBranchesKeepTheirFiles()
    {
        OracleTable table = create().insert(row(0, 1, 1));
        table.paimon().createTag("source");
        table.paimon().createBranch("side", "source");
        OracleTable branch = new PaimonOracle(warehouse).table(table.name() + "$branch_side");
        table.insert(row(0, 1, 2)).compact().paimon().createTag("kept");
        table.insert(row(0, 1, 3)).compact();

        expire(table, LATEST_ONLY);
        new Tags(table.open()).drop("source");
        assertThat(branch.read()).containsExactly("0|1|1");
        assertThat(PaimonAudit.readTag(table, "kept")).containsExactly("0|1|2");
        assertNoFileMissingOrUnused(table);

        assertThat(new Tags(table.open()).drop("kept")).isPositive();
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testTagThatAppearsDuringExpiry()
    {
        OracleTable table = create().insert(row(0, 1, 1)).insert(row(0, 1, 2)).compact();
        SnapshotExpiry.run(WatchedStorage.interruptedBy(table, "deleteFile .*/snapshot-1", () -> table.paimon().createTag("late", 1)), LATEST_ONLY, 50);
        assertThat(PaimonAudit.readTag(table, "late")).containsExactly("0|1|1");

        table.insert(row(0, 1, 3));
        Table racing = WatchedStorage.interruptedBy(table, "publish .*/tag-.*", () -> expire(table, LATEST_ONLY));
        assertThatThrownBy(() -> new Tags(racing).create("too-late", Optional.of(3L), Optional.empty())).hasMessageContaining("snapshot 3 expired meanwhile");
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testConsumerHoldsWhatItHasNotRead()
    {
        OracleTable table = create().insert(row(0, 1, 1)).insert(row(0, 1, 2)).insert(row(0, 1, 3)).compact();
        table.paimon().consumerManager().resetConsumer("job", new Consumer(2));
        expire(table, LATEST_ONLY);
        assertThat(table.open().snapshots().ids()).containsExactly(2L, 3L, 4L);
        assertThat(PaimonAudit.changesFrom(table, 2)).containsExactly("+I 0|1|2", "+I 0|1|3");

        expire(table.alter(SchemaChange.setOption("consumer.expiration-time", "0s")), LATEST_ONLY);
        assertThat(table.open().snapshots().ids()).containsExactly(4L);
    }

    @Test
    void testConsumerThatHoldsOnlyChangelogs()
    {
        OracleTable table = create("consumer.changelog-only=true", "changelog-producer=input", "changelog.num-retained.max=2", "changelog.num-retained.min=1", "snapshot.num-retained.min=1", "snapshot.num-retained.max=1", "write-only=true");
        IntStream.rangeClosed(1, 5).forEach(value -> PendingWrite.insert(table, row(0, 1, value)).commit());
        table.paimon().consumerManager().resetConsumer("job", new Consumer(2));

        expire(table, LATEST_ONLY);

        assertThat(table.open().snapshots().ids()).containsExactly(5L);
        assertThat(new ChangelogStore(table.open().location()).ids()).containsExactly(2L, 3L, 4L);
        assertThat(PaimonAudit.changesFrom(table, 2)).containsExactly("+I 0|1|2", "+I 0|1|3", "+I 0|1|4", "+I 0|1|5");
    }

    @Test
    void testSnapshotStaysUntilPaimonHasGivenItItsAutomaticTag()
            throws Exception
    {
        for (String options : ImmutableList.of(
                "tag.creation-period=daily",
                "tag.period-formatter=without_dashes tag.creation-delay=5h sink.watermark-time-zone=Asia/Shanghai",
                "tag.creation-period=hourly tag.period-formatter=without_dashes_and_spaces",
                "tag.creation-period=hourly tag.automatic-completion=true",
                "tag.creation-period=two-hours",
                "tag.creation-period-duration=90min")) {
            OracleTable table = create(("write-only=true tag.automatic-creation=watermark " + options).split(" "));
            long step = Duration.ofMinutes(options.matches(".*(hour|min).*") ? 40 : 600).toMillis();
            for (int id = 1; id <= 8; id++) {
                try (TableCommitImpl commit = table.paimon().newCommit("job").ignoreEmptyCommit(false)) {
                    commit.commit(new ManifestCommittable(id, id == 1 ? null : 1_700_000_000_000L + id * step));
                }
            }
            DirectoryImage untagged = DirectoryImage.of(table.directory());
            table.paimon().newTagAutoManager().run();
            Map<Long, String> expected = new TreeMap<>();
            table.paimon().tagManager().tags().forEach((snapshot, names) -> expected.put(snapshot.id(), getOnlyElement(names)));
            assertThat(expected.size()).as(options).isBetween(3, 6);
            untagged.restore();

            expected.forEach((id, name) -> {
                assertThat(expire(table, LATEST_ONLY).awaitingTag().orElse(8)).as(options).isEqualTo(id);
                assertThat(table.open().snapshots().ids().getFirst()).as(options).isEqualTo(id);
                table.paimon().createTag(name, id);
            });
            expire(table, LATEST_ONLY);
            assertThat(table.open().snapshots().ids()).as(options).containsExactly(8L);
        }
    }

    @Test
    void testAutomaticTagsByCommitTime()
    {
        OracleTable table = create("tag.automatic-creation=process-time", "tag.creation-period-duration=1000d");
        IntStream.range(0, 3).forEach(key -> PendingWrite.insert(table, row(0, key, key)).commit());
        assertThat(expire(table, LATEST_ONLY).awaitingTag()).hasValue(1);

        table.paimon().newTagAutoManager().run();

        assertThat(expire(table, LATEST_ONLY).snapshots()).isEqualTo(2);
        assertThat(PaimonAudit.readTag(table, getOnlyElement(table.paimon().tagManager().allTagNames()))).containsExactly("0|0|0");
    }

    @Test
    void testChangelogOutlivesItsSnapshot()
    {
        for (String producer : ImmutableList.of("none", "input")) {
            OracleTable table = create("changelog-producer=" + producer, "snapshot.num-retained.min=1", "snapshot.num-retained.max=1", "changelog.num-retained.max=4", "write-only=true");
            for (int value = 1; value <= 6; value++) {
                PendingWrite.insert(table, row(0, 1, value)).commit();
                if (value % 2 == 0) {
                    table.commit(ImmutableMap.of("write-only", "false", "snapshot.num-retained.max", "99", "changelog.num-retained.max", "99"), (paimon, writer) -> writer.compact(paimon.newSnapshotReader().partitions().getFirst(), 0, true));
                }
                expire(table, Retention.ofSnapshots(table.open().semantics()));
            }
            OrphanFiles.remove(table.open(), Instant.MAX, false);
            assertThat(table.open().snapshots().ids()).containsExactly(9L);
            assertThat(table.paimon().changelogManager().earliestLongLivedChangelogId()).isEqualTo(6);
            assertThat(PaimonAudit.changesFrom(table, 6)).as(producer).containsExactly("+I 0|1|5", "+I 0|1|6");

            table.alter(SchemaChange.removeOption("changelog.num-retained.max"));
            PendingWrite.insert(table, row(0, 2, 7)).commit();
            assertThat(expire(table, LATEST_ONLY).changelogs()).isEqualTo(4);
            assertNoFileMissingOrUnused(table);
        }
    }

    @Test
    void testFinishesWhatPaimonLeftHalfExpired()
            throws IOException
    {
        OracleTable table = create().insert(row(0, 1, 1)).insert(row(0, 1, 2)).compact();
        Files.delete(table.directory().resolve("manifest").resolve(table.paimon().snapshot(1).deltaManifestList()));
        assertThatThrownBy(() -> OrphanFiles.remove(table.open(), Instant.MAX, false)).hasMessageContaining("manifest-list-");
        assertThat(expire(table, LATEST_ONLY).snapshots()).isEqualTo(2);
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testManifestCannotPointDeletionAtAnotherTable()
    {
        OracleTable victim = create().insert(row(0, 1, 1));
        Table opened = victim.open();
        ManifestEntry entry = getOnlyElement(SnapshotFiles.liveEntries(opened, opened.snapshots().latest().orElseThrow(), _ -> true));
        DataFileMeta file = entry.file();
        DataFileMeta foreign = new DataFileMeta(file.fileName(), file.fileSize(), 1, file.minKey(), file.maxKey(), file.keyStats(), file.valueStats(), 0, 0, 0, 0, ImmutableList.of(), file.creationTime(), file.deleteRowCount(), Optional.empty(), file.fileSource(), file.valueStatsColumns(), Optional.of(opened.files().dataPaths().dataFile(entry.bucket(), file).toString()), OptionalLong.empty(), Optional.empty());

        OracleTable table = create();
        Committer committer = new Committer(table.open(), CommitHooks.NONE);
        committer.insert(Optional.empty(), ImmutableList.of(BucketChange.ofWrite(entry.bucket(), 1, FileChanges.adding(ImmutableList.of(foreign)))));
        committer.dropPartitions(_ -> true);
        assertThat(expire(table, LATEST_ONLY).snapshots()).isEqualTo(1);
        assertThat(victim.read()).containsExactly("0|1|1");
    }

    @Test
    void testFaultAtEveryStep()
    {
        OracleTable table = create("changelog-producer=input").insert(row(0, 1, 1));
        table.paimon().createTag("kept");
        table.insert(row(0, 1, 2)).compact();
        int runs = Faults.atEveryStep(table, faulty -> SnapshotExpiry.run(faulty, LATEST_ONLY, 50), _ -> {
            assertNoFileMissing(table);
            expire(table, LATEST_ONLY);
            OrphanFiles.remove(table.open(), Instant.MAX, false);
            assertThat(table.open().snapshots().ids()).containsExactly(3L);
            assertNoFileMissingOrUnused(table);
        });
        assertThat(runs).isGreaterThan(30);
        assertThat(PaimonAudit.readTag(table, "kept")).containsExactly("0|1|1");
    }

    @Test
    void testFilesThatPaimonRestoredAreKept()
            throws Exception
    {
        OracleTable table = create().insert(row(0, 1, 1));
        PendingWrite.overwrite(table, row(0, 2, 2)).commit();
        try (TableCommitImpl commit = table.paimon().newCommit("restore")) {
            assertThat(commit.rollbackToAsLatest(Tag.fromSnapshotAndTagTtl(table.paimon().snapshot(1), null, null))).isTrue();
        }
        assertThat(expire(table, new Retention(2, 2, Duration.ZERO)).snapshots()).isEqualTo(1);
        assertThat(table.read()).containsExactly("0|1|1");
    }

    @Test
    void testSidecarsLastAsLongAsTheirManifests()
    {
        OracleTable table = create("manifest.sidecar.enabled=true").insert(row(0, 1, 1)).insert(row(0, 1, 2)).compact();
        File manifests = table.directory().resolve("manifest").toFile();
        assertThat(manifests.list()).anyMatch(name -> name.endsWith(".sidecar"));
        assertThat(OrphanFiles.remove(table.open(), Instant.MAX, false).orphanFiles()).isZero();

        new Committer(table.open(), CommitHooks.NONE).compactManifests();
        expire(table, LATEST_ONLY);
        assertThat(manifests.list()).noneMatch(name -> name.endsWith(".sidecar"));
        assertThat(table.insert(row(0, 2, 3)).read()).containsExactly("0|1|2", "0|2|3");
    }

    @Test
    void testFileThatASnapshotPropertyNamesIsNoOrphan()
            throws Exception
    {
        OracleTable table = create().insert(row(0, 1, 1));
        Path plan = Files.createFile(table.directory().resolve("manifest/plan-1"));
        try (TableCommitImpl commit = table.paimon().newCommit("job").ignoreEmptyCommit(false)) {
            ManifestCommittable committable = new ManifestCommittable(1);
            committable.addProperty("plan", "plan-1");
            commit.commit(committable);
        }
        OrphanFiles.remove(table.open(), Instant.MAX, false);
        assertThat(plan).exists();
    }

    private static SnapshotExpiry.Result expire(OracleTable table, Retention retention)
    {
        return SnapshotExpiry.run(table.open(), retention, Integer.MAX_VALUE);
    }

    private OracleTable create(String... options)
    {
        return new PaimonOracle(warehouse).createTable("t" + tableCount++, "p INT, k INT, v INT", ObjectArrays.concat(new String[] {"primary-key=p,k", "partition=p", "bucket=1"}, options, String.class));
    }
}

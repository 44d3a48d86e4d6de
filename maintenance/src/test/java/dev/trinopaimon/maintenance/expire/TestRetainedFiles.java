package dev.trinopaimon.maintenance.expire;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.store.ConsumerStore;
import dev.trinopaimon.format.table.BranchStore;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.maintenance.history.Branches;
import dev.trinopaimon.maintenance.history.Rollback;
import dev.trinopaimon.maintenance.history.Tags;
import dev.trinopaimon.maintenance.upkeep.Upkeep;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.publish.Committer;
import dev.trinopaimon.writer.testing.DirectoryImage;
import dev.trinopaimon.writer.testing.PaimonAudit;
import dev.trinopaimon.writer.testing.PendingWrite;
import dev.trinopaimon.writer.testing.WatchedStorage;
import io.trino.spi.TrinoException;
import org.apache.paimon.consumer.Consumer;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.sink.TableCommitImpl;
import org.apache.paimon.tag.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.writer.testing.PaimonAudit.assertNoFileMissingOrUnused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * Whatever keeps a file alive keeps it from every deleter, and whatever cannot be read stops them.
 */
final class TestRetainedFiles
{
    private static final Retention LATEST_ONLY = new Retention(1, 1, Duration.ZERO);
    private static final CommitHooks EXPIRING = new CommitHooks(CommitHooks.NONE.recompactor(), Upkeep::afterCommit);
    private static final List<String> AWKWARD_NAMES = ImmutableList.of("feature/x", "a/b/c", "/lead", "v1.0", ".hidden", "x.tmp", "x/.y.crc", "two words ", "größe", "branch-tag-x", "a\\b", "50%2F#?", "n/snapshot", "n/tag");

    @TempDir
    private Path warehouse;
    private int tableCount;

    @Test
    void testBranchesTagsAndConsumersWithAwkwardNames()
    {
        OracleTable table = create().insert(row(0));
        table.paimon().createTag("start");
        for (String name : AWKWARD_NAMES) {
            table.paimon().createBranch(name, "start");
            PendingWrite.insert(branch(table, name), row(1)).commit();
        }
        for (String name : AWKWARD_NAMES) {
            PendingWrite.overwrite(table, row(AWKWARD_NAMES.indexOf(name))).commit();
            table.paimon().createTag(name);
        }
        PendingWrite.overwrite(table, row(99)).commit();
        new Tags(table.open()).drop("start");

        for (String name : AWKWARD_NAMES) {
            long held = AWKWARD_NAMES.indexOf(name) + 2;
            table.paimon().consumerManager().resetConsumer(name, new Consumer(held));
            expire(table, LATEST_ONLY);
            assertThat(table.open().snapshots().ids().getFirst()).as(name).isEqualTo(held);
            ConsumerStore consumers = new ConsumerStore(table.open().location());
            consumers.nextSnapshots().keySet().forEach(consumers::delete);
        }
        expire(table, LATEST_ONLY);
        OrphanFiles.remove(table.open(), Instant.MAX, false);

        assertThat(new BranchStore(table.open()).names()).containsExactlyInAnyOrderElementsOf(AWKWARD_NAMES);
        for (String name : AWKWARD_NAMES) {
            assertThat(branch(table, name).read()).as(name).containsExactly("0", "1");
            assertThat(PaimonAudit.readTag(table, name)).as(name).containsExactly(String.valueOf(AWKWARD_NAMES.indexOf(name)));
            assertThat(new Tags(table.open()).drop(name)).as(name).isPositive();
            new Branches(table.open()).drop(name);
        }
        assertThat(table.paimon().branchManager().branches()).isEmpty();
        OrphanFiles.remove(table.open(), Instant.MAX, false);
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testDroppingABranchKeepsTheOneInItsFolder()
    {
        OracleTable table = create().insert(row(0));
        new Branches(table.open()).create("feature", table.open());
        table.paimon().createBranch("feature/x", "branch-feature");
        branch(table, "feature/x").insert(row(1));

        new Branches(table.open()).drop("feature");
        OrphanFiles.remove(table.open(), Instant.MAX, false);

        assertThat(new BranchStore(table.open()).names()).containsExactly("feature/x");
        assertThat(branch(table, "feature/x").read()).containsExactly("0", "1");
    }

    @Test
    void testBranchWithoutASchemaKeepsItsFiles()
            throws IOException
    {
        OracleTable table = create().insert(row(0));
        new Branches(table.open()).create("new", table.open());
        Path schemas = table.directory().resolve("branch/branch-new/schema");
        Path aside = Files.move(schemas, warehouse.resolve("aside"));
        PendingWrite.overwrite(table, row(1)).commit();
        new Tags(table.open()).drop("branch-new");

        expire(table, LATEST_ONLY);
        OrphanFiles.remove(table.open(), Instant.MAX, false);

        Files.move(aside, schemas);
        assertThat(branch(table, "new").read()).containsExactly("0");
    }

    @Test
    void testUnreadableEntryStopsEveryDeleter()
            throws IOException
    {
        OracleTable table = create().insert(row(0));
        table.paimon().createTag("old");
        PendingWrite.overwrite(table, row(1)).commit();
        new Branches(table.open()).create("dev", table.open());
        expire(table, LATEST_ONLY);
        PendingWrite.overwrite(table, row(2)).commit();
        DirectoryImage start = DirectoryImage.of(table.directory());

        List<String> unknown = ImmutableList.of(
                "snapshot/snapshot-2.bak",
                "snapshot/snapshot-02",
                "snapshot/old/snapshot-1",
                "tag/release",
                "changelog/notes",
                "consumer/job",
                "branch/dev/snapshot/snapshot-1",
                "branch/branch-main/snapshot/snapshot-1",
                "branch/branch-dev/snapshots/snapshot-1",
                "branch/branch-file");
        List<String> damaged = ImmutableList.of("tag/tag-a", "tag/tag-a/b", "branch/branch-dev/changelog/changelog-1", "branch/branch-dev/snapshot/snapshot-2", "branch/branch-dev/schema/schema-0", "branch/branch-a/b/tag/tag-c");
        for (String entry : Iterables.concat(unknown, damaged)) {
            start.restore();
            Path file = table.directory().resolve(entry);
            Files.createDirectories(file.getParent());
            Files.writeString(file, "{\"id\": ");
            DirectoryImage before = DirectoryImage.of(table.directory());

            List<Runnable> deleters = Lists.newArrayList(() -> expire(table, LATEST_ONLY), () -> OrphanFiles.remove(table.open(), Instant.MAX, false), () -> new Tags(table.open()).drop("old"));
            if (unknown.contains(entry)) {
                deleters.add(() -> new Rollback(table.open()).toSnapshot(2));
                deleters.add(() -> new Branches(table.open()).drop("dev"));
            }
            for (Runnable deleter : deleters) {
                assertThatThrownBy(deleter::run).as(entry).isInstanceOf(TrinoException.class).hasMessageContainingAll("test." + table.name(), entry).hasMessageMatching("(?s).*(move it out|restore).*");
                assertThat(DirectoryImage.of(table.directory())).as(entry).isEqualTo(before);
            }
        }
    }

    @Test
    void testLostSnapshotsMakeNoOrphans()
            throws IOException
    {
        OracleTable table = create().insert(row(0)).insert(row(1));
        for (int id = 2; id > 0; id--) {
            Files.delete(table.directory().resolve("snapshot/snapshot-" + id));
            assertThatThrownBy(() -> OrphanFiles.remove(table.open(), Instant.MAX, false)).hasMessageContaining("snapshot-2 does not exist");
        }
    }

    @Test
    void testTagsThatLostTheirManifestsCanBeDropped()
            throws IOException
    {
        OracleTable table = create();
        List<String> lists = new ArrayList<>();
        for (int id = 1; id <= 3; id++) {
            PendingWrite.overwrite(table, row(id)).commit();
            table.paimon().createTag("t" + id);
            lists.add(table.paimon().snapshot(id).deltaManifestList());
        }
        expire(table, LATEST_ONLY);
        for (String list : lists.subList(0, 2)) {
            Files.delete(table.directory().resolve("manifest").resolve(list));
        }
        assertThatThrownBy(() -> OrphanFiles.remove(table.open(), Instant.MAX, false)).hasMessageContainingAll(lists.getFirst(), "tag 't1' of branch 'main'", "drop_tag");

        assertThat(new Tags(table.open()).drop("t1")).isZero();
        new Tags(table.open()).drop("t2");
        OrphanFiles.remove(table.open(), Instant.MAX, false);
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testTablesWhoseFilesAreNotOurs()
            throws IOException
    {
        for (String type : ImmutableList.of("object-table", "format-table", "lance-table", "OBJECT_TABLE")) {
            OracleTable oracle = create();
            Path file = Files.createFile(Files.createDirectories(oracle.directory().resolve("bucket-0")).resolve("data-1.parquet"));
            Table table = oracle.open().withSchema(oracle.open().schema().withOptions(ImmutableMap.of("type", type)));

            assertThatThrownBy(() -> OrphanFiles.remove(table, Instant.MAX, false)).hasMessageContainingAll("Cannot delete files of table", "'type'");
            assertThatThrownBy(() -> SnapshotExpiry.run(table, LATEST_ONLY, 50)).hasMessageContainingAll("Cannot delete files of table", "'type'");
            assertThat(file).exists();
        }
    }

    @Test
    void testFileThatComesBackInTheMiddleOfTheHistory()
            throws Exception
    {
        for (String way : ImmutableList.of("restore", "commit again", "fast-forward")) {
            for (boolean automatic : ImmutableList.of(false, true)) {
                // Paimon's reader sees a file that is committed again only once a merge has dropped its DELETE entry
                OracleTable table = create("manifest.merge-min-count=" + (way.equals("commit again") ? 2 : 30));
                PendingWrite first = PendingWrite.insert(table, row(1));
                first.commit();
                table.paimon().createTag("first");
                table.paimon().createBranch("side", "first");
                PendingWrite.overwrite(table, row(2)).commit();
                PendingWrite.overwrite(table, row(3)).commit();
                switch (way) {
                    case "restore" -> {
                        try (TableCommitImpl commit = table.paimon().newCommit("restore")) {
                            commit.rollbackToAsLatest(Tag.fromSnapshotAndTagTtl(table.paimon().snapshot(1), null, null));
                        }
                    }
                    case "commit again" -> {
                        new Committer(table.open(), CommitHooks.NONE).overwrite(_ -> true, first.changes());
                    }
                    default -> {
                        // The branch's snapshot 4 follows main's 3, and has the file in its base
                        OracleTable side = branch(table, "side").insert(row(5)).insert(row(5)).insert(row(5));
                        expire(side, LATEST_ONLY);
                        new Tags(side.open()).drop("first");
                        table.paimon().fastForward("side");
                    }
                }
                new Branches(table.open()).drop("side");
                new Tags(table.open()).drop("first");
                List<String> rows = table.read();
                assertThat(rows).as(way).contains("1");
                PendingWrite.overwrite(table, row(4)).commit();

                if (automatic) {
                    AutomaticExpiry.run(table.alter(SchemaChange.setOption("snapshot.num-retained.min", "4"), SchemaChange.setOption("snapshot.num-retained.max", "4")).open());
                }
                else {
                    expire(table, new Retention(4, 4, Duration.ZERO));
                }

                assertThat(table.open().snapshots().ids()).containsExactly(2L, 3L, 4L, 5L);
                assertThat(PaimonAudit.readSnapshot(table, 4)).as(way).isEqualTo(rows);
            }
        }
    }

    @Test
    void testExpiryAfterACommitCostsTheSameInALongHistory()
    {
        Map<Integer, Integer> operations = new HashMap<>();
        for (int retained : ImmutableList.of(4, 24)) {
            OracleTable table = create("snapshot.num-retained.min=1", "snapshot.num-retained.max=" + retained, "changelog.num-retained.max=" + 2 * retained, "manifest.merge-min-count=3");
            for (int key = 0; key < 2 * retained + 2; key++) {
                PendingWrite.overwrite(table, row(key)).commit(table.open(), key > 2 * retained - 3 ? EXPIRING : CommitHooks.NONE);
            }
            PendingWrite.overwrite(table, row(-1)).commit();
            AtomicInteger count = new AtomicInteger();
            AutomaticExpiry.run(WatchedStorage.open(table, (_, operation) -> {
                count.incrementAndGet();
                return operation.run();
            }));
            assertThat(table.open().snapshots().ids()).hasSize(retained);
            operations.put(retained, count.get());
        }

        assertThat(operations.get(24)).isLessThanOrEqualTo(operations.get(4) + 10);
    }

    private static void expire(OracleTable table, Retention retention)
    {
        SnapshotExpiry.run(table.open(), retention, Integer.MAX_VALUE);
    }

    private OracleTable branch(OracleTable table, String name)
    {
        return new PaimonOracle(warehouse).table(table.name() + "$branch_" + name);
    }

    private OracleTable create(String... options)
    {
        return new PaimonOracle(warehouse).createTable("t" + tableCount++, "k INT", options);
    }
}

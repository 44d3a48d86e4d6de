package dev.trinopaimon.maintenance.history;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.model.Tag;
import dev.trinopaimon.format.store.TagStore;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.maintenance.compaction.CompactionOnWrite;
import dev.trinopaimon.maintenance.expire.AutomaticExpiry;
import dev.trinopaimon.maintenance.expire.OrphanFiles;
import dev.trinopaimon.maintenance.expire.Retention;
import dev.trinopaimon.maintenance.expire.SnapshotExpiry;
import dev.trinopaimon.maintenance.expire.TagRemoval;
import dev.trinopaimon.writer.WriteMode;
import dev.trinopaimon.writer.testing.Faults;
import dev.trinopaimon.writer.testing.PaimonAudit;
import dev.trinopaimon.writer.testing.PendingWrite;
import org.apache.paimon.options.ExpireConfig;
import org.apache.paimon.partition.file.SuccessFile;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.writer.testing.PaimonAudit.assertNoFileMissingOrUnused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestTagsAndRollback
{
    private static final Retention LATEST_ONLY = new Retention(1, 1, Duration.ZERO);

    @TempDir
    private Path warehouse;

    @Test
    void testTagsInBothDirections()
    {
        OracleTable table = threeCommits();
        Tag ours = new Tags(table.open()).create("ours ü", Optional.of(1L), Optional.of(Duration.ofMillis(86_400_500)));
        org.apache.paimon.tag.Tag seen = table.paimon().tagManager().getOrThrow("ours ü");
        assertThat(seen.getTagTimeRetained()).isEqualTo(Duration.ofMillis(86_400_500));
        assertThat(seen.getTagCreateTime()).isEqualTo(ours.createTime().orElseThrow());
        assertThat(PaimonAudit.readTag(table, "ours ü")).containsExactly("1|1");

        table.paimon().createTag("brief", 2, Duration.ofMillis(1));
        table.paimon().createTag("plain", 3);
        assertThat(new TagStore(table.open().files()).find("brief").orElseThrow().retention()).contains(Duration.ofMillis(1));
        SnapshotExpiry.run(table.open(), LATEST_ONLY, 50);
        assertThat(TagRemoval.removeExpired(table.open()).tags()).isEqualTo(1);
        assertThat(table.paimon().tagManager().allTagNames()).containsExactlyInAnyOrder("ours ü", "plain");
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testOverdueTagsStayWhereTheTableSaysSo()
    {
        OracleTable table = threeCommits();
        table.paimon().createTag("overdue", 1, Duration.ofMillis(1));
        for (Map<String, String> options : ImmutableList.of(ImmutableMap.of("tag.time-expire-enabled", "false"), ImmutableMap.of("tag.callbacks", "com.example.Watcher"))) {
            Table opened = table.open();
            assertThat(TagRemoval.removeExpired(opened.withSchema(opened.schema().withOptions(options))).tags()).isZero();
        }
        assertThat(TagRemoval.removeExpired(table.open()).tags()).isEqualTo(1);
    }

    @Test
    void testRefusals()
    {
        Table table = threeCommits().open();
        Tags tags = new Tags(table);
        tags.create("taken", Optional.empty(), Optional.empty());
        assertThatThrownBy(() -> tags.create("taken", Optional.of(1L), Optional.empty())).hasMessage("Table test.t already has a tag 'taken'");
        assertThatThrownBy(() -> tags.create("new", Optional.of(9L), Optional.empty())).hasMessageContaining("has no snapshot 9");
        assertThatThrownBy(() -> new Rollback(table).toSnapshot(0)).hasMessageContaining("has no snapshot 0");
        for (String name : ImmutableList.of(" ", "x/../../snapshot/snapshot-1", "a\\b", "a\nb", "x".repeat(300))) {
            assertThatThrownBy(() -> tags.create(name, Optional.empty(), Optional.empty())).hasMessageContaining("a name must not");
            assertThatThrownBy(() -> tags.drop(name)).hasMessageContaining("has no tag");
            assertThatThrownBy(() -> new Rollback(table).toTag(name)).hasMessageContaining("has no tag");
        }
        assertThat(table.snapshots().ids()).hasSize(3);
    }

    @Test
    void testSuccessFiles()
    {
        OracleTable table = threeCommits().alter(SchemaChange.setOption("tag.create-success-file", "true"));
        table.paimon().createTag("theirs", 1);
        new Tags(table.open()).create("ours", Optional.empty(), Optional.empty());
        Path folder = table.directory().resolve("tag/tag-success-file");

        assertThat(folder.resolve("ours_SUCCESS")).content().satisfies(json -> assertThat(SuccessFile.fromJson(json).creationTime()).isPositive());
        assertThat(new TagStore(table.open().files()).list()).extracting(Tag::name).containsExactly("theirs", "ours");

        SnapshotExpiry.run(table.open(), LATEST_ONLY, 50);
        new Tags(table.open()).drop("theirs");
        assertThat(folder.toFile().list()).containsExactly("ours_SUCCESS");
    }

    @Test
    void testRollbackShowsTheRowsOfItsTarget()
    {
        CompactionOnWrite compaction = new CompactionOnWrite();
        int count = 0;
        for (String option : ImmutableList.of("deletion-vectors.enabled=true", "merge-engine=first-row", "changelog-producer=lookup")) {
            for (boolean expired : ImmutableList.of(false, true)) {
                OracleTable table = new PaimonOracle(warehouse).createTable("t" + count++, "k INT, v INT", "primary-key=k", "bucket=2", option);
                for (int key = 1; key < 6; key += 2) {
                    PendingWrite.write(table.open(), WriteMode.APPEND, compaction, ImmutableList.of(row(key, key), row(key + 1, key))).commit();
                }
                table.paimon().createTag("write", 3);
                if (expired) {
                    SnapshotExpiry.run(table.open(), LATEST_ONLY, 50);
                }

                assertThat(new Rollback(table.open()).toSnapshot(3).snapshotId()).isEqualTo(3);

                assertThat(table.read()).as(option).containsExactly("1|1", "2|1", "3|3", "4|3");
                assertThat(table.insert(row(9, 9)).read()).as(option).hasSize(5);
            }
        }
    }

    @Test
    void testRollbackRemovesLaterSnapshotsAndTags()
    {
        OracleTable table = threeCommits();
        table.paimon().createTag("earlier", 1);
        table.paimon().createTag("later", 3);
        table.paimon().createBranch("side", "later");
        assertThat(new Rollback(table.open()).toSnapshot(2)).isEqualTo(new Rollback.Result(2, 1, 1));
        OrphanFiles.remove(table.open(), Instant.MAX, false);

        assertThat(table.read()).containsExactly("1|2");
        assertThat(table.paimon().tagManager().allTagNames()).containsExactly("earlier");
        assertThat(new PaimonOracle(warehouse).table("t$branch_side").read()).containsExactly("1|3");
        assertThat(table.insert(row(2, 9)).compact().read()).containsExactly("1|2", "2|9");
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testBranchesOutliveTheExpiryOfPaimon()
    {
        OracleTable table = threeCommits().alter(SchemaChange.setOption("tag.default-time-retained", "1 ms"));
        Branches branches = new Branches(table.open());
        branches.create("parent", table.open());
        branches.create("child", table.open().loadBranch("parent").orElseThrow());
        branches.drop("parent");
        new Rollback(table.open()).toSnapshot(2);
        TagRemoval.removeExpired(table.open());

        expireInPaimon(table.insert(row(1, 9)).compact());
        assertThat(new PaimonOracle(warehouse).table("t$branch_child").read()).containsExactly("1|3");
        branches.drop("child");
        assertThat(table.paimon().tagManager().allTagNames()).isEmpty();
    }

    @Test
    void testFastForwardedBranchOutlivesTheExpiryOfPaimon()
    {
        OracleTable table = threeCommits();
        new Branches(table.open()).create("dev", table.open());
        assertThatThrownBy(() -> new Tags(table.open()).create("dev", Optional.empty(), Optional.empty())).hasMessageContaining("has a branch of that name");
        new FastForward(table.insert(row(2, 4)).open().loadBranch("dev").orElseThrow(), table.open()).run();

        expireInPaimon(table.insert(row(2, 9)).compact());
        assertThat(new PaimonOracle(warehouse).table("t$branch_dev").read()).containsExactly("1|3", "2|4");

        // The branch still lists a snapshot whose manifests Paimon has deleted
        assertThat(SnapshotExpiry.run(table.insert(row(3, 3)).open(), LATEST_ONLY, 50).snapshots()).isPositive();
        OrphanFiles.remove(table.open(), Instant.MAX, false);
        assertThat(new PaimonOracle(warehouse).table("t$branch_dev").read()).containsExactly("1|3", "2|4");
        new Branches(table.open()).drop("dev");
        assertThat(table.paimon().tagManager().allTagNames()).isEmpty();
    }

    @Test
    void testFastForwardKeepsTheBranchesOfABranch()
    {
        OracleTable table = threeCommits();
        Branches branches = new Branches(table.open());
        branches.create("dev", table.open());
        OracleTable dev = new PaimonOracle(warehouse).table("t$branch_dev");
        branches.create("child", table.open().loadBranch("dev").orElseThrow());
        dev.insert(row(1, 4)).compact();
        new FastForward(table.open(), table.open().loadBranch("dev").orElseThrow()).run();

        expireInPaimon(table.insert(row(2, 9)).compact());
        assertThat(new PaimonOracle(warehouse).table("t$branch_child").read()).containsExactly("1|3");
        branches.drop("child");
        branches.drop("dev");
        assertThat(table.paimon().tagManager().allTagNames()).isEmpty();
    }

    @Test
    void testOutdatedCopyOfATagDoesNotBlockExpiry()
    {
        OracleTable table = threeCommits();
        Branches branches = new Branches(table.open());
        branches.create("early", table.open());
        branches.create("late", table.insert(row(1, 4)).compact().open());
        OracleTable late = new PaimonOracle(warehouse).table("t$branch_late").insert(row(1, 5));
        new FastForward(table.open(), table.open().loadBranch("late").orElseThrow()).run();
        new FastForward(table.open().loadBranch("early").orElseThrow(), table.open()).run();

        expireInPaimon(table.insert(row(1, 9)).compact());
        OrphanFiles.remove(table.open(), Instant.MAX, false);
        assertThat(late.read()).containsExactly("1|5").isEqualTo(new PaimonOracle(warehouse).table("t$branch_early").read());
    }

    @Test
    void testRollbackOfAFastForwardedBranchMovesItsTag()
    {
        OracleTable table = threeCommits();
        Branches branches = new Branches(table.open());
        branches.create("dev", table.open());
        OracleTable dev = new PaimonOracle(warehouse).table("t$branch_dev").insert(row(1, 4)).compact();
        Table branch = table.open().loadBranch("dev").orElseThrow();
        new FastForward(table.open(), branch).run();
        branches.create("child", branch);
        new Rollback(branch).toSnapshot(3);

        expireInPaimon(table.insert(row(1, 9)).compact());
        assertThat(dev.read()).containsExactly("1|3");
        assertThat(new PaimonOracle(warehouse).table("t$branch_child").read()).containsExactly("1|4");
        branches.drop("dev");
        branches.drop("child");
        assertThat(table.paimon().tagManager().allTagNames()).isEmpty();
    }

    @Test
    void testRollbackPastARetypedNumber()
    {
        Schema.Builder columns = Schema.newBuilder().column("k", DataTypes.INT()).column("d", DataTypes.DECIMAL(10, 2)).column("r", DataTypes.ROW(DataTypes.FIELD(0, "v", DataTypes.BIGINT())));
        OracleTable table = new PaimonOracle(warehouse).createTable("t", columns, "primary-key=k", "bucket=1")
                .insert(row(1, BigDecimal.ONE, row(5_000_000_000L)))
                .insert(row(1, BigDecimal.ONE, row(5L)))
                .compact()
                .insert(row(2, BigDecimal.TEN, row(6L)))
                .alter(SchemaChange.updateColumnType("d", DataTypes.DECIMAL(14, 4)), SchemaChange.updateColumnType(new String[] {"r", "v"}, DataTypes.INT(), true));
        assertThatThrownBy(() -> new Rollback(table.open()).toSnapshot(1)).hasMessageContaining("a value of column 'r' that is out of range for integer");
        new Rollback(table.open()).toSnapshot(3);
        assertThat(table.read()).hasSize(1);
    }

    @Test
    void testBranchKeepsItsSnapshotsWhileMainCouldFollowIt()
    {
        OracleTable table = threeCommits().alter(SchemaChange.setOption("snapshot.num-retained.min", "1"), SchemaChange.setOption("snapshot.num-retained.max", "1"));
        new Branches(table.open()).create("dev", table.open());
        Supplier<Table> branch = () -> table.open().loadBranch("dev").orElseThrow();
        for (int key = 2; key < 5; key++) {
            PendingWrite.insertPages(branch.get(), ImmutableList.of(ImmutableList.of(row(key, key)))).commit();
            AutomaticExpiry.run(branch.get());
        }
        new FastForward(table.open(), branch.get()).run();
        assertThat(table.read()).containsExactly("1|3", "2|2", "3|3", "4|4");

        table.insert(row(5, 5));
        AutomaticExpiry.run(branch.get());
        assertThat(branch.get().snapshots().ids()).containsExactly(6L);
    }

    @Test
    void testFaultAtEveryStepOfARollbackToAnExpiredSnapshot()
    {
        OracleTable table = threeCommits().insert(row(1, 4));
        table.paimon().createTag("start", 1);
        table.paimon().createTag("end", 4);
        SnapshotExpiry.run(table.open(), new Retention(2, 2, Duration.ZERO), 50);
        Faults.atEveryStep(table, faulty -> new Rollback(faulty).toTag("start"), outcome -> {
            assertThat(getOnlyElement(table.read())).isIn(switch (outcome) {
                case SUCCEEDED -> ImmutableList.of("1|1");
                case FAILED -> ImmutableList.of("1|4");
                case UNKNOWN -> ImmutableList.of("1|1", "1|4");
            });
            assertThat(table.open().snapshots().latest().orElseThrow().id()).isEqualTo(table.paimon().snapshotManager().latestSnapshotId());
            new Rollback(table.open()).toTag("start");
            assertThat(table.open().snapshots().ids()).containsExactly(1L);
            OrphanFiles.remove(table.open(), Instant.MAX, false);
            assertNoFileMissingOrUnused(table);
        });
        assertThat(table.insert(row(2, 2)).compact().read()).containsExactly("1|1", "2|2");
    }

    @Test
    void testFaultAtEveryStepOfMovingATag()
    {
        OracleTable table = threeCommits();
        table.paimon().createTag("old", 1);
        SnapshotExpiry.run(table.compact().open(), LATEST_ONLY, 50);
        Faults.atEveryStep(table, faulty -> new Tags(faulty).create("new", Optional.empty(), Optional.empty()), outcome -> {
            if (outcome != Faults.Outcome.UNKNOWN) {
                assertThat(table.paimon().tagManager().tagExists("new")).isEqualTo(outcome == Faults.Outcome.SUCCEEDED);
            }
        });
        Faults.atEveryStep(table, faulty -> new Tags(faulty).drop("old"), _ -> {
            OrphanFiles.remove(table.open(), Instant.MAX, false);
            assertNoFileMissingOrUnused(table);
        });
    }

    private OracleTable threeCommits()
    {
        return new PaimonOracle(warehouse).createTable("t", "k INT, v INT", "primary-key=k", "bucket=1").insert(row(1, 1)).insert(row(1, 2)).insert(row(1, 3));
    }

    private static void expireInPaimon(OracleTable table)
    {
        table.paimon().newExpireSnapshots().config(ExpireConfig.builder().snapshotRetainMin(1).snapshotRetainMax(1).build()).expire();
    }
}

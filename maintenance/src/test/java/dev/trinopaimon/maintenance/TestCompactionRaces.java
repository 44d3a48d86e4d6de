package dev.trinopaimon.maintenance;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.ObjectArrays;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.FileSystemCatalog;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.CommitKind;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.maintenance.compaction.CompactionOnWrite;
import dev.trinopaimon.maintenance.compaction.Compactions;
import dev.trinopaimon.maintenance.compaction.Strategy;
import dev.trinopaimon.writer.WriteMode;
import dev.trinopaimon.writer.bucket.BucketCompactor;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.CommitResult;
import dev.trinopaimon.writer.commit.FileChanges;
import dev.trinopaimon.writer.commit.publish.Committer;
import dev.trinopaimon.writer.testing.Faults;
import dev.trinopaimon.writer.testing.PaimonAudit;
import dev.trinopaimon.writer.testing.PendingWrite;
import dev.trinopaimon.writer.testing.WatchedStorage;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_UNKNOWN;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.writer.testing.PaimonAudit.assertNoFileMissingOrUnused;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestCompactionRaces
{
    private static final CompactionOnWrite COMPACTION = new CompactionOnWrite();
    private static final CommitHooks HOOKS = new CommitHooks(COMPACTION, (_, _) -> {});

    @TempDir
    private Path warehouse;

    @Test
    void testLostCompactionKeepsItsWrite()
    {
        OracleTable table = create("t", "bucket=1", "num-sorted-run.compaction-trigger=2", "compaction.size-ratio=100").insert(row(1, 1));
        PendingWrite write = insert(table, ImmutableList.of(row(2, 2)));
        assertThat(write.changes().getFirst().compaction().added()).isNotEmpty();
        table.compact();

        CommitResult result = write.commit(table.open(), HOOKS);
        assertThat(result.lostCompactions()).hasSize(1);
        assertThat(result.snapshots()).extracting(Snapshot::commitKind).containsExactly(CommitKind.APPEND);
        assertThat(table.read()).containsExactly("1|1", "2|2");
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testLevel0IsLiftedWhenPaimonCompactsBetweenWriteAndCompaction()
    {
        OracleTable table = create("t", "bucket=1", "deletion-vectors.enabled=true").insert(row(1, 1), row(2, 1), row(3, 1));
        PendingWrite write = insert(table, ImmutableList.of(row(1, 2)));
        write.commit(WatchedStorage.interruptedBy(table, "publish .*/snapshot-4", () -> table.insert(row(2, 3))), HOOKS);
        assertThat(table.read()).containsExactly("1|2", "2|3", "3|1");
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testNoSnapshotShowsPartOfAWrite()
    {
        OracleTable table = create("t", "bucket=2", "bucket-function.type=mod", "deletion-vectors.enabled=true").insert(row(0, 1), row(1, 1));
        PendingWrite write = insert(table, ImmutableList.of(row(0, 2), row(1, 2)));
        table.insert(row(2, 9));

        CommitResult result = write.commit(table.open(), HOOKS);
        assertThat(result.lostCompactions()).hasSize(1);
        assertThat(result.snapshots())
                .extracting(snapshot -> TextRows.of(OracleTable.rows(table.paimon().copy(ImmutableMap.of("scan.snapshot-id", String.valueOf(snapshot.id()))).newReadBuilder())))
                .containsExactly(ImmutableList.of("0|1", "1|1", "2|9"), ImmutableList.of("0|2", "1|2", "2|9"));
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testCompactionDoesNotBringBackDeletedRows()
    {
        OracleTable table = new PaimonOracle(warehouse).createTable("t", "k INT", "deletion-vectors.enabled=true", "write-only=true").insert(row(1), row(2)).insert(row(3));
        Table opened = table.open();
        Optional<Snapshot> base = opened.snapshots().latest();
        BucketFiles bucket = getOnlyElement(SnapshotFiles.buckets(opened, base.orElseThrow(), _ -> true));
        FileChanges copy = PendingWrite.insert(table, row(1), row(2), row(3)).changes().getFirst().write();
        BucketChange compaction = BucketChange.ofCompaction(bucket.bucket(), bucket.totalBuckets(), FileChanges.replacing(Lists.transform(bucket.files(), LiveFile::meta), copy.added()));
        PendingWrite.deletePositions(table, 0, 0).commit();

        CommitResult result = new Committer(opened, CommitHooks.NONE).compact(base, ImmutableList.of(compaction));
        assertThat(result.snapshots()).isEmpty();
        assertThat(result.lostCompactions()).containsExactly(bucket.bucket());
        assertThat(table.read()).containsExactly("2", "3");
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testRacingWritesAreVisibleWhenTheyReturn()
    {
        List<String> kinds = ImmutableList.of(
                "bucket=2 num-sorted-run.compaction-trigger=2",
                "bucket=1 deletion-vectors.enabled=true",
                "dynamic-bucket.target-row-num=5 deletion-vectors.enabled=true",
                "bucket=1 merge-engine=first-row",
                "bucket=1 changelog-producer=lookup",
                "bucket=2 changelog-producer=full-compaction");
        for (int seed = 0; seed < kinds.size(); seed++) {
            String kind = kinds.get(seed);
            Random random = new Random(seed);
            OracleTable table = create("t" + seed, kind.split(" "));
            Map<Integer, Integer> model = new HashMap<>();
            List<Runnable> commits = new ArrayList<>();
            for (int statement = 0; statement < 9 || !commits.isEmpty(); statement++) {
                if (statement < 9) {
                    int value = statement;
                    List<Integer> keys = random.ints(0, 14).distinct().limit(1 + random.nextInt(4)).boxed().toList();
                    PendingWrite write = insert(table, keys.stream().map(key -> row(key, value)).toList());
                    commits.add(() -> {
                        write.commit(table.open(), HOOKS);
                        keys.forEach(key -> model.merge(key, value, (old, _) -> kind.contains("first-row") ? old : value));
                    });
                }
                if (commits.size() > 2 || statement >= 9) {
                    commits.remove(random.nextInt(commits.size())).run();
                    assertThat(table.read()).as("%s, statement %s", kind, statement).isEqualTo(rows(model));
                }
            }
            if (kind.contains("changelog-producer")) {
                assertThat(replay(PaimonAudit.changesFrom(table, 1))).as(kind).isEqualTo(rows(model));
            }
            assertNoFileMissingOrUnused(table);
            assertThat(table.compact().read()).as(kind).isEqualTo(rows(model));
        }
    }

    @Test
    void testNoFaultOfTheCompactionFailsTheWrite()
    {
        OracleTable table = create("t", "bucket=1", "num-sorted-run.compaction-trigger=2", "compaction.size-ratio=100", "commit.min-retry-wait=0ms").insert(row(1, 1), row(2, 1));
        PendingWrite write = insert(table, ImmutableList.of(row(2, 2)));
        List<String> before = table.read();
        List<String> after = ImmutableList.of("1|1", "2|2");
        Faults.atEveryStep(table, faulty -> write.commit(faulty, HOOKS), outcome -> {
            if (outcome == Faults.Outcome.UNKNOWN) {
                assertThat(table.read()).isIn(ImmutableList.of(before, after));
                assertThat(table.open().snapshots().ids()).hasSizeLessThan(3);
            }
            else {
                assertThat(table.read()).isEqualTo(outcome == Faults.Outcome.SUCCEEDED ? after : before);
            }
        });
        assertThat(table.open().snapshots().ids()).hasSize(3);
    }

    @Test
    void testWriteWhoseRowsStayHiddenSaysSo()
    {
        for (String kind : ImmutableList.of("deletion-vectors.enabled=true", "merge-engine=first-row")) {
            OracleTable table = create("t" + kind.length(), "bucket=1", kind, "commit.min-retry-wait=0ms").insert(row(1, 1));
            PendingWrite write = insert(table, ImmutableList.of(row(2, 2)));
            String lift = "publish .*/snapshot-" + (write.base().orElseThrow().id() + 2);
            Table failing = WatchedStorage.open(table, (name, operation) -> {
                if (name.matches(lift)) {
                    throw new IOException("disk full");
                }
                return operation.run();
            });
            assertThatThrownBy(() -> write.commit(failing, HOOKS))
                    .isInstanceOfSatisfying(TrinoException.class, e -> assertThat(e.getErrorCode()).isEqualTo(PAIMON_COMMIT_UNKNOWN.toErrorCode()))
                    .hasMessageContainingAll(table.name(), "are committed", "must not be written again", "run compact", "disk full");
            assertThat(table.read()).containsExactly("1|1");
            Compactions.compact(table, Strategy.FULL);
            assertThat(table.read()).containsExactly("1|1", "2|2");
        }
    }

    @Test
    void testNewTableWhoseRowsStayHiddenClaimsNoCommit()
    {
        Table model = create("model", "bucket=1", "deletion-vectors.enabled=true").open();
        Table staged = new FileSystemCatalog(model.environment(), Location.of("file://" + warehouse)).stageTable(new TableName(PaimonOracle.DATABASE, "t"), model.schema(), false);
        CommitHooks failing = new CommitHooks((_, _, _, _) -> {
            throw new IllegalStateException("disk full");
        }, (_, _) -> {});
        PendingWrite write = PendingWrite.write(staged, WriteMode.OVERWRITE, BucketCompactor.NONE, ImmutableList.of(row(1, 1)));
        assertThatThrownBy(() -> write.commit(staged, failing)).hasMessageContainingAll("Cannot create table test.t", "disk full");
    }

    @Test
    void testUpdateThatStartsBetweenAWriteAndItsLiftLosesNothing()
    {
        OracleTable table = create("t", "bucket=1", "deletion-vectors.enabled=true").insert(row(1, 0), row(2, 0), row(3, 0));
        PendingWrite.insert(table, row(1, 10), row(3, 10)).commit();
        assertThat(table.read()).containsExactly("1|0", "2|0", "3|0");
        assertNoticesHiddenChange(() -> PendingWrite.update(table, row(1, 1)));
        PendingWrite otherKey = PendingWrite.update(table, row(2, 1));
        Compactions.compact(table, Strategy.FULL);

        otherKey.commit(table.open(), HOOKS);
        assertThat(table.read()).containsExactly("1|10", "2|1", "3|10");
    }

    @Test
    void testDeleteNoticesAHiddenMoveToAnotherPartition()
    {
        OracleTable table = new PaimonOracle(warehouse).createTable("t", "p INT, k INT", "primary-key=k", "partition=p", "deletion-vectors.enabled=true");
        insert(table, ImmutableList.of(row(1, 1))).commit(table.open(), HOOKS);
        PendingWrite.insert(table, row(2, 1)).commit();
        assertNoticesHiddenChange(() -> PendingWrite.deleteKeys(table, row(1, 1)));
    }

    private static void assertNoticesHiddenChange(Runnable statement)
    {
        assertThatThrownBy(statement::run)
                .isInstanceOfSatisfying(TrinoException.class, e -> assertThat(e.getErrorCode()).isEqualTo(TRANSACTION_CONFLICT.toErrorCode()))
                .hasMessageContainingAll("test.t", "k = 1", "until a compaction");
    }

    /**
     * Fails if a change retracts a row that is not there, or adds one that is.
     */
    private static List<String> replay(List<String> changes)
    {
        Set<String> rows = new TreeSet<>();
        for (String change : changes) {
            assertThat(change.startsWith("+") ? rows.add(change.substring(3)) : rows.remove(change.substring(3))).as("%s of %s", change, changes).isTrue();
        }
        return ImmutableList.copyOf(rows);
    }

    private static List<String> rows(Map<Integer, Integer> model)
    {
        return TextRows.of(model.entrySet().stream().map(entry -> row(entry.getKey(), entry.getValue())).toList());
    }

    private static PendingWrite insert(OracleTable table, List<List<Object>> rows)
    {
        return PendingWrite.write(table.open(), WriteMode.APPEND, COMPACTION, rows);
    }

    private OracleTable create(String name, String... options)
    {
        return new PaimonOracle(warehouse).createTable(name, "k INT, v INT", ObjectArrays.concat("primary-key=k", options));
    }
}

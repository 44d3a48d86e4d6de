package dev.trinopaimon.writer.commit;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ObjectArrays;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.writer.WriteMode;
import dev.trinopaimon.writer.bucket.BucketCompactor;
import dev.trinopaimon.writer.commit.publish.Committer;
import dev.trinopaimon.writer.testing.PendingWrite;
import dev.trinopaimon.writer.testing.WatchedStorage;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.schema.SchemaChange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.writer.testing.PaimonAudit.assertNoFileMissingOrUnused;
import static dev.trinopaimon.writer.testing.PendingWrite.deletePositions;
import static dev.trinopaimon.writer.testing.PendingWrite.insert;
import static dev.trinopaimon.writer.testing.PendingWrite.update;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestCommitConflicts
{
    private static final String SAME_KEYS = "changed some of the same keys";

    @TempDir
    private Path warehouse;
    private int tableCount;

    @Test
    void testUpdateConflictsOnlyOverItsKeys()
    {
        record Case(String name, Consumer<OracleTable> rival, boolean conflicts) {}

        List<Case> cases = ImmutableList.of(
                new Case("key outside the range", table -> table.insert(row(9, 0)), false),
                new Case("key inside the range", table -> table.insert(row(3, 0)), false),
                new Case("keys around", table -> table.insert(row(1, 0), row(3, 0), row(5, 0)), false),
                new Case("compaction", table -> table.insert(row(3, 0)).compact(), false),
                new Case("upsert", table -> table.insert(row(1, 0), row(4, 0)), true),
                new Case("own update", table -> update(table, row(2, 0)).commit(), true),
                new Case("delete that was compacted away", table -> table.write(OracleTable.Change.delete(2, 0)).compact(), true),
                new Case("upsert behind other commits", table -> table.insert(row(4, 0)).insert(row(9, 0)).compact(), true),
                new Case("truncate", table -> new Committer(table.open(), CommitHooks.NONE).dropPartitions(_ -> true), true));

        for (Case testCase : cases) {
            OracleTable table = keyTable("bucket=1").insert(row(1, 1), row(2, 2), row(3, 3), row(4, 4));
            PendingWrite update = update(table, row(2, 20), row(4, 40));
            testCase.rival().accept(table);
            if (testCase.conflicts()) {
                update.assertConflicts(SAME_KEYS);
            }
            else {
                update.commit();
                assertThat(table.read()).as(testCase.name()).contains("2|20", "4|40");
            }
            assertNoFileMissingOrUnused(table);
        }
    }

    @Test
    void testOnlyOneLoadFindsThePartitionEmpty()
    {
        OracleTable table = keyTable("bucket=1");
        PendingWrite late = PendingWrite.write(table.open(), WriteMode.NEW_PARTITIONS_ONLY, BucketCompactor.NONE, ImmutableList.of(row(1, 1)));
        PendingWrite.write(table.open(), WriteMode.NEW_PARTITIONS_ONLY, BucketCompactor.NONE, ImmutableList.of(row(2, 2))).commit();
        late.assertConflicts("insert_existing_partitions_behavior is ERROR");
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testDisjointRangesNeedNoDataFile()
    {
        OracleTable table = keyTable("bucket=1").insert(row(1, 1), row(2, 2));
        PendingWrite update = update(table, row(1, 10));
        table.insert(row(2, 20));
        update.commit(WatchedStorage.open(table, (name, operation) -> {
            assertThat(name).doesNotContain("/data-");
            return operation.run();
        }), CommitHooks.NONE);
        assertThat(table.read()).containsExactly("1|10", "2|20");
    }

    @Test
    void testKeysOfEveryTypeAreCompared()
    {
        Map<String, List<Object>> keys = ImmutableMap.of(
                "STRING", ImmutableList.of("a", "b", "c"),
                "DOUBLE", ImmutableList.of(-1.0, 2.5, Double.NaN),
                "DECIMAL(30, 1)", ImmutableList.of(new BigDecimal("-1.5"), new BigDecimal("0.0"), new BigDecimal("7.5")),
                "TIMESTAMP(9)", ImmutableList.of(LocalDateTime.of(2020, 1, 1, 0, 0, 0, 1), LocalDateTime.of(2020, 1, 1, 0, 0, 0, 2), LocalDateTime.of(2020, 1, 1, 0, 0, 0, 3)));
        keys.forEach((type, values) -> {
            OracleTable table = create("a %s, b INT".formatted(type), "primary-key=a,b", "bucket=1");
            PendingWrite distinct = PendingWrite.mergeInsert(table, row(values.get(1), 1), row(values.get(2), 2));
            PendingWrite same = PendingWrite.mergeInsert(table, row(values.get(2), 1));
            table.insert(row(values.get(0), 1), row(values.get(2), 1));
            distinct.commit();
            same.assertConflicts(SAME_KEYS);
        });
    }

    @Test
    void testSameKeyInAnotherPartitionIsAnotherKey()
    {
        OracleTable table = create("p INT, k INT, v INT", "primary-key=p,k", "partition=p", "bucket=1").insert(row(1, 1, 0), row(2, 1, 0));
        PendingWrite delete = PendingWrite.deleteKeys(table, row(1, 1));
        table.insert(row(2, 1, 5));
        delete.commit();
        assertThat(table.read()).containsExactly("2|1|5");
    }

    @Test
    void testRewrittenFilesConflictOnlyOverChangedKeys()
    {
        OracleTable table = keyTable("bucket=1", "write-only=true", "merge-engine=aggregation", "fields.v.aggregate-function=sum").insert(row(1, 1), row(2, 2), row(3, 3));
        PendingWrite updateOfOne = update(table, row(1, 100));
        PendingWrite updateOfTwo = update(table, row(2, 200));
        PendingWrite deleteOfTwo = PendingWrite.deleteKeys(table, row(2));
        PendingWrite updateOfThree = update(table, row(3, 300));
        table.insert(row(2, 5));

        updateOfTwo.assertConflicts(SAME_KEYS);
        deleteOfTwo.assertConflicts(SAME_KEYS);
        updateOfOne.commit();
        updateOfThree.assertConflicts("another commit");
        assertThat(table.read()).containsExactly("1|100", "2|7", "3|3");
        assertThat(table.compact().read()).containsExactly("1|100", "2|7", "3|3");
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testExpiredHistoryFailsUpdatesButNotInserts()
    {
        OracleTable table = keyTable("bucket=1", "snapshot.num-retained.min=1", "snapshot.num-retained.max=1").insert(row(1, 1), row(2, 2));
        PendingWrite update = update(table, row(1, 10));
        PendingWrite insert = insert(table, row(2, 20));
        table.write(OracleTable.Change.delete(1, 1), OracleTable.Change.insert(2, 5)).compact();
        update.assertConflicts("snapshot 1 expired or was rolled back");
        insert.commit();
        assertThat(table.read()).containsExactly("2|20");
    }

    @Test
    void testRollbackIsSeenEvenIfTheIdIsUsedAgain()
    {
        OracleTable table = keyTable("bucket=1").insert(row(1, 1)).insert(row(1, 2));
        PendingWrite first = update(table, row(1, 3));
        PendingWrite second = update(table, row(1, 3));
        table.paimon().rollbackTo(1);
        first.assertConflicts("snapshot 2 expired or was rolled back");
        table.insert(row(5, 5));
        second.assertConflicts("snapshot 2 expired or was rolled back");
        assertThat(table.read()).containsExactly("1|1", "5|5");
    }

    @Test
    void testAppendFileIsRewrittenOnce()
    {
        OracleTable table = create("k INT").insert(row(1), row(2)).insert(row(3), row(4));
        PendingWrite first = deletePositions(table, 0, 0);
        PendingWrite sameFile = deletePositions(table, 0, 1);
        PendingWrite otherFile = deletePositions(table, 1, 0);
        table.insert(row(5));
        first.commit();
        sameFile.assertConflicts("removed or rewrote file data-");
        otherFile.commit();
        assertThat(table.read()).containsExactly("2", "4", "5");
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testDeletionVectorsConflictOnlyOverTheSameRows()
    {
        for (String[] buckets : ImmutableList.of(new String[] {"bucket=-1"}, new String[] {"bucket=1", "bucket-key=k"})) {
            OracleTable table = create("k INT", ObjectArrays.concat(buckets, "deletion-vectors.enabled=true"))
                    .insertAll(IntStream.range(0, 6).mapToObj(TextRows::row).toList())
                    .insertAll(IntStream.range(10, 16).mapToObj(TextRows::row).toList());
            deletePositions(table, 0, 0).commit();
            PendingWrite first = deletePositions(table, 0, 1, 2);
            PendingWrite sameRow = deletePositions(table, 0, 2, 3);
            PendingWrite otherRow = deletePositions(table, 0, 4);
            PendingWrite otherFile = deletePositions(table, 1, 0);
            PendingWrite afterOverwrite = deletePositions(table, 1, 1);

            first.commit();
            sameRow.assertConflicts("changed the same rows of file data-");
            otherFile.commit();
            otherRow.commit();
            assertThat(table.read()).containsExactlyInAnyOrder("3", "5", "11", "12", "13", "14", "15");
            if (buckets.length > 1) {
                assertThat(table.open().manifests().readIndexEntries(table.open().snapshots().latest().orElseThrow())).hasSize(1);
                assertThat(table.compact().read()).hasSize(7);
            }

            PendingWrite.overwrite(table, row(7)).commit();
            afterOverwrite.assertConflicts("removed or rewrote file data-");
            assertThat(table.read()).containsExactly("7");
            assertNoFileMissingOrUnused(table);
        }
    }

    @Test
    void testRescaleFailsWritesRoutedByTheOldCount()
    {
        OracleTable table = keyTable("bucket=1").insert(row(1, 1));
        PendingWrite beforeOption = insert(table, row(1, 2));
        PendingWrite beforeFiles = insert(table, row(1, 3));
        table.alter(SchemaChange.setOption("bucket", "3"));
        beforeOption.assertConflicts("option 'bucket' changed to 3");

        PendingWrite.overwrite(table, row(1, 1)).commit();
        table.alter(SchemaChange.setOption("bucket", "1"));
        beforeFiles.assertConflicts("routed to 1 buckets, but a rescale left files for 3");
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testRewriteLosesNoWrite()
    {
        OracleTable table = create("p INT, k INT", "primary-key=p,k", "partition=p", "bucket=1").insert(row(1, 1), row(2, 1));
        Table opened = table.open();
        Optional<Snapshot> base = opened.snapshots().latest();
        table.insert(row(2, 2)).compact();
        Committer committer = new Committer(opened, CommitHooks.NONE);
        LongFunction<Predicate<BinaryRow>> partition = value -> row -> opened.semantics().partitionCodec().value(row, 0).equals(Optional.of(value));

        committer.rewrite(base, partition.apply(1), PendingWrite.overwrite(table, row(1, 1)).changes());
        assertThatThrownBy(() -> committer.rewrite(base, partition.apply(2), PendingWrite.overwrite(table, row(2, 1)).changes()))
                .hasMessageContaining("another commit changed rows in bucket 0 of partition p=2");
        assertThat(table.read()).containsExactly("1|1", "2|1", "2|2");
        assertNoFileMissingOrUnused(table);
    }

    @Test
    void testSchemaChanges()
    {
        OracleTable table = keyTable("bucket=1").insert(row(1, 1));
        PendingWrite beforeRename = update(table, row(1, 2));
        PendingWrite beforeProducer = insert(table, row(2, 2));
        table.alter(SchemaChange.renameColumn("v", "w"), SchemaChange.setOption("snapshot.time-retained", "2h"));
        beforeRename.commit();
        table.alter(SchemaChange.setOption("changelog-producer", "input"));
        beforeProducer.assertConflicts("option 'changelog-producer' changed");

        PendingWrite beforeNotNull = insert(table, row(3, null));
        table.alter(SchemaChange.setOption("alter-column-null-to-not-null.disabled", "false")).alter(SchemaChange.updateColumnNullability("w", false));
        beforeNotNull.assertConflicts("column 'w' became NOT NULL");
        assertThat(table.read()).containsExactly("1|2");
    }

    @Test
    void testUpdateThatMissedAColumn()
    {
        OracleTable table = keyTable("bucket=1");
        Table stale = table.open();
        table.alter(SchemaChange.addColumn("w", org.apache.paimon.types.DataTypes.INT())).insert(row(1, 1, 1));
        PendingWrite write = PendingWrite.write(stale, WriteMode.APPEND, BucketCompactor.NONE, ImmutableList.of(row(1, 2)));
        new PendingWrite(stale, write.base(), WriteMode.CHANGE_ROWS, write.changes()).assertConflicts("its columns changed");
    }

    @Test
    void testDroppedOrReplacedTable()
            throws Exception
    {
        PaimonOracle oracle = new PaimonOracle(warehouse);
        OracleTable table = oracle.createTable("t", "k INT");
        PendingWrite beforeDrop = insert(table, row(1));
        PendingWrite beforeReplace = insert(table, row(1));
        oracle.catalog().dropTable(Identifier.create(PaimonOracle.DATABASE, "t"), false);
        beforeDrop.assertConflicts("dropped, renamed or replaced");
        assertThat(table.directory()).doesNotExist();
        oracle.createTable("t", "k INT");
        beforeReplace.assertConflicts("dropped, renamed or replaced");
    }

    private OracleTable keyTable(String... options)
    {
        return create("k INT, v INT", ObjectArrays.concat("primary-key=k", options));
    }

    private OracleTable create(String columns, String... options)
    {
        return new PaimonOracle(warehouse).createTable("t" + tableCount++, columns, options);
    }
}

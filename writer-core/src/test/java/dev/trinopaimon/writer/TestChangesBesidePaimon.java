package dev.trinopaimon.writer;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.writer.bucket.BucketCompactor;
import dev.trinopaimon.writer.change.KeyRowChanges;
import dev.trinopaimon.writer.testing.PaimonAudit;
import dev.trinopaimon.writer.testing.PendingWrite;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import org.apache.paimon.append.AppendCompactCoordinator;
import org.apache.paimon.append.AppendCompactTask;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.operation.BaseAppendFileStoreWrite;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static io.trino.spi.StandardErrorCode.CONSTRAINT_VIOLATION;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestChangesBesidePaimon
{
    private static final ImmutableMap<String, String> WITHOUT_COMPACTION = ImmutableMap.of("write-only", "true");

    @TempDir
    private Path warehouse;

    @Test
    void testChangeThatWaitsOnLevelZeroIsNotUndone()
    {
        OracleTable table = create("k INT, v INT", "primary-key=k", "bucket=1", "deletion-vectors.enabled=true");
        table.insert(row(1, 10), row(2, 20), row(3, 30)).compact();
        table.commit(WITHOUT_COMPACTION, (_, writer) -> {
            writer.write(GenericRow.of(1, 100));
            writer.write(GenericRow.ofKind(RowKind.DELETE, 3, 30));
            writer.write(GenericRow.of(4, 40));
        });
        assertThat(table.read()).containsExactly("1|10", "2|20", "3|30");

        assertFails(() -> PendingWrite.update(table, row(1, 11)), TRANSACTION_CONFLICT, "changed the key k = 1");
        assertFails(() -> PendingWrite.update(table, row(2, 21), row(3, 31)), TRANSACTION_CONFLICT, "changed the key k = 3");
        assertFails(() -> PendingWrite.deleteKeys(table, row(1)), TRANSACTION_CONFLICT, "EXECUTE compact");
        assertFails(() -> PendingWrite.mergeInsert(table, row(4, 41)), TRANSACTION_CONFLICT, "changed the key k = 4");
        PendingWrite.update(table, row(2, 21)).commit();
        assertThat(table.compact().read()).containsExactly("1|100", "2|21", "4|40");
    }

    @Test
    void testCrossPartitionRowThatLeftOnLevelZero()
    {
        OracleTable table = create("k INT, p INT", "primary-key=k", "partition=p", "deletion-vectors.enabled=true");
        table.commit((_, writer) -> {
            writer.write(GenericRow.of(1, 0), 0);
            writer.write(GenericRow.of(2, 0), 0);
        });
        table.compact().commit(WITHOUT_COMPACTION, (_, writer) -> {
            writer.write(GenericRow.ofKind(RowKind.DELETE, 1, 0), 0);
            writer.write(GenericRow.ofKind(RowKind.DELETE, 2, 0), 0);
            writer.write(GenericRow.of(2, 1), 0);
        });
        assertThat(table.read()).containsExactly("1|0", "2|0");

        assertFails(() -> PendingWrite.deleteKeys(table, row(1, 0)), TRANSACTION_CONFLICT, "changed the key k = 1");
        assertFails(() -> PendingWrite.deleteKeys(table, row(2, 0)), TRANSACTION_CONFLICT, "changed the key k = 2");
    }

    @Test
    void testDeleteOfDoubledKeyNeverHitsTheOtherRow()
    {
        OracleTable table = create("k INT, p INT", "primary-key=k", "partition=p");
        table.commit((_, writer) -> writer.write(GenericRow.of(1, 0), 0));
        table.commit((_, writer) -> writer.write(GenericRow.of(1, 1), 0));

        assertFails(() -> PendingWrite.deleteKeys(table, row(1, 0)), CONSTRAINT_VIOLATION, "k = 1 in two partitions");
        PendingWrite.deleteKeys(table, row(1, 1)).commit();
        assertThat(table.read()).containsExactly("1|0");
    }

    @Test
    void testCrossPartitionStatementsTooLargeToHoldBack()
    {
        OracleTable table = create("k INT, p INT, v STRING", "primary-key=k", "partition=p", "dynamic-bucket.target-row-num=150");
        PendingWrite.write(table.open(), WriteMode.APPEND, BucketCompactor.NONE, rows(0, 600, 0, "old")).commit();

        // 40 MB each, so that the keys after the first 32 MB meet a directory that is already loaded
        String large = "x".repeat(100_000);
        Table opened = table.open();
        PendingWrite.insertPages(opened, Lists.partition(rows(300, 700, 1, large), 20)).commit();
        assertThat(placesOf(table)).containsExactlyInAnyOrderElementsOf(places(700, 1));

        PendingWrite.change(table.open(), (current, writer) -> {
            for (List<List<Object>> page : Lists.partition(rows(300, 700, 1, large), 20)) {
                writer.insert(PendingWrite.page(current.schema().fields(), Lists.transform(page, old -> row((int) old.getFirst() + 1, 2, large))));
                writer.delete(PendingWrite.page(KeyRowChanges.rowIdFields(current.semantics()), Lists.transform(page, old -> old.subList(0, 2))));
            }
            writer.insert(PendingWrite.page(current.schema().fields(), rows(300, 301, 2, "new")));
        }).commit();
        assertThat(placesOf(table)).containsExactlyInAnyOrderElementsOf(places(701, 2));

        assertFails(
                () -> PendingWrite.change(table.open(), (current, writer) -> {
                    Lists.partition(rows(1000, 1400, 3, large), 20).forEach(page -> writer.insert(PendingWrite.page(current.schema().fields(), page)));
                    writer.insert(PendingWrite.page(current.schema().fields(), rows(5, 6, 3, "twin")));
                }),
                CONSTRAINT_VIOLATION,
                "two rows with the primary key k = 5");
    }

    @Test
    void testPaimonCompactsAppendTableWithOurVectors()
            throws Exception
    {
        for (String layout : ImmutableList.of("bucket=-1", "bucket=-1,deletion-vectors.bitmap64=true", "bucket=1,bucket-key=k")) {
            OracleTable table = create("k INT", (layout + ",deletion-vectors.enabled=true,write-only=true,compaction.min.file-num=2").split(","));
            for (int file = 0; file < 3; file++) {
                table.insertAll(IntStream.range(10 * file, 10 * file + 3).mapToObj(TextRows::row).toList());
            }
            PendingWrite.deletePositions(table, 0, 0).commit();
            PendingWrite.deletePositions(table, 1, 1).commit();
            PendingWrite.deletePositions(table, 0, 2).commit();
            PendingWrite.mergeInsert(table, row(30)).commit();
            List<String> expected = ImmutableList.of("1", "10", "12", "20", "21", "22", "30");
            assertThat(table.read()).as(layout).isEqualTo(expected);

            if (layout.startsWith("bucket=1")) {
                table.compact();
            }
            else {
                compactUnaware(table.paimon().copy(ImmutableMap.of("write-only", "false")));
            }
            Table opened = table.open();
            List<ManifestEntry> files = SnapshotFiles.liveEntries(opened, opened.snapshots().latest().orElseThrow(), _ -> true);
            assertThat(files.stream().mapToLong(entry -> entry.file().rowCount()).sum()).as("stored rows with %s", layout).isEqualTo(expected.size());
            assertThat(table.read()).as(layout).isEqualTo(expected);

            PendingWrite.deletePositions(table, 0, 1).commit();
            assertThat(table.read()).as(layout).hasSize(expected.size() - 1).isSubsetOf(expected);
            PaimonAudit.assertNoFileMissing(table);
        }
    }

    private static void compactUnaware(FileStoreTable table)
            throws Exception
    {
        BaseAppendFileStoreWrite write = (BaseAppendFileStoreWrite) table.store().newWrite("compactor");
        try (BatchTableCommit commit = table.newBatchWriteBuilder().newCommit()) {
            List<CommitMessage> messages = new ArrayList<>();
            for (AppendCompactTask task : new AppendCompactCoordinator(table, false).run()) {
                messages.add(task.doCompact(table, write));
            }
            commit.commit(messages);
        }
        finally {
            write.close();
        }
    }

    private OracleTable create(String columns, String... options)
    {
        return new PaimonOracle(warehouse).createTable("t" + Math.abs(ImmutableList.copyOf(options).hashCode()), columns, options);
    }

    private static List<List<Object>> rows(int from, int to, int partition, String value)
    {
        return IntStream.range(from, to).mapToObj(k -> row(k, partition, value)).toList();
    }

    private static List<List<Object>> places(int keys, int partitionOfMoved)
    {
        return IntStream.range(0, keys).mapToObj(k -> row(k, k < 300 ? 0 : partitionOfMoved)).toList();
    }

    private static List<List<Object>> placesOf(OracleTable table)
    {
        return OracleTable.rows(table.paimon().newReadBuilder().withProjection(new int[] {0, 1}));
    }

    private static void assertFails(Runnable statement, StandardErrorCode code, String message)
    {
        assertThatThrownBy(statement::run)
                .isInstanceOfSatisfying(TrinoException.class, e -> assertThat(e.getErrorCode()).isEqualTo(code.toErrorCode()))
                .hasMessageContaining(message);
    }
}

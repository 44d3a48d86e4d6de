package dev.trinopaimon.writer.testing;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.BlockValues;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.writer.InsertWriter;
import dev.trinopaimon.writer.WriteContext;
import dev.trinopaimon.writer.WriteMode;
import dev.trinopaimon.writer.bucket.BucketCompactor;
import dev.trinopaimon.writer.change.ChangeRequest;
import dev.trinopaimon.writer.change.KeyRowChanges;
import dev.trinopaimon.writer.change.RowChangeWriter;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.CommitResult;
import dev.trinopaimon.writer.commit.publish.Committer;
import dev.trinopaimon.writer.route.BaseFiles;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * The files that a statement's worker has written from the table's present snapshot, for a test to commit when it likes.
 */
public record PendingWrite(Table table, Optional<Snapshot> base, WriteMode mode, List<BucketChange> changes)
{
    public static PendingWrite insert(OracleTable table, List<?>... rows)
    {
        return write(table.open(), WriteMode.APPEND, BucketCompactor.NONE, Arrays.asList(rows));
    }

    public static PendingWrite overwrite(OracleTable table, List<?>... rows)
    {
        return write(table.open(), WriteMode.OVERWRITE, BucketCompactor.NONE, Arrays.asList(rows));
    }

    public static PendingWrite write(Table table, WriteMode mode, BucketCompactor compactor, List<? extends List<?>> rows)
    {
        return writePages(table, mode, compactor, ImmutableList.of(rows));
    }

    public static PendingWrite insertPages(Table table, List<? extends List<? extends List<?>>> pages)
    {
        return writePages(table, WriteMode.APPEND, BucketCompactor.NONE, pages);
    }

    private static PendingWrite writePages(Table table, WriteMode mode, BucketCompactor compactor, List<? extends List<? extends List<?>>> pages)
    {
        WriteContext context = context(table, mode, compactor);
        InsertWriter writer = new InsertWriter(context);
        pages.forEach(rows -> writer.insert(page(table.schema().fields(), rows)));
        return new PendingWrite(table, context.base().snapshot(), mode, writer.writer().finish());
    }

    /**
     * Gives existing keys new rows.
     */
    public static PendingWrite update(OracleTable table, List<?>... rows)
    {
        return change(table.open(), (opened, writer) -> writer.replace(page(opened.schema().fields(), Arrays.asList(rows)), new Page(rows.length)));
    }

    /**
     * Adds rows as the WHEN NOT MATCHED case of a MERGE does.
     */
    public static PendingWrite mergeInsert(OracleTable table, List<?>... rows)
    {
        return change(table.open(), (opened, writer) -> writer.insert(page(opened.schema().fields(), Arrays.asList(rows))));
    }

    public static PendingWrite deleteKeys(OracleTable table, List<?>... rowIds)
    {
        return change(table.open(), (opened, writer) -> writer.delete(page(KeyRowChanges.rowIdFields(opened.semantics()), Arrays.asList(rowIds))));
    }

    /**
     * Deletes rows of an append table's file, which is chosen by its place in the manifests.
     */
    public static PendingWrite deletePositions(OracleTable table, int file, long... positions)
    {
        return change(table.open(), (opened, writer) -> {
            ManifestEntry entry = SnapshotFiles.liveEntries(opened, opened.snapshots().latest().orElseThrow(), _ -> true).get(file);
            writer.delete(BlockValues.toPage(
                    ImmutableList.of(VarbinaryType.VARBINARY, IntegerType.INTEGER, VarcharType.VARCHAR, BigintType.BIGINT),
                    Arrays.stream(positions).mapToObj(position -> TextRows.row(entry.bucket().partition().serialize(), entry.bucket().bucket(), entry.file().fileName(), position)).toList()));
        });
    }

    public CommitResult commit()
    {
        return commit(table, CommitHooks.NONE);
    }

    /**
     * @param view the same table, perhaps on other storage
     */
    public CommitResult commit(Table view, CommitHooks hooks)
    {
        Committer committer = new Committer(view, hooks);
        return switch (mode) {
            case APPEND -> committer.insert(base, changes);
            case NEW_PARTITIONS_ONLY -> committer.insertIntoEmptyPartitions(base, changes);
            case CHANGE_ROWS -> committer.changeRows(base, changes);
            case OVERWRITE -> committer.overwrite(partition -> changes.stream().anyMatch(change -> change.bucket().partition().equals(partition)), changes);
        };
    }

    public void assertConflicts(String message)
    {
        Optional<Snapshot> before = table.snapshots().latest();
        assertThatThrownBy(this::commit)
                .isInstanceOfSatisfying(TrinoException.class, e -> assertThat(e.getErrorCode()).isEqualTo(TRANSACTION_CONFLICT.toErrorCode()))
                .hasMessageContaining(table.name().toString())
                .hasMessageContaining(message);
        assertThat(table.snapshots().latest()).isEqualTo(before);
    }

    public static PendingWrite change(Table table, BiConsumer<Table, RowChangeWriter> statement)
    {
        WriteContext context = context(table, WriteMode.CHANGE_ROWS, BucketCompactor.NONE);
        RowChangeWriter writer = RowChangeWriter.create(context, ChangeRequest.PLAIN);
        statement.accept(table, writer);
        return new PendingWrite(table, context.base().snapshot(), WriteMode.CHANGE_ROWS, writer.writer().finish());
    }

    private static WriteContext context(Table table, WriteMode mode, BucketCompactor compactor)
    {
        Optional<Snapshot> base = mode == WriteMode.OVERWRITE ? Optional.empty() : table.snapshots().latest();
        return new WriteContext(new BaseFiles(table, base), mode, 1, compactor, Path.of(System.getProperty("java.io.tmpdir")));
    }

    public static Page page(List<DataField> fields, List<? extends List<?>> rows)
    {
        return BlockValues.toPage(StorageTypes.of(fields), rows);
    }
}

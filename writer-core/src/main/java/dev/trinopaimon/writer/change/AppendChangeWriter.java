package dev.trinopaimon.writer.change;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.index.DeletionVector;
import dev.trinopaimon.format.index.DeletionVectorFiles;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.SystemFields;
import dev.trinopaimon.reader.file.DataFiles;
import dev.trinopaimon.reader.file.FileRead;
import dev.trinopaimon.writer.bucket.AppendBucketWriter;
import dev.trinopaimon.writer.bucket.BucketWriter;
import dev.trinopaimon.writer.bucket.WriterFiles;
import dev.trinopaimon.writer.commit.FileChanges;
import dev.trinopaimon.writer.file.RollingFileWriter;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.BigintType;
import it.unimi.dsi.fastutil.ints.IntArrayList;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

import static com.google.common.base.Verify.verify;

/**
 * Deletes rows of an append table's bucket through deletion vectors if it has them, and else by rewriting their files.
 */
final class AppendChangeWriter
        implements BucketWriter
{
    private final TableFiles table;
    private final WriterFiles files;
    private final BucketFiles base;
    private final AppendBucketWriter inserts;
    // Updated rows that keep their ids cannot share a file with new rows
    private final AppendBucketWriter trackedUpdates;
    private final Map<String, DeletionVector> deletions = new HashMap<>();

    AppendChangeWriter(WriterFiles files, BucketFiles base, boolean streaming)
    {
        this.table = files.table();
        this.files = files;
        this.base = base;
        this.inserts = new AppendBucketWriter(files, base, streaming);
        this.trackedUpdates = new AppendBucketWriter(files, table.semantics().copiedFields(), base, false);
    }

    DeletionVector deletionsOf(String fileName)
    {
        return deletions.computeIfAbsent(fileName, _ -> new DeletionVector());
    }

    @Override
    public void append(Page changes)
    {
        (Pages.kind(changes, 0) == RowKind.UPDATE_AFTER ? trackedUpdates : inserts).append(changes);
    }

    @Override
    public long bufferedBytes()
    {
        return inserts.bufferedBytes() + trackedUpdates.bufferedBytes();
    }

    @Override
    public void releaseBuffer()
    {
        inserts.releaseBuffer();
        trackedUpdates.releaseBuffer();
    }

    @Override
    public long pinnedBytes()
    {
        return inserts.pinnedBytes();
    }

    @Override
    public FileChanges finish()
    {
        FileChanges inserted = inserts.finish().plus(trackedUpdates.finish());
        List<DataFileMeta> removed = new ArrayList<>();
        List<DataFileMeta> rewritten = new ArrayList<>();
        Map<String, DeletionVector> vectors = new LinkedHashMap<>();
        for (LiveFile file : base.files()) {
            DeletionVector vector = deletions.remove(file.meta().fileName());
            if (vector == null) {
                continue;
            }
            file.deletions().ifPresent(stored -> vector.deleteAll(DeletionVectorFiles.read(table.location(), stored)));
            if (vector.cardinality() == file.meta().rowCount()) {
                removed.add(file.meta().withoutStats());
            }
            else if (table.semantics().hasDeletionVectors()) {
                vectors.put(file.meta().fileName(), vector);
            }
            else {
                removed.add(file.meta().withoutStats());
                rewritten.addAll(rewrite(file.meta(), vector));
            }
        }
        verify(deletions.isEmpty(), "Rows were read from files that are not in the snapshot: %s", deletions.keySet());

        FileChanges changes = FileChanges.replacing(removed, rewritten).plus(inserted);
        return vectors.isEmpty() ? changes : changes.plus(files.adoptIndex(base.bucket(), DeletionVectorFiles.write(table, base.bucket(), vectors)));
    }

    /**
     * The new file starts at the old one's sequence number, and so keeps its place in the bucket's order.
     */
    private List<DataFileMeta> rewrite(DataFileMeta file, DeletionVector deleted)
    {
        List<DataField> fields = table.semantics().copiedFields();
        FileRead read = FileRead.wholeFile(file, ImmutableList.<DataField>builder().addAll(fields).add(SystemFields.ROW_POSITION).build(), TupleDomain.all());
        RollingFileWriter writer = files.appendFiles(fields, base.bucket(), file.minSequenceNumber());
        Pages.drain(DataFiles.open(table, base.bucket(), LiveFile.of(file), read, ReadContext.onNode(table.memory(), table.name())), page -> {
            Block rowPositions = page.getBlock(fields.size());
            IntArrayList kept = new IntArrayList(page.getPositionCount());
            for (int position = 0; position < page.getPositionCount(); position++) {
                if (!deleted.isDeleted(BigintType.BIGINT.getLong(rowPositions, position))) {
                    kept.add(position);
                }
            }
            writer.write(Pages.select(Pages.firstChannels(page, fields.size()), kept));
        });
        return writer.finish();
    }
}

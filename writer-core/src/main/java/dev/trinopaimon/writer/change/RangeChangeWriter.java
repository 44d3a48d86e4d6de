package dev.trinopaimon.writer.change;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.RowSpan;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.index.DeletionVector;
import dev.trinopaimon.format.index.DeletionVectorFiles;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.reader.file.BlobContents;
import dev.trinopaimon.reader.range.RangeReader;
import dev.trinopaimon.reader.range.RowRange;
import dev.trinopaimon.writer.bucket.AppendBucketWriter;
import dev.trinopaimon.writer.bucket.BucketWriter;
import dev.trinopaimon.writer.bucket.WriterFiles;
import dev.trinopaimon.writer.buffer.UpdatedRows;
import dev.trinopaimon.writer.commit.FileChanges;
import dev.trinopaimon.writer.file.RollingFileWriter;
import io.trino.spi.Page;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static com.google.common.base.Verify.verify;

/**
 * Changes the row ranges of one partition. An updated range gets new files with the assigned columns of all its rows. Deleted rows
 * are marked in the deletion vector of the range's anchor. A table without deletion vectors has the range rewritten instead, as
 * one range for each stretch of remaining rows, so that those keep their ids.
 */
final class RangeChangeWriter
        implements BucketWriter
{
    private static final int MAX_STRETCHES = 100;

    private final TableFiles table;
    private final WriterFiles files;
    private final BucketFiles base;
    private final List<DataField> changedFields;
    private final AppendBucketWriter inserts;
    private final UpdatedRows updates;
    // Both by the name of a range's anchor
    private final Set<String> updatedRanges = new HashSet<>();
    private final Map<String, DeletionVector> deletions = new HashMap<>();

    RangeChangeWriter(WriterFiles files, BucketFiles base, List<DataField> changedFields, boolean streaming)
    {
        this.table = files.table();
        this.files = files;
        this.base = base;
        this.changedFields = changedFields;
        this.inserts = new AppendBucketWriter(files, base, streaming);
        this.updates = new UpdatedRows(StorageTypes.of(changedFields), files.spillFile());
    }

    DeletionVector deletionsOf(String anchor)
    {
        return deletions.computeIfAbsent(anchor, _ -> new DeletionVector());
    }

    /**
     * @param rows the changed columns, and then the row id
     */
    void update(String anchor, Page rows)
    {
        updatedRanges.add(anchor);
        updates.append(rows);
    }

    @Override
    public void append(Page changes)
    {
        inserts.append(changes);
    }

    @Override
    public long bufferedBytes()
    {
        return inserts.bufferedBytes() + updates.retainedBytes();
    }

    @Override
    public void releaseBuffer()
    {
        inserts.releaseBuffer();
        updates.spill();
    }

    @Override
    public long pinnedBytes()
    {
        return inserts.pinnedBytes();
    }

    @Override
    public FileChanges finish()
    {
        List<DataFileMeta> added = new ArrayList<>(inserts.finish().added());
        List<DataFileMeta> removed = new ArrayList<>();
        Map<String, DeletionVector> vectors = new LinkedHashMap<>();
        for (RowRange range : RowRange.of(table.name(), base.files())) {
            String anchor = range.anchor().meta().fileName();
            boolean updated = updatedRanges.remove(anchor);
            Optional<DeletionVector> deleted = Optional.ofNullable(deletions.remove(anchor));
            deleted.ifPresent(vector -> range.anchor().deletions().ifPresent(stored -> vector.deleteAll(DeletionVectorFiles.read(table.location(), stored))));
            if (deleted.filter(vector -> vector.cardinality() == range.rowCount() || !table.semantics().hasDeletionVectors()).isPresent()) {
                range.files().forEach(file -> removed.add(file.meta().withoutStats()));
                added.addAll(write(range, table.schema().fields(), remainingStretches(range, deleted.orElseThrow())));
                continue;
            }
            deleted.ifPresent(vector -> vectors.put(anchor, vector));
            if (updated) {
                added.addAll(write(range, changedFields, ImmutableList.of(new RowSpan(0, range.rowCount()))));
            }
        }
        verify(deletions.isEmpty() && updatedRanges.isEmpty(), "Rows were read from files that are not in the snapshot");
        FileChanges changes = FileChanges.replacing(removed, added);
        return vectors.isEmpty() ? changes : changes.plus(files.adoptIndex(base.bucket(), DeletionVectorFiles.write(table, base.bucket(), vectors)));
    }

    private List<RowSpan> remainingStretches(RowRange range, DeletionVector deleted)
    {
        List<RowSpan> stretches = new ArrayList<>();
        long start = 0;
        while (start < range.rowCount()) {
            long next = deleted.nextDeleted(start);
            long end = next < 0 ? range.rowCount() : next;
            if (end > start) {
                stretches.add(new RowSpan(start, end - start));
            }
            if (stretches.size() > MAX_STRETCHES) {
                throw TableErrors.unsupported(table.name(), "delete from", "the rows that remain of file %s would need more than %s files to keep their ids; set the options '%s' and '%s' to true"
                        .formatted(range.anchor().meta().fileName(), MAX_STRETCHES, CoreOptions.DELETION_VECTORS_MODIFIABLE.key(), CoreOptions.DELETION_VECTORS.key()));
            }
            start = end + 1;
        }
        return stretches;
    }

    /**
     * Writes some columns of each stretch of a range to files of their own, with the updates applied.
     */
    private List<DataFileMeta> write(RowRange range, List<DataField> fields, List<RowSpan> stretches)
    {
        ReadContext context = ReadContext.onNode(table.memory(), table.name());
        int[] changedChannels = Pages.channels(fields, changedFields);
        List<DataFileMeta> written = new ArrayList<>();
        for (RowSpan stretch : stretches) {
            long firstRowId = range.firstRowId() + stretch.start();
            RollingFileWriter writer = files.appendFiles(fields, base.bucket(), firstRowId).withoutRolling();
            PageReader stored = RangeReader.open(table, base.bucket(), range.withoutDeletions(), fields, TupleDomain.all(), stretch.start(), stretch.end(), context);
            // The writer counts rows from the first id on
            Pages.drain(BlobContents.forCopy(table, stored, fields, context), page -> writer.write(updates.applyTo(page, changedChannels, writer.nextSequenceNumber())));
            writer.finish().forEach(file -> written.add(file.withFirstRowId(firstRowId)));
        }
        return written;
    }
}

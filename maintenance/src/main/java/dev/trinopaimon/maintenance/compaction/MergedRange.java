package dev.trinopaimon.maintenance.compaction;

import com.google.common.collect.Lists;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.index.DeletionVector;
import dev.trinopaimon.format.index.DeletionVectorFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.reader.range.RangeReader;
import dev.trinopaimon.reader.range.RowRange;

import java.util.List;
import java.util.function.Supplier;

import static com.google.common.base.Verify.verify;
import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Neighboring row ranges that become one ordinary file. It keeps their ids, their deleted rows and the bounds of their sequence
 * numbers. Blob and vector files stay as they are.
 */
record MergedRange(TableFiles table, List<RowRange> ranges)
{
    static MergedRange of(TableFiles table, Rewrite rewrite)
    {
        return new MergedRange(table, RowRange.of(table.name(), rewrite.inputs()));
    }

    /**
     * A vector column stays in the ordinary file if it was written there before it got files of its own.
     */
    List<DataField> fields()
    {
        return table.schema().fields().stream()
                .filter(field -> !table.semantics().hasDedicatedFiles(field) || ranges.stream().anyMatch(range -> range.holderOf(table, field.id()).isPresent()))
                .collect(toImmutableList());
    }

    List<Supplier<PageReader>> readers(BucketId bucket, ReadContext context)
    {
        return Lists.transform(ranges, range -> () -> RangeReader.open(table, bucket, range.withoutDeletions(), fields(), context));
    }

    DataFileMeta place(DataFileMeta written)
    {
        verify(written.rowCount() == ranges.getLast().endRowId() - ranges.getFirst().firstRowId(), "A compacted range has %s rows", written.rowCount());
        List<DataFileMeta> inputs = ranges.stream().flatMap(range -> range.ordinary().stream()).map(LiveFile::meta).toList();
        return written.withFirstRowId(ranges.getFirst().firstRowId()).withSequenceNumbers(
                inputs.stream().mapToLong(DataFileMeta::minSequenceNumber).min().orElseThrow(),
                inputs.stream().mapToLong(DataFileMeta::maxSequenceNumber).max().orElseThrow());
    }

    DeletionVector deletedRows()
    {
        DeletionVector deleted = new DeletionVector();
        for (RowRange range : ranges) {
            range.anchor().deletions().ifPresent(stored -> deleted.deleteAll(DeletionVectorFiles.read(table.location(), stored), range.firstRowId() - ranges.getFirst().firstRowId()));
        }
        return deleted;
    }
}

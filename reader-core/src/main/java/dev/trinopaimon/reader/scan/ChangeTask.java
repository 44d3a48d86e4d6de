package dev.trinopaimon.reader.scan;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.blocks.ProjectedPage;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.SystemFields;
import dev.trinopaimon.reader.file.DataFiles;
import dev.trinopaimon.reader.file.FileRead;
import dev.trinopaimon.reader.merge.KeyRange;
import dev.trinopaimon.reader.merge.Merger;
import dev.trinopaimon.reader.range.RangeReader;
import dev.trinopaimon.reader.range.RowRange;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.TinyintType;

import java.util.List;

import static com.google.common.collect.Iterables.getOnlyElement;

/**
 * The part of an incremental read or an audit log that one thread reads. It gives records with their row kinds.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({@JsonSubTypes.Type(ChangeTask.StoredRecords.class), @JsonSubTypes.Type(ChangeTask.AddedRange.class), @JsonSubTypes.Type(ChangeTask.MergedRecords.class), @JsonSubTypes.Type(ChangeTask.SnapshotDiff.class)})
public sealed interface ChangeTask
{
    List<LiveFile> files();

    long snapshotId();

    /**
     * Pages have the fields, then the row kind.
     */
    PageReader open(TableFiles table, List<DataField> fields, ReadContext context);

    /**
     * The records of one file, as they are stored.
     */
    record StoredRecords(BucketId bucket, LiveFile file, long snapshotId)
            implements ChangeTask
    {
        public StoredRecords
        {
            file = file.withoutStats();
        }

        @Override
        public List<LiveFile> files()
        {
            return ImmutableList.of(file);
        }

        @Override
        public PageReader open(TableFiles table, List<DataField> fields, ReadContext context)
        {
            if (table.semantics().isKeyed()) {
                List<DataField> withKind = ImmutableList.<DataField>builder().addAll(fields).add(SystemFields.VALUE_KIND).build();
                return DataFiles.open(table, bucket, file, FileRead.wholeFile(file.meta(), withKind, TupleDomain.all()), context);
            }
            return asInserts(DataFiles.open(table, bucket, file, FileRead.wholeFile(file.meta(), fields, TupleDomain.all()), context), fields.size());
        }
    }

    /**
     * One merged record for each key of a section, including the keys that are deleted.
     */
    record MergedRecords(BucketId bucket, List<LiveFile> files, long snapshotId)
            implements ChangeTask
    {
        public MergedRecords
        {
            files = LiveFile.withoutStats(files);
        }

        @Override
        public PageReader open(TableFiles table, List<DataField> fields, ReadContext context)
        {
            return new Merger(table, fields).sortedRecords(bucket, files, KeyRange.ALL, false, context)
                    .map(page -> new ProjectedPage(page, fields.size() + 1, channel -> page.getBlock(channel < fields.size() ? channel : page.getChannelCount() - 1)));
        }
    }

    /**
     * The keys of a section whose rows differ between two snapshots.
     */
    record SnapshotDiff(BucketId bucket, List<LiveFile> before, List<LiveFile> after, long snapshotId)
            implements ChangeTask
    {
        public SnapshotDiff
        {
            before = LiveFile.withoutStats(before);
            after = LiveFile.withoutStats(after);
        }

        @Override
        public List<LiveFile> files()
        {
            return ImmutableList.copyOf(Iterables.concat(before, after));
        }

        @Override
        public PageReader open(TableFiles table, List<DataField> fields, ReadContext context)
        {
            return new DiffReader(table, this, fields, context);
        }
    }

    /**
     * The rows of a range of a data-evolution table.
     */
    record AddedRange(BucketId bucket, List<LiveFile> files, long snapshotId)
            implements ChangeTask
    {
        public AddedRange
        {
            files = LiveFile.withoutStats(files);
        }

        @Override
        public PageReader open(TableFiles table, List<DataField> fields, ReadContext context)
        {
            return asInserts(RangeReader.open(table, bucket, getOnlyElement(RowRange.of(table.name(), files)), fields, context), fields.size());
        }
    }

    private static PageReader asInserts(PageReader rows, int fieldCount)
    {
        return rows.map(page -> new ProjectedPage(page, fieldCount + 1, channel -> channel < fieldCount
                ? page.getBlock(channel)
                : RunLengthEncodedBlock.create(TinyintType.TINYINT, (long) RowKind.INSERT, page.getPositionCount())));
    }
}

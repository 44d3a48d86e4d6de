package dev.trinopaimon.reader.scan;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.ReadCounter;
import dev.trinopaimon.format.index.file.FileIndexFilter;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.semantics.TableKind;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.reader.file.FileRead;
import dev.trinopaimon.reader.merge.KeyLimit;
import dev.trinopaimon.reader.merge.KeyRange;
import dev.trinopaimon.reader.merge.Merger;
import dev.trinopaimon.reader.merge.Section;
import dev.trinopaimon.reader.merge.SectionEnds;
import dev.trinopaimon.reader.merge.WaitingRecords;
import dev.trinopaimon.reader.range.RangeReader;
import dev.trinopaimon.reader.range.RowRange;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * The part of a table's rows that one thread reads.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
        @JsonSubTypes.Type(ScanTask.FileScan.class),
        @JsonSubTypes.Type(ScanTask.MergeScan.class),
        @JsonSubTypes.Type(ScanTask.EndScan.class),
        @JsonSubTypes.Type(ScanTask.RangeScan.class),
        @JsonSubTypes.Type(ScanTask.WaitingScan.class),
        @JsonSubTypes.Type(ScanTask.FolderScan.class),
})
public sealed interface ScanTask
{
    BucketId bucket();

    List<LiveFile> files();

    /**
     * About how many bytes of its files the task reads.
     */
    long length();

    PageReader open(TableFiles table, RowRequest request, ReadContext context);

    /**
     * The one file by which the task's rows are known, if there is one.
     */
    default Optional<DataFileMeta> home()
    {
        return files().size() == 1 ? Optional.of(files().getFirst().meta()) : Optional.empty();
    }

    /**
     * A range of bytes of a file whose records need no merge with those of other files.
     */
    record FileScan(BucketId bucket, LiveFile file, long start, long length)
            implements ScanTask
    {
        public FileScan
        {
            file = file.withoutStats();
        }

        @Override
        public List<LiveFile> files()
        {
            return ImmutableList.of(file);
        }

        @Override
        public PageReader open(TableFiles table, RowRequest request, ReadContext context)
        {
            OptionalLong rowCount = RowCounts.ofFile(table.semantics(), file);
            if (request.fields().isEmpty() && rowCount.isPresent()) {
                return PageReader.ofRowCount(start == 0 ? rowCount.orElseThrow() : 0);
            }
            Optional<BitSet> candidates = FileIndexFilter.candidates(table, bucket, file.meta(), request.filter());
            if (candidates.filter(BitSet::isEmpty).isPresent()) {
                context.metrics().add(ReadCounter.FILES_SKIPPED_BY_INDEX, start == 0 ? 1 : 0);
                return PageReader.ofRowCount(0);
            }
            // A user may overwrite a file of a format table, so none is cached
            ReadContext fileContext = table.semantics().kind() == TableKind.SNAPSHOTS ? context : new ReadContext(context.memory(), context.metrics());
            return Merger.unmergedRows(table, bucket, file, new FileRead(request.fields(), request.filter(), start, length, candidates), fileContext);
        }
    }

    /**
     * A range of keys of a section, whose files overlap and must be merged.
     */
    record MergeScan(BucketId bucket, List<LiveFile> files, KeyRange keys, long length)
            implements ScanTask
    {
        public MergeScan
        {
            files = LiveFile.withoutStats(files);
            checkArgument(!files.isEmpty(), "files is empty");
        }

        @Override
        public PageReader open(TableFiles table, RowRequest request, ReadContext context)
        {
            return request.cache().liveRows(table, new Section(bucket, files, keys), request.fields(), request.filter(), request.partial(), context);
        }
    }

    /**
     * The first or last rows of a section, which may be a single file. It may give a few more, and its pages may have further
     * channels.
     */
    record EndScan(BucketId bucket, List<LiveFile> files, KeyLimit limit)
            implements ScanTask
    {
        public EndScan
        {
            files = LiveFile.withoutStats(files);
        }

        @Override
        public long length()
        {
            return 0;
        }

        @Override
        public PageReader open(TableFiles table, RowRequest request, ReadContext context)
        {
            return new SectionEnds(table, request.fields(), bucket, files, context).read(limit);
        }
    }

    /**
     * The rows of a range of a data-evolution table at the positions from {@code start} up to {@code end}.
     */
    record RangeScan(BucketId bucket, RowRange range, long start, long end, long length)
            implements ScanTask
    {
        public RangeScan
        {
            range = new RowRange(range.firstRowId(), range.rowCount(), LiveFile.withoutStats(range.ordinary()), LiveFile.withoutStats(range.dedicated()));
        }

        @Override
        public List<LiveFile> files()
        {
            return range.files();
        }

        @Override
        public Optional<DataFileMeta> home()
        {
            return Optional.of(range.anchor().meta());
        }

        @Override
        public PageReader open(TableFiles table, RowRequest request, ReadContext context)
        {
            OptionalLong rowCount = RowCounts.ofFile(table.semantics(), range.anchor());
            if (request.fields().isEmpty() && rowCount.isPresent()) {
                return PageReader.ofRowCount(start == 0 ? rowCount.orElseThrow() : 0);
            }
            return RangeReader.open(table, bucket, range, request.fields(), request.filter(), start, end, context);
        }
    }

    /**
     * A bucket together with its share of the records that wait in its partition's postpone bucket.
     */
    record WaitingScan(BucketFiles placed, List<LiveFile> waiting, long length)
            implements ScanTask
    {
        public WaitingScan
        {
            placed = new BucketFiles(placed.bucket(), placed.totalBuckets(), LiveFile.withoutStats(placed.files()));
            waiting = LiveFile.withoutStats(waiting);
        }

        @Override
        public BucketId bucket()
        {
            return placed.bucket();
        }

        @Override
        public List<LiveFile> files()
        {
            return ImmutableList.copyOf(Iterables.concat(placed.files(), waiting));
        }

        @Override
        public Optional<DataFileMeta> home()
        {
            return Optional.empty();
        }

        @Override
        public PageReader open(TableFiles table, RowRequest request, ReadContext context)
        {
            return WaitingRecords.liveRows(table, placed, waiting, request.fields(), request.filter(), context);
        }
    }

    /**
     * The rows of an object table.
     */
    record FolderScan(BucketId bucket)
            implements ScanTask
    {
        @Override
        public List<LiveFile> files()
        {
            return ImmutableList.of();
        }

        @Override
        public long length()
        {
            return 0;
        }

        @Override
        public PageReader open(TableFiles table, RowRequest request, ReadContext context)
        {
            return UserFiles.objects(table.location(), request.fields());
        }
    }
}

package dev.trinopaimon.reader.scan;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.ReadCounter;
import dev.trinopaimon.format.index.file.FileIndexFilter;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.reader.file.FileRead;
import dev.trinopaimon.reader.merge.KeyLimit;
import dev.trinopaimon.reader.merge.KeyRange;
import dev.trinopaimon.reader.merge.Merger;
import dev.trinopaimon.reader.merge.Section;
import dev.trinopaimon.reader.merge.SectionEnds;

import java.util.List;
import java.util.OptionalLong;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * The part of a table's rows that one thread reads.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({@JsonSubTypes.Type(ScanTask.FileScan.class), @JsonSubTypes.Type(ScanTask.MergeScan.class), @JsonSubTypes.Type(ScanTask.EndScan.class)})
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
            if (!FileIndexFilter.mayMatch(table, bucket, file.meta(), request.filter())) {
                context.metrics().add(ReadCounter.FILES_SKIPPED_BY_INDEX, start == 0 ? 1 : 0);
                return PageReader.ofRowCount(0);
            }
            return Merger.unmergedRows(table, bucket, file, new FileRead(request.fields(), request.filter(), start, length), context);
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
}

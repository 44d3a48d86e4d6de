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
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.reader.file.FileRead;
import dev.trinopaimon.reader.merge.KeyRange;
import dev.trinopaimon.reader.merge.Merger;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * The part of a table's rows that one thread reads.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({@JsonSubTypes.Type(ScanTask.FileScan.class), @JsonSubTypes.Type(ScanTask.MergeScan.class)})
public sealed interface ScanTask
{
    BucketId bucket();

    List<LiveFile> files();

    /**
     * About how many bytes of its files the task reads.
     */
    long length();

    /**
     * @param fields one per channel
     * @param filter a hint by field id: rows that fail it may be returned
     */
    PageReader open(TableFiles table, List<DataField> fields, TupleDomain<Integer> filter, ReadContext context);

    /**
     * A range of bytes of a file whose records need no merge with those of other files.
     */
    record FileScan(BucketId bucket, LiveFile file, long start, long length)
            implements ScanTask
    {
        private static final int COUNTED_PAGE_ROWS = 1 << 16;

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
        public PageReader open(TableFiles table, List<DataField> fields, TupleDomain<Integer> filter, ReadContext context)
        {
            OptionalLong rowCount = RowCounts.ofFile(table.semantics(), file);
            if (fields.isEmpty() && rowCount.isPresent()) {
                return count(start == 0 ? rowCount.orElseThrow() : 0);
            }
            if (!FileIndexFilter.mayMatch(table, bucket, file.meta(), filter)) {
                context.metrics().add(ReadCounter.FILES_SKIPPED_BY_INDEX, start == 0 ? 1 : 0);
                return count(0);
            }
            return Merger.unmergedRows(table, bucket, file, new FileRead(fields, filter, start, length), context);
        }

        private static PageReader count(long rows)
        {
            return new PageReader()
            {
                private long remaining = rows;

                @Override
                public Optional<SourcePage> nextPage()
                {
                    int size = (int) Math.min(remaining, COUNTED_PAGE_ROWS);
                    remaining -= size;
                    return size > 0 ? Optional.of(SourcePage.create(size)) : Optional.empty();
                }

                @Override
                public void close() {}
            };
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
        public PageReader open(TableFiles table, List<DataField> fields, TupleDomain<Integer> filter, ReadContext context)
        {
            return new Merger(table, fields).liveRows(bucket, files, keys, filter, context);
        }
    }
}

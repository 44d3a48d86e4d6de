package dev.trinopaimon.reader.scan;

import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.ReadCounter;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.index.file.FileIndexFilter;
import dev.trinopaimon.format.manifest.BucketId;
import dev.trinopaimon.format.manifest.LiveFile;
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
import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Work for one thread: a range of bytes of a file that needs no merge, or a range of keys of files that do.
 */
public record ScanTask(BucketId bucket, List<LiveFile> files, KeyRange keys, long start, long length)
{
    private static final int COUNTED_PAGE_ROWS = 1 << 16;

    public ScanTask
    {
        files = files.stream().map(file -> new LiveFile(file.meta().withoutStats(), file.deletions())).collect(toImmutableList());
        checkArgument(!files.isEmpty(), "files is empty");
    }

    /**
     * @param fields one per channel
     * @param filter a hint by field id: rows that fail it may be returned
     */
    public PageReader open(Table table, List<DataField> fields, TupleDomain<Integer> filter, ReadContext context)
    {
        if (needsMerger()) {
            return new Merger(table, fields).liveRows(bucket, files, keys, filter, context);
        }
        LiveFile file = files.getFirst();
        OptionalLong rowCount = exactRowCount(table, file);
        if (fields.isEmpty() && rowCount.isPresent()) {
            return count(start == 0 ? rowCount.orElseThrow() : 0);
        }
        if (!FileIndexFilter.mayMatch(table, bucket, file.meta(), filter)) {
            context.metrics().add(ReadCounter.FILES_SKIPPED_BY_INDEX, start == 0 ? 1 : 0);
            return count(0);
        }
        return Merger.unmergedRows(table, bucket, file, new FileRead(fields, filter, start, length), context);
    }

    boolean needsMerger()
    {
        return files.size() > 1 || !keys.equals(KeyRange.ALL);
    }

    /**
     * The live rows of a file that needs no merge, if its metadata tells.
     */
    static OptionalLong exactRowCount(Table table, LiveFile file)
    {
        OptionalLong deleted = file.deletions().map(deletions -> deletions.vector().cardinality()).orElse(OptionalLong.of(0));
        if (deleted.isEmpty() || (table.schema().hasPrimaryKey() && file.meta().mayHaveRetractions())) {
            return OptionalLong.empty();
        }
        return OptionalLong.of(file.meta().rowCount() - deleted.orElseThrow());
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

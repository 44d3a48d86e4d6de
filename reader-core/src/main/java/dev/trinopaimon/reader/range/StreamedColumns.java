package dev.trinopaimon.reader.range;

import com.google.common.collect.Range;
import com.google.common.collect.RangeMap;
import com.google.common.collect.TreeRangeMap;
import dev.trinopaimon.files.blocks.LazyPage;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.reader.file.DataFiles;
import dev.trinopaimon.reader.file.FileRead;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

import static io.trino.spi.type.BigintType.BIGINT;

/**
 * Columns whose reader gives every row of the range in order. Pages that no position falls into are never decoded.
 */
final class StreamedColumns
        implements JoinedColumns
{
    private final PageReader reader;

    private SourcePage page = SourcePage.create(0);
    private long start;

    private StreamedColumns(Iterator<Supplier<PageReader>> readers)
    {
        this.reader = PageReader.concat(readers);
    }

    /**
     * Reads each row from the newest file that covers it, and as null where none does.
     *
     * @param files newest first
     */
    static StreamedColumns of(TableFiles table, BucketId bucket, RowRange range, List<LiveFile> files, List<DataField> fields, ReadContext context)
    {
        RangeMap<Long, Optional<LiveFile>> stretches = TreeRangeMap.create();
        stretches.put(Range.closedOpen(range.firstRowId(), range.endRowId()), Optional.empty());
        for (LiveFile file : files.reversed()) {
            long first = file.meta().firstRowId().orElseThrow();
            stretches.put(Range.closedOpen(first, first + file.meta().rowCount()), Optional.of(file));
        }
        List<Supplier<PageReader>> readers = new ArrayList<>();
        stretches.asMapOfRanges().forEach((ids, file) -> readers.add(() -> file
                .map(found -> open(table, bucket, found.meta(), ids, fields, context))
                .orElseGet(() -> nulls(fields, ids.upperEndpoint() - ids.lowerEndpoint()))));
        return new StreamedColumns(readers.iterator());
    }

    @Override
    public long seek(long position)
    {
        while (position >= start + page.getPositionCount()) {
            start += page.getPositionCount();
            page = reader.nextPage().orElseThrow();
        }
        return start + page.getPositionCount();
    }

    @Override
    public Block block(int column, Block positions)
    {
        int count = positions.getPositionCount();
        int first = (int) (BIGINT.getLong(positions, 0) - start);
        if (BIGINT.getLong(positions, count - 1) - start == first + count - 1) {
            return page.getBlock(column).getRegion(first, count);
        }
        int[] offsets = new int[count];
        Arrays.setAll(offsets, index -> (int) (BIGINT.getLong(positions, index) - start));
        SourcePage selection = new LazyPage(page.getPositionCount(), 1, _ -> page.getBlock(column));
        selection.selectPositions(offsets, 0, count);
        return selection.getBlock(0);
    }

    @Override
    public void close()
    {
        reader.close();
    }

    private static PageReader open(TableFiles table, BucketId bucket, DataFileMeta file, Range<Long> ids, List<DataField> fields, ReadContext context)
    {
        long first = file.firstRowId().orElseThrow();
        FileRead read = FileRead.wholeFile(file, fields, TupleDomain.all()).between(ids.lowerEndpoint() - first, ids.upperEndpoint() - first, file.rowCount());
        return DataFiles.open(table, bucket, LiveFile.of(file), read, context);
    }

    private static PageReader nulls(List<DataField> fields, long rows)
    {
        return PageReader.ofRowCount(rows).map(page -> new LazyPage(page.getPositionCount(), fields.size(), channel -> RunLengthEncodedBlock.create(fields.get(channel).storageType(), null, page.getPositionCount())));
    }
}

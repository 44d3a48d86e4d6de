package dev.trinopaimon.writer.buffer;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.blocks.RowBuffer;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.reader.engine.RecordPage;
import dev.trinopaimon.reader.merge.KeyRange;
import dev.trinopaimon.reader.merge.Merger;
import dev.trinopaimon.reader.merge.SortedRecordsOutput;
import dev.trinopaimon.reader.merge.SortedRun;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.type.TinyintType;
import io.trino.spi.type.Type;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.LongStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

/**
 * An external sort of one bucket's records, which merges those with equal keys as early as the engine allows.
 */
public final class SortingBuffer
{
    /**
     * Each run in a merge holds a page in memory.
     */
    private static final int MAX_MERGED_RUNS = 32;

    /**
     * What sorting adds to a row: its sequence number, the prefix of its key, and its position twice.
     */
    private static final int SORT_BYTES_PER_ROW = 2 * Long.BYTES + 2 * Integer.BYTES;

    private final Merger merger;
    private final SpillFile spillFile;
    private final Consumer<Page> batchListener;
    private final RowBuffer rows;
    private final Optional<UnmergedRuns> unmerged;
    private final List<SpillFile.Run> runs = new ArrayList<>();
    private long nextSequenceNumber;
    private long rowCount;

    /**
     * @param batchListener sees every record once, numbered and not yet merged, in large record pages
     */
    public SortingBuffer(Merger merger, SpillFile spillFile, long firstSequenceNumber, Consumer<Page> batchListener)
    {
        this.merger = requireNonNull(merger, "merger is null");
        this.spillFile = requireNonNull(spillFile, "spillFile is null");
        this.batchListener = requireNonNull(batchListener, "batchListener is null");
        this.rows = new RowBuffer(ImmutableList.<Type>builder().addAll(StorageTypes.of(merger.layout().fields())).add(TinyintType.TINYINT).build());
        this.unmerged = UnmergedRuns.areNeeded(merger.layout().table().semantics()) ? Optional.of(new UnmergedRuns(merger)) : Optional.empty();
        this.nextSequenceNumber = firstSequenceNumber;
    }

    /**
     * @param changes the merger's fields and then the row kind
     */
    public void append(Page changes)
    {
        rows.append(changes);
        rowCount += changes.getPositionCount();
    }

    public long retainedBytes()
    {
        return rows.retainedBytes() + rowCount * SORT_BYTES_PER_ROW;
    }

    public void spill()
    {
        if (!rows.isEmpty()) {
            runs.add(spillFile.write(sortBatch()));
        }
    }

    /**
     * Returns record pages in key order with one record per key, and empties the buffer.
     */
    public PageReader take()
    {
        return take(ReadContext.onNode(merger.layout().table().memory(), merger.layout().table().name()));
    }

    /**
     * @param context accounts for the pages that merging the spilled runs holds
     */
    public PageReader take(ReadContext context)
    {
        if (runs.isEmpty() && !rows.isEmpty()) {
            return merger.sortAndMerge(takeBatch());
        }
        // Only neighbors are merged, since an engine may depend on the order of a key's records
        for (int first = 0; runs.size() > MAX_MERGED_RUNS; first = first + 2 < runs.size() ? first + 1 : 0) {
            List<SpillFile.Run> group = runs.subList(first, Math.min(runs.size(), first + Math.min(MAX_MERGED_RUNS, runs.size() - MAX_MERGED_RUNS + 1)));
            SpillFile.Run merged = spillFile.write(merge(Lists.transform(group, spillFile::read), context));
            group.clear();
            runs.add(first, merged);
        }
        List<PageReader> readers = new ArrayList<>(Lists.transform(runs, spillFile::read));
        runs.clear();
        if (!rows.isEmpty()) {
            readers.add(sortBatch());
        }
        PageReader all = merge(readers, context);
        return unmerged.map(sorted -> sorted.merge(all)).orElse(all);
    }

    private PageReader sortBatch()
    {
        Page records = takeBatch();
        return unmerged.map(sorted -> sorted.sort(records)).orElseGet(() -> merger.sortAndMerge(records));
    }

    private Page takeBatch()
    {
        Page changes = rows.take();
        rowCount = 0;
        int count = changes.getPositionCount();
        int kindChannel = changes.getChannelCount() - 1;
        Block sequenceNumbers = Blocks.ofLongs(LongStream.range(nextSequenceNumber, nextSequenceNumber + count).toArray());
        nextSequenceNumber += count;

        Page records = Pages.firstChannels(changes, kindChannel).appendColumn(sequenceNumbers).appendColumn(changes.getBlock(kindChannel));
        batchListener.accept(records);
        return records;
    }

    private PageReader merge(List<PageReader> readers, ReadContext context)
    {
        if (unmerged.isPresent()) {
            return unmerged.orElseThrow().interleave(ImmutableList.copyOf(readers));
        }
        List<BufferedRun> sortedRuns = readers.stream().map(BufferedRun::new).collect(toImmutableList());
        return merger.merge(sortedRuns, KeyRange.ALL, new SortedRecordsOutput(merger.layout(), false), context);
    }

    private record BufferedRun(PageReader pages)
            implements SortedRun
    {
        @Override
        public Optional<RecordPage> nextPage()
        {
            return Pages.next(pages).map(page -> new RecordPage(SourcePage.create(page), RecordPage.Origin.BUFFER));
        }

        @Override
        public void close()
        {
            pages.close();
        }
    }
}

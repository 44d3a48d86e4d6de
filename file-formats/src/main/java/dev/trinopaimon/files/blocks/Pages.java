package dev.trinopaimon.files.blocks;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.trinopaimon.format.type.DataField;
import io.trino.spi.Page;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.type.TinyintType;
import it.unimi.dsi.fastutil.ints.IntArrayList;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.stream.IntStream;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * Small operations on pages and their readers.
 */
public final class Pages
{
    private static final long PAGE_BYTES = 1 << 20;
    private static final int PAGE_ROWS = 8192;

    private Pages() {}

    /**
     * Cuts a page of any size into ordinary ones.
     */
    public static PageReader split(Page page)
    {
        int pageRows = Math.clamp(PAGE_BYTES * page.getPositionCount() / Math.max(1, page.getSizeInBytes()), 1, PAGE_ROWS);
        return new PageReader()
        {
            private int offset;

            @Override
            public Optional<SourcePage> nextPage()
            {
                int length = Math.min(pageRows, page.getPositionCount() - offset);
                offset += length;
                return length == 0 ? Optional.empty() : Optional.of(SourcePage.create(page.getRegion(offset - length, length)));
            }

            @Override
            public void close() {}
        };
    }

    /**
     * Passes on every page that has rows, and closes the reader.
     */
    public static void drain(PageReader reader, Consumer<Page> consumer)
    {
        try (reader) {
            for (Optional<Page> page = next(reader); page.isPresent(); page = next(reader)) {
                consumer.accept(page.orElseThrow());
            }
        }
    }

    /**
     * Loads the next page that has rows.
     */
    public static Optional<Page> next(PageReader reader)
    {
        while (true) {
            // The engine cancels a task by interrupting its threads
            if (Thread.currentThread().isInterrupted()) {
                throw new CancellationException("The write was interrupted");
            }
            Optional<SourcePage> page = reader.nextPage();
            if (page.isEmpty() || page.orElseThrow().getPositionCount() > 0) {
                return page.map(SourcePage::getPage);
            }
        }
    }

    /**
     * @param positions ascending and distinct
     */
    public static Page select(Page page, IntArrayList positions)
    {
        return positions.size() == page.getPositionCount() ? page : page.getPositions(positions.elements(), 0, positions.size());
    }

    /**
     * Where each wanted field is in a page of the given fields.
     */
    public static int[] channels(List<DataField> fields, List<DataField> wanted)
    {
        List<Integer> ids = Lists.transform(fields, DataField::id);
        int[] channels = wanted.stream().mapToInt(field -> ids.indexOf(field.id())).toArray();
        checkArgument(!Ints.contains(channels, -1), "%s lacks some of %s", fields, wanted);
        return channels;
    }

    public static Page firstChannels(Page page, int count)
    {
        return page.getColumns(IntStream.range(0, count).toArray());
    }

    /**
     * Adds a last channel that gives every row the same {@code RowKind}.
     */
    public static Page withKind(Page rows, byte kind)
    {
        return rows.appendColumn(RunLengthEncodedBlock.create(TinyintType.TINYINT, (long) kind, rows.getPositionCount()));
    }

    /**
     * Reads the last channel.
     */
    public static byte kind(Page records, int position)
    {
        return TinyintType.TINYINT.getByte(records.getBlock(records.getChannelCount() - 1), position);
    }
}

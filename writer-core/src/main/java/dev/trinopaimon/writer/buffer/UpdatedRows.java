package dev.trinopaimon.writer.buffer;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.blocks.RowBuffer;
import io.trino.spi.Page;
import io.trino.spi.PageBuilder;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;
import it.unimi.dsi.fastutil.ints.IntArrays;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.IntStream;

import static io.trino.spi.type.BigintType.BIGINT;
import static java.util.Comparator.comparingLong;

/**
 * New values for rows, which arrive in any order and are handed out in the order of their row ids.
 */
public final class UpdatedRows
{
    private final List<Type> types;
    private final SpillFile spillFile;
    private final RowBuffer buffer;
    private final List<SpillFile.Run> spilled = new ArrayList<>();
    private final Queue<Cursor> cursors = new PriorityQueue<>(comparingLong(Cursor::rowId));

    public UpdatedRows(List<Type> types, SpillFile spillFile)
    {
        this.types = ImmutableList.copyOf(types);
        this.spillFile = spillFile;
        this.buffer = new RowBuffer(ImmutableList.<Type>builder().addAll(types).add(BIGINT).build());
    }

    /**
     * @param rows the new values, and then the row id
     */
    public void append(Page rows)
    {
        buffer.append(rows);
    }

    public long retainedBytes()
    {
        return buffer.retainedBytes();
    }

    public void spill()
    {
        if (!buffer.isEmpty()) {
            spilled.add(spillFile.write(takeSorted()));
        }
    }

    /**
     * Puts the new values into stored rows. It must be given all rows that have new values, in the order of their ids.
     *
     * @param
     *         channels of the stored page, one for each of the new values
     */
    public Page applyTo(Page stored, int[] channels, long firstRowId)
    {
        spilled.forEach(run -> enqueue(new Cursor(spillFile.read(run))));
        spilled.clear();
        if (!buffer.isEmpty()) {
            enqueue(new Cursor(takeSorted()));
        }
        if (cursors.isEmpty() || cursors.element().rowId() >= firstRowId + stored.getPositionCount()) {
            return stored;
        }
        PageBuilder changed = new PageBuilder(types);
        for (int position = 0; position < stored.getPositionCount(); position++) {
            Optional<Cursor> update = cursors.isEmpty() || cursors.element().rowId() != firstRowId + position ? Optional.empty() : Optional.of(cursors.remove());
            changed.declarePosition();
            for (int column = 0; column < channels.length; column++) {
                Block source = update.isPresent() ? update.orElseThrow().page.getBlock(column) : stored.getBlock(channels[column]);
                changed.getBlockBuilder(column).appendBlockRange(source, update.isPresent() ? update.orElseThrow().position : position, 1);
            }
            update.ifPresent(this::enqueue);
        }
        Block[] blocks = IntStream.range(0, stored.getChannelCount()).mapToObj(stored::getBlock).toArray(Block[]::new);
        IntStream.range(0, channels.length).forEach(column -> blocks[channels[column]] = changed.getBlockBuilder(column).build());
        return new Page(blocks);
    }

    private void enqueue(Cursor cursor)
    {
        if (cursor.advance()) {
            cursors.add(cursor);
        }
    }

    private PageReader takeSorted()
    {
        Page rows = buffer.take();
        Block ids = rows.getBlock(types.size());
        int[] order = IntStream.range(0, rows.getPositionCount()).toArray();
        IntArrays.quickSort(order, (left, right) -> Long.compare(BIGINT.getLong(ids, left), BIGINT.getLong(ids, right)));
        return Pages.split(rows.getPositions(order, 0, order.length));
    }

    private static final class Cursor
    {
        private final PageReader run;
        private Page page = new Page(0);
        private int position = -1;

        Cursor(PageReader run)
        {
            this.run = run;
        }

        boolean advance()
        {
            if (++position == page.getPositionCount()) {
                page = Pages.next(run).orElseGet(() -> new Page(0));
                position = 0;
            }
            return position < page.getPositionCount();
        }

        long rowId()
        {
            return BIGINT.getLong(page.getBlock(page.getChannelCount() - 1), position);
        }
    }
}

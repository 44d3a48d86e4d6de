package dev.trinopaimon.files.blocks;

import com.google.common.collect.ImmutableList;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Type;

import java.util.ArrayList;
import java.util.List;

/**
 * Collects rows in arrival order into one flat page, however thinly they are spread over the input.
 */
public final class RowBuffer
{
    private final List<Type> types;
    private final List<BlockBuilder> columns = new ArrayList<>();
    private long retainedBytes;

    public RowBuffer(List<Type> types)
    {
        this.types = ImmutableList.copyOf(types);
    }

    /**
     * Ignores channels beyond the buffer's own.
     */
    public void append(Page page)
    {
        if (isEmpty()) {
            types.forEach(type -> columns.add(type.createBlockBuilder(null, page.getPositionCount())));
        }
        retainedBytes = 0;
        for (int channel = 0; channel < columns.size(); channel++) {
            columns.get(channel).appendBlockRange(page.getBlock(channel), 0, page.getPositionCount());
            retainedBytes += columns.get(channel).getRetainedSizeInBytes();
        }
    }

    public boolean isEmpty()
    {
        return columns.isEmpty();
    }

    public long retainedBytes()
    {
        return retainedBytes;
    }

    /**
     * Hands the rows over and forgets them. The buffer must not be empty.
     */
    public Page take()
    {
        Page page = new Page(columns.stream().map(BlockBuilder::buildValueBlock).toArray(Block[]::new));
        columns.clear();
        retainedBytes = 0;
        return page;
    }
}

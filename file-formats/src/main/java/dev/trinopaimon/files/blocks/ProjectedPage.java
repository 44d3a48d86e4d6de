package dev.trinopaimon.files.blocks;

import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;

import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.function.ObjLongConsumer;

/**
 * Columns computed from another page. Selections go to that page, so they narrow a column once, before it is computed.
 */
public final class ProjectedPage
        implements SourcePage
{
    private final SourcePage source;
    private final IntFunction<Block> columns;
    private final Block[] computed;

    public ProjectedPage(SourcePage source, int channelCount, IntFunction<Block> columns)
    {
        this.source = source;
        this.columns = columns;
        this.computed = new Block[channelCount];
    }

    @Override
    public int getPositionCount()
    {
        return source.getPositionCount();
    }

    @Override
    public long getSizeInBytes()
    {
        return source.getSizeInBytes();
    }

    @Override
    public long getRetainedSizeInBytes()
    {
        return source.getRetainedSizeInBytes();
    }

    @Override
    public void retainedBytesForEachPart(ObjLongConsumer<Object> consumer)
    {
        source.retainedBytesForEachPart(consumer);
    }

    @Override
    public int getChannelCount()
    {
        return computed.length;
    }

    @Override
    public Block getBlock(int channel)
    {
        if (computed[channel] == null) {
            computed[channel] = columns.apply(channel);
        }
        return computed[channel];
    }

    @Override
    public Page getPage()
    {
        Block[] blocks = new Block[computed.length];
        Arrays.setAll(blocks, this::getBlock);
        return new Page(getPositionCount(), blocks);
    }

    @Override
    public void selectPositions(int[] positions, int offset, int size)
    {
        source.selectPositions(positions, offset, size);
        Arrays.fill(computed, null);
    }
}

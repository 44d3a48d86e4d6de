package dev.trinopaimon.files.blocks;

import io.airlift.slice.SizeOf;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.ShortArrayBlock;
import io.trino.spi.connector.SourcePage;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.ObjLongConsumer;

import static io.airlift.slice.SizeOf.instanceSize;
import static io.airlift.slice.SizeOf.sizeOf;
import static java.util.Objects.requireNonNull;

/**
 * A page whose columns come from a function on first use.
 */
public final class LazyPage
        implements SourcePage
{
    private static final long INSTANCE_SIZE = instanceSize(LazyPage.class);

    private final IntFunction<Block> loader;
    // As loaded, so that a selection costs nothing for a column that is not asked for again
    private final Block[] loaded;
    private final Block[] blocks;
    private int positionCount;
    private Optional<int[]> selection = Optional.empty();

    /**
     * @param loader gives a channel with all of the page's original positions
     */
    public LazyPage(int positionCount, int channelCount, IntFunction<Block> loader)
    {
        this.positionCount = positionCount;
        this.loaded = new Block[channelCount];
        this.blocks = new Block[channelCount];
        this.loader = requireNonNull(loader, "loader is null");
    }

    @Override
    public int getPositionCount()
    {
        return positionCount;
    }

    @Override
    public int getChannelCount()
    {
        return blocks.length;
    }

    @Override
    public Block getBlock(int channel)
    {
        if (blocks[channel] == null) {
            if (loaded[channel] == null) {
                loaded[channel] = loader.apply(channel);
            }
            blocks[channel] = selection.isPresent() ? select(loaded[channel], selection.orElseThrow()) : loaded[channel];
        }
        return blocks[channel];
    }

    @Override
    public Page getPage()
    {
        Block[] columns = new Block[blocks.length];
        Arrays.setAll(columns, this::getBlock);
        return new Page(positionCount, columns);
    }

    @Override
    public void selectPositions(int[] positions, int offset, int size)
    {
        int[] selected = Arrays.copyOfRange(positions, offset, offset + size);
        selection.ifPresent(previous -> Arrays.setAll(selected, index -> previous[selected[index]]));
        selection = Optional.of(selected);
        positionCount = size;
        Arrays.fill(blocks, null);
    }

    @Override
    public long getSizeInBytes()
    {
        long size = 0;
        for (Block block : loaded) {
            size += block == null ? 0 : block.getSizeInBytes();
        }
        return size;
    }

    @Override
    public long getRetainedSizeInBytes()
    {
        long size = INSTANCE_SIZE + selection.map(SizeOf::sizeOf).orElse(0L);
        for (Block block : loaded) {
            size += block == null ? 0 : block.getRetainedSizeInBytes();
        }
        return size;
    }

    @Override
    public void retainedBytesForEachPart(ObjLongConsumer<Object> consumer)
    {
        consumer.accept(this, INSTANCE_SIZE);
        selection.ifPresent(positions -> consumer.accept(positions, sizeOf(positions)));
        for (Block block : loaded) {
            if (block != null) {
                block.retainedBytesForEachPart(consumer);
            }
        }
    }

    /**
     * Narrow values are copied, because the engine is fastest on flat blocks. The rest is only pointed at.
     */
    private static Block select(Block block, int[] positions)
    {
        int size = positions.length;
        if (block instanceof LongArrayBlock || block instanceof IntArrayBlock || block instanceof ShortArrayBlock || block instanceof ByteArrayBlock) {
            return block.copyPositions(positions, 0, size);
        }
        if (block instanceof DictionaryBlock dictionary) {
            // Its own getPositions would count the distinct entries
            int[] ids = new int[size];
            int[] sourceIds = dictionary.getRawIds();
            int offset = dictionary.getRawIdsOffset();
            for (int index = 0; index < size; index++) {
                ids[index] = sourceIds[offset + positions[index]];
            }
            return DictionaryBlock.createProjectedDictionaryBlock(size, dictionary.getDictionary(), ids, dictionary.getDictionarySourceId());
        }
        return block.getPositions(positions, 0, size);
    }
}

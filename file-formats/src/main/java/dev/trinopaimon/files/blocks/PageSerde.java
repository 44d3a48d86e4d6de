package dev.trinopaimon.files.blocks;

import com.google.common.collect.ImmutableList;
import io.airlift.slice.SliceInput;
import io.airlift.slice.SliceOutput;
import io.trino.spi.Page;
import io.trino.spi.block.ArrayBlockEncoding;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockEncoding;
import io.trino.spi.block.BlockEncodingSerde;
import io.trino.spi.block.ByteArrayBlockEncoding;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.DictionaryBlockEncoding;
import io.trino.spi.block.Fixed12BlockEncoding;
import io.trino.spi.block.Int128ArrayBlockEncoding;
import io.trino.spi.block.IntArrayBlockEncoding;
import io.trino.spi.block.LongArrayBlockEncoding;
import io.trino.spi.block.MapBlockEncoding;
import io.trino.spi.block.RowBlockEncoding;
import io.trino.spi.block.RunLengthBlockEncoding;
import io.trino.spi.block.ShortArrayBlockEncoding;
import io.trino.spi.block.VariableWidthBlockEncoding;
import io.trino.spi.block.VariantBlockEncoding;
import io.trino.spi.type.Type;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Trino's block encodings, for bytes that the same object reads back. So types are written as mere numbers.
 */
public final class PageSerde
        implements BlockEncodingSerde
{
    private static final List<BlockEncoding> ENCODINGS = ImmutableList.of(
            new LongArrayBlockEncoding(false, false),
            new IntArrayBlockEncoding(false, false),
            new ShortArrayBlockEncoding(false, false),
            new ByteArrayBlockEncoding(false, false),
            new VariableWidthBlockEncoding(),
            new Int128ArrayBlockEncoding(),
            new Fixed12BlockEncoding(),
            new ArrayBlockEncoding(),
            new MapBlockEncoding(),
            new RowBlockEncoding(),
            new VariantBlockEncoding(),
            new RunLengthBlockEncoding(),
            new DictionaryBlockEncoding());
    private static final List<Class<?>> BLOCK_CLASSES = ENCODINGS.stream().map(BlockEncoding::getBlockClass).collect(toImmutableList());

    private final List<Type> types = new ArrayList<>();

    public void writePage(SliceOutput output, Page page)
    {
        output.writeInt(page.getChannelCount());
        for (int channel = 0; channel < page.getChannelCount(); channel++) {
            writeBlock(output, page.getBlock(channel));
        }
    }

    public Page readPage(SliceInput input)
    {
        Block[] blocks = new Block[input.readInt()];
        Arrays.setAll(blocks, _ -> readBlock(input));
        return new Page(blocks);
    }

    @Override
    public void writeBlock(SliceOutput output, Block block)
    {
        // A dictionary may hold far more than its block uses
        Block compact = block instanceof DictionaryBlock ? Blocks.flatten(block) : block;
        int encoding = BLOCK_CLASSES.indexOf(compact.getClass());
        output.writeByte(encoding);
        ENCODINGS.get(encoding).writeBlock(this, output, compact);
    }

    @Override
    public Block readBlock(SliceInput input)
    {
        return ENCODINGS.get(input.readByte()).readBlock(this, input);
    }

    @Override
    public void writeType(SliceOutput output, Type type)
    {
        if (!types.contains(type)) {
            types.add(type);
        }
        output.writeInt(types.indexOf(type));
    }

    @Override
    public Type readType(SliceInput input)
    {
        return types.get(input.readInt());
    }
}

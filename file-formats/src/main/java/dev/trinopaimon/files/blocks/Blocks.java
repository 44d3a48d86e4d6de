package dev.trinopaimon.files.blocks;

import io.airlift.slice.Slice;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.Bitmap;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.MapBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.type.Type;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

import static io.trino.spi.type.TypeUtils.writeNativeValue;

/**
 * Operations on blocks that need their raw arrays or null masks. Trino changes those between releases, so only this package touches them.
 */
public final class Blocks
{
    private Blocks() {}

    /**
     * Resolves dictionaries and repetition, so that positions address values directly.
     */
    public static ValueBlock flatten(Block block)
    {
        return switch (block) {
            case ValueBlock values -> values;
            case DictionaryBlock dictionary -> dictionary.getDictionary().copyPositions(dictionary.getRawIds(), dictionary.getRawIdsOffset(), block.getPositionCount());
            case RunLengthEncodedBlock repeated -> repeated.getValue().copyPositions(new int[block.getPositionCount()], 0, block.getPositionCount());
        };
    }

    /**
     * Lists the positions whose mark is 0 rather than 1, and returns their count. Marks are scattered, so it does not branch on them.
     */
    public static int unmarkedPositions(byte[] marks, int start, int end, int[] positions)
    {
        int count = 0;
        for (int position = start; position < end; position++) {
            positions[count] = position;
            count += 1 - marks[position];
        }
        return count;
    }

    /**
     * Sets the bit at each of the values of a block of bigints. Values that follow each other are set together.
     */
    public static void setBits(Block values, BitSet bits)
    {
        LongArrayBlock longs = (LongArrayBlock) flatten(values);
        int index = 0;
        while (index < longs.getPositionCount()) {
            int start = (int) longs.getLong(index);
            int end = start + 1;
            for (index++; index < longs.getPositionCount() && longs.getLong(index) == end; index++) {
                end++;
            }
            bits.set(start, end);
        }
    }

    /**
     * The bitmap of non-null positions that block constructors take.
     */
    static Optional<long[]> validity(Block block)
    {
        if (!block.mayHaveNull()) {
            return Optional.empty();
        }
        long[] words = new long[Bitmap.wordsForBits(block.getPositionCount())];
        for (int position = 0; position < block.getPositionCount(); position++) {
            if (!block.isNull(position)) {
                Bitmap.set(words, 0, position);
            }
        }
        return Optional.of(words);
    }

    public static ValueBlock ofLongs(long[] values)
    {
        return new LongArrayBlock(values.length, Optional.empty(), values);
    }

    /**
     * A block of the values, which is null wherever {@code nulls} is.
     */
    public static ValueBlock ofLongs(long[] values, Block nulls)
    {
        return new LongArrayBlock(values.length, validity(nulls), values);
    }

    public static ValueBlock ofBytes(byte[] values)
    {
        return new ByteArrayBlock(values.length, Optional.empty(), values);
    }

    /**
     * @param values in the type's native form; an empty one is null
     */
    public static Block ofNativeValues(Type type, List<? extends Optional<?>> values)
    {
        BlockBuilder block = type.createBlockBuilder(null, values.size());
        values.forEach(value -> writeNativeValue(type, block, value.orElse(null)));
        return block.build();
    }

    /**
     * The elements of all arrays of a block, and perhaps more. {@link #elementPositions} points into it.
     */
    public static Block allElements(ArrayBlock arrays)
    {
        return arrays.getRawElementBlock();
    }

    public static Block allKeys(MapBlock maps)
    {
        return maps.getRawKeyBlock();
    }

    public static Block allValues(MapBlock maps)
    {
        return maps.getRawValueBlock();
    }

    public static IntStream elementPositions(ArrayBlock arrays, int position)
    {
        return between(arrays.getRawOffsets(), arrays.getOffsetBase() + position);
    }

    public static IntStream entryPositions(MapBlock maps, int position)
    {
        return between(maps.getRawOffsets(), maps.getOffsetBase() + position);
    }

    /**
     * Copies strings end to end, each after its length as a little-endian int.
     */
    public static void copyWithLengths(VariableWidthBlock values, int[] positions, Slice target)
    {
        int[] offsets = values.getRawOffsets();
        int base = values.getRawArrayBase();
        byte[] source = values.getRawSlice().byteArray();
        int sourceOffset = values.getRawSlice().byteArrayOffset();
        int offset = 0;
        for (int position : positions) {
            int start = offsets[base + position];
            int length = offsets[base + position + 1] - start;
            target.setInt(offset, length);
            System.arraycopy(source, sourceOffset + start, target.byteArray(), target.byteArrayOffset() + offset + Integer.BYTES, length);
            offset += Integer.BYTES + length;
        }
    }

    private static IntStream between(int[] offsets, int index)
    {
        return IntStream.range(offsets[index], offsets[index + 1]);
    }
}

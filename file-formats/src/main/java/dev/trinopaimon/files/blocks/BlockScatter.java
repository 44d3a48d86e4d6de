package dev.trinopaimon.files.blocks;

import io.airlift.slice.Slice;
import io.trino.spi.block.Bitmap;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Optional;

import static io.airlift.slice.Slices.wrappedBuffer;

/**
 * Builds a block from values of several others, copying each value of the common types just once.
 */
public final class BlockScatter
{
    private BlockScatter() {}

    /**
     * The value at {@code positions[i]} goes to {@code rows[i]}, for the first {@code count} of them.
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Part(ValueBlock values, int[] positions, int[] rows, int count)
    {
        public static Part of(Block block, int[] positions, int[] rows, int count)
        {
            return switch (block) {
                case ValueBlock values -> new Part(values, positions, rows, count);
                case RunLengthEncodedBlock repeated -> new Part(repeated.getValue(), new int[count], rows, count);
                case DictionaryBlock dictionary -> {
                    int[] ids = new int[count];
                    for (int index = 0; index < count; index++) {
                        ids[index] = dictionary.getId(positions[index]);
                    }
                    yield new Part(dictionary.getDictionary(), ids, rows, count);
                }
            };
        }
    }

    /**
     * @param parts together fill each of the rows once, each in ascending order
     */
    public static ValueBlock combine(Type type, List<Part> parts, int size)
    {
        if (parts.size() == 1) {
            return parts.getFirst().values().copyPositions(parts.getFirst().positions(), 0, size);
        }
        if (type.getValueBlockType() == LongArrayBlock.class) {
            return combineLongs(parts, size);
        }
        if (type.getValueBlockType() == VariableWidthBlock.class) {
            return combineBytes(parts, size);
        }
        BlockBuilder byPart = type.createBlockBuilder(null, size);
        int[] order = new int[size];
        for (Part part : parts) {
            int start = byPart.getPositionCount();
            for (int index = 0; index < part.count(); index++) {
                order[part.rows()[index]] = start + index;
            }
            byPart.appendPositions(part.values(), part.positions(), 0, part.count());
        }
        return byPart.buildValueBlock().copyPositions(order, 0, size);
    }

    private static ValueBlock combineLongs(List<Part> parts, int size)
    {
        long[] target = new long[size];
        for (Part part : parts) {
            LongArrayBlock block = (LongArrayBlock) part.values();
            long[] values = block.getRawValues();
            int offset = block.getRawValuesOffset();
            for (int index = 0; index < part.count(); index++) {
                target[part.rows()[index]] = values[offset + part.positions()[index]];
            }
        }
        return new LongArrayBlock(size, validity(parts, size), target);
    }

    private static ValueBlock combineBytes(List<Part> parts, int size)
    {
        int[] offsets = new int[size + 1];
        for (Part part : parts) {
            VariableWidthBlock block = (VariableWidthBlock) part.values();
            for (int index = 0; index < part.count(); index++) {
                offsets[part.rows()[index] + 1] = block.getSliceLength(part.positions()[index]);
            }
        }
        for (int row = 0; row < size; row++) {
            offsets[row + 1] = Math.addExact(offsets[row + 1], offsets[row]);
        }
        byte[] target = new byte[offsets[size]];
        for (Part part : parts) {
            VariableWidthBlock block = (VariableWidthBlock) part.values();
            Slice bytes = block.getRawSlice();
            for (int index = 0; index < part.count(); index++) {
                int row = part.rows()[index];
                bytes.getBytes(block.getRawSliceOffset(part.positions()[index]), target, offsets[row], offsets[row + 1] - offsets[row]);
            }
        }
        return new VariableWidthBlock(size, wrappedBuffer(target), offsets, validity(parts, size));
    }

    /**
     * A block of the values, which is null in the rows where the parts are.
     */
    public static ValueBlock ofInts(int[] values, List<Part> parts)
    {
        return new IntArrayBlock(values.length, validity(parts, values.length), values);
    }

    private static Optional<long[]> validity(List<Part> parts, int size)
    {
        long[] words = new long[Bitmap.wordsForBits(size)];
        Bitmap.setBits(words, 0, 0, size);
        boolean hasNull = false;
        for (Part part : parts) {
            if (part.values().mayHaveNull()) {
                for (int index = 0; index < part.count(); index++) {
                    if (part.values().isNull(part.positions()[index])) {
                        Bitmap.clear(words, 0, part.rows()[index]);
                        hasNull = true;
                    }
                }
            }
        }
        // A Parquet dictionary has a null whether or not a row refers to it
        return hasNull ? Optional.of(words) : Optional.empty();
    }
}

package dev.trinopaimon.files.blocks;

import io.airlift.slice.Slice;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;

/**
 * Where the least and the greatest of some values lie, in the order of {@link ValueOrder}.
 */
public record Extremes(int minPosition, int maxPosition)
{
    /**
     * @param positions of values that are not null; the first {@code count} of them are searched
     */
    public static Extremes find(Type type, ValueBlock values, int[] positions, int count)
    {
        return switch (values) {
            case LongArrayBlock longs -> findLongs(longs, type instanceof DoubleType, positions, count);
            case IntArrayBlock integers when !(type instanceof RealType) -> findIntegers(integers, positions, count);
            case VariableWidthBlock strings -> findStrings(strings, positions, count);
            default -> findAny(ValueOrder.of(type), values, positions, count);
        };
    }

    private static Extremes findLongs(LongArrayBlock values, boolean floatingPoint, int[] positions, int count)
    {
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        int minPosition = positions[0];
        int maxPosition = positions[0];
        for (int index = 0; index < count; index++) {
            long value = values.getLong(positions[index]);
            if (floatingPoint) {
                value = Double.doubleToLongBits(Double.longBitsToDouble(value));
                value ^= (value >> 63) >>> 1;
            }
            if (value < min) {
                min = value;
                minPosition = positions[index];
            }
            if (value > max) {
                max = value;
                maxPosition = positions[index];
            }
        }
        return new Extremes(minPosition, maxPosition);
    }

    private static Extremes findIntegers(IntArrayBlock values, int[] positions, int count)
    {
        // With the value above its position, one comparison finds both
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int index = 0; index < count; index++) {
            long packed = ((long) values.getInt(positions[index]) << Integer.SIZE) | positions[index];
            min = Math.min(min, packed);
            max = Math.max(max, packed);
        }
        return new Extremes((int) min, (int) max);
    }

    private static Extremes findStrings(VariableWidthBlock values, int[] positions, int count)
    {
        // The first eight bytes settle most comparisons
        Slice bytes = values.getRawSlice();
        int min = positions[0];
        int max = positions[0];
        long minPrefix = prefix(values, bytes, min);
        long maxPrefix = minPrefix;
        for (int index = 1; index < count; index++) {
            int position = positions[index];
            long prefix = prefix(values, bytes, position);
            if (prefix > maxPrefix || (prefix == maxPrefix && compareAfterPrefix(values, position, max) > 0)) {
                max = position;
                maxPrefix = prefix;
            }
            else if (prefix < minPrefix || (prefix == minPrefix && compareAfterPrefix(values, position, min) < 0)) {
                min = position;
                minPrefix = prefix;
            }
        }
        return new Extremes(min, max);
    }

    private static long prefix(VariableWidthBlock values, Slice bytes, int position)
    {
        int offset = values.getRawSliceOffset(position);
        int length = values.getSliceLength(position);
        long word = 0;
        if (offset + Long.BYTES <= bytes.length()) {
            word = bytes.getLong(offset) & (length >= Long.BYTES ? -1 : (1L << (length * Byte.SIZE)) - 1);
        }
        else {
            for (int index = 0; index < length; index++) {
                word |= (long) bytes.getUnsignedByte(offset + index) << (index * Byte.SIZE);
            }
        }
        return Long.reverseBytes(word) ^ Long.MIN_VALUE;
    }

    private static int compareAfterPrefix(VariableWidthBlock values, int left, int right)
    {
        int leftLength = values.getSliceLength(left);
        int rightLength = values.getSliceLength(right);
        if (leftLength <= Long.BYTES || rightLength <= Long.BYTES) {
            return leftLength - rightLength;
        }
        Slice bytes = values.getRawSlice();
        return bytes.compareTo(values.getRawSliceOffset(left) + Long.BYTES, leftLength - Long.BYTES, bytes, values.getRawSliceOffset(right) + Long.BYTES, rightLength - Long.BYTES);
    }

    private static Extremes findAny(ValueOrder order, ValueBlock values, int[] positions, int count)
    {
        int min = positions[0];
        int max = positions[0];
        for (int index = 1; index < count; index++) {
            int position = positions[index];
            if (order.compare(values, position, values, max) > 0) {
                max = position;
            }
            else if (order.compare(values, position, values, min) < 0) {
                min = position;
            }
        }
        return new Extremes(min, max);
    }
}

package dev.trinopaimon.files.blocks;

import io.airlift.slice.Slice;
import io.trino.spi.block.Block;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.Fixed12Block;
import io.trino.spi.block.Int128ArrayBlock;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.ShortArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;

import java.util.function.IntToLongFunction;

/**
 * Reduces values to their most significant 64 bits, left-aligned, so that signed comparison of the longs agrees with the order of the values.
 */
public final class LeadingBits
{
    private LeadingBits() {}

    /**
     * @param skippedBytes at the start of each string
     */
    public static void fill(Type type, ValueBlock block, int skippedBytes, long[] bits)
    {
        int count = block.getPositionCount();
        switch (block) {
            case LongArrayBlock longs when !(type instanceof DoubleType) -> System.arraycopy(longs.getRawValues(), longs.getRawValuesOffset(), bits, 0, count);
            case IntArrayBlock ints when !(type instanceof RealType) -> {
                for (int position = 0; position < count; position++) {
                    bits[position] = (long) ints.getInt(position) << Integer.SIZE;
                }
            }
            case VariableWidthBlock bytes -> {
                for (int position = 0; position < count; position++) {
                    bits[position] = leadingBytes(bytes.getRawSlice(), bytes.getRawSliceOffset(position) + skippedBytes, bytes.getSliceLength(position) - skippedBytes) ^ Long.MIN_VALUE;
                }
            }
            default -> {
                IntToLongFunction bitsAt = rareLeadingBits(block);
                for (int position = 0; position < count; position++) {
                    bits[position] = bitsAt.applyAsLong(position);
                }
            }
        }
    }

    private static IntToLongFunction rareLeadingBits(ValueBlock block)
    {
        return switch (block) {
            case IntArrayBlock floats -> position -> floatingPointBits((long) Float.floatToIntBits(Float.intBitsToFloat(floats.getInt(position))) << Integer.SIZE) & 0xFFFF_FFFF_0000_0000L;
            case LongArrayBlock doubles -> position -> floatingPointBits(Double.doubleToLongBits(Double.longBitsToDouble(doubles.getLong(position))));
            case ShortArrayBlock shorts -> position -> (long) shorts.getShort(position) << (Long.SIZE - Short.SIZE);
            case ByteArrayBlock bytes -> position -> (long) bytes.getByte(position) << (Long.SIZE - Byte.SIZE);
            case Fixed12Block timestamps -> timestamps::getFixed12First;
            case Int128ArrayBlock decimals -> position -> saturate(decimals.getInt128High(position), decimals.getInt128Low(position));
            default -> throw new IllegalArgumentException("Not a block of keys: " + block);
        };
    }

    private static long leadingBytes(Slice bytes, int offset, int length)
    {
        if (length > 0 && offset + Long.BYTES <= bytes.length()) {
            return Long.reverseBytes(bytes.getLong(offset)) & (-1L << (Byte.SIZE * Math.max(0, Long.BYTES - length)));
        }
        long bits = 0;
        for (int index = 0; index < length; index++) {
            bits |= (long) bytes.getUnsignedByte(offset + index) << (Long.SIZE - Byte.SIZE * (index + 1));
        }
        return bits;
    }

    private static long floatingPointBits(long bits)
    {
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }

    /**
     * Most wide decimals are small, so their high word tells nothing.
     */
    private static long saturate(long high, long low)
    {
        if (high == low >> (Long.SIZE - 1)) {
            return low;
        }
        return high < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    public static int sharedBytes(Slice left, Slice right)
    {
        int mismatch = left.toByteBuffer().mismatch(right.toByteBuffer());
        return mismatch < 0 ? left.length() : mismatch;
    }

    /**
     * The number of leading bytes that all strings of a block share; 0 for other types.
     */
    public static int sharedBytes(Block column)
    {
        if (!(column.getUnderlyingValueBlock() instanceof VariableWidthBlock values) || values.getPositionCount() == 0 || values.hasNull()) {
            return 0;
        }
        Slice bytes = values.getRawSlice();
        int first = values.getRawSliceOffset(0);
        int shared = values.getSliceLength(0);
        for (int position = 1; position < values.getPositionCount() && shared > 0; position++) {
            shared = Math.min(shared, values.getSliceLength(position));
            int offset = values.getRawSliceOffset(position);
            if (!bytes.equals(first, shared, bytes, offset, shared)) {
                shared = sharedBytes(bytes.slice(first, shared), bytes.slice(offset, shared));
            }
        }
        return shared;
    }
}

package dev.trinopaimon.reader.merge;

import dev.trinopaimon.format.row.ValueOrder;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.reader.Blocks;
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
import io.trino.spi.type.BigintType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.FixedWidthType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;

/**
 * Orders keys through 64-bit prefixes: a smaller prefix means a smaller key, so most comparisons are one instruction.
 * Leading columns are packed while they fit. If all fit, equal prefixes mean equal keys; otherwise ties go to the columns.
 */
public final class KeyOrder
{
    private final Type[] types;
    private final ValueOrder[] orders;
    private final int[] channels;
    private final boolean nullable;
    private final int sharedBytes;
    private final int packedColumns;
    // The leading columns that equal prefixes prove equal
    private final int decidedColumns;

    /**
     * @param sharedBytes how many leading bytes all values of the first column share, if it is a string; prefixes skip them
     */
    public KeyOrder(List<DataField> keys, int[] channels, int sharedBytes)
    {
        this.types = StorageTypes.of(keys).toArray(Type[]::new);
        this.orders = Stream.of(types).map(ValueOrder::of).toArray(ValueOrder[]::new);
        this.channels = channels.clone();
        this.nullable = keys.stream().anyMatch(key -> key.type().nullable());
        this.sharedBytes = sharedBytes;

        int columns = 0;
        int bits = 0;
        boolean whole = true;
        while (columns < types.length && bits < Long.SIZE && whole) {
            bits += width(types[columns]);
            // A null packs like the smallest value, so no later column may follow it
            whole = bits <= Long.SIZE && !nullable;
            columns++;
        }
        this.packedColumns = columns;
        this.decidedColumns = whole ? columns : columns - 1;
    }

    boolean exact()
    {
        return decidedColumns == types.length;
    }

    ValueBlock[] keyBlocks(IntFunction<Block> page)
    {
        ValueBlock[] blocks = new ValueBlock[channels.length];
        Arrays.setAll(blocks, column -> Blocks.flatten(page.apply(channels[column])));
        return blocks;
    }

    int compare(ValueBlock[] left, int leftPosition, ValueBlock[] right, int rightPosition)
    {
        return compareFrom(0, left, leftPosition, right, rightPosition);
    }

    /**
     * Compares keys with equal prefixes.
     */
    int breakTie(ValueBlock[] left, int leftPosition, ValueBlock[] right, int rightPosition)
    {
        return compareFrom(decidedColumns, left, leftPosition, right, rightPosition);
    }

    private int compareFrom(int firstColumn, ValueBlock[] left, int leftPosition, ValueBlock[] right, int rightPosition)
    {
        for (int column = firstColumn; column < orders.length; column++) {
            int order = nullable
                    ? orders[column].compareNullsFirst(left[column], leftPosition, right[column], rightPosition)
                    : orders[column].compare(left[column], leftPosition, right[column], rightPosition);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    /**
     * Fills the start of {@code prefixes} with one signed prefix per position.
     */
    void prefixes(ValueBlock[] keys, long[] prefixes)
    {
        int count = keys[0].getPositionCount();
        leadingBits(types[0], keys[0], sharedBytes, prefixes);
        if (nullable) {
            for (int position = 0; position < count; position++) {
                prefixes[position] = keys[0].isNull(position) ? Long.MIN_VALUE : prefixes[position];
            }
        }
        int usedBits = width(types[0]);
        for (int column = 1; column < packedColumns; column++) {
            long[] bits = new long[count];
            leadingBits(types[column], keys[column], 0, bits);
            if (types[column] instanceof BigintType) {
                // Its leading bits are mostly zero. Small numbers are packed whole, and large ones tie.
                for (int position = 0; position < count; position++) {
                    bits[position] = Math.max(Long.MIN_VALUE >> usedBits, Math.min(Long.MAX_VALUE >> usedBits, bits[position])) << usedBits;
                }
            }
            for (int position = 0; position < count; position++) {
                prefixes[position] |= (bits[position] ^ Long.MIN_VALUE) >>> usedBits;
            }
            usedBits += width(types[column]);
        }
    }

    /**
     * Gives each value's most significant bits, left-aligned, in signed order.
     */
    private static void leadingBits(Type type, ValueBlock block, int skippedBytes, long[] bits)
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

    private static int width(Type type)
    {
        return type instanceof FixedWidthType fixed ? fixed.getFixedSize() * Byte.SIZE : Long.SIZE + 1;
    }

    static int sharedBytes(Slice left, Slice right)
    {
        int mismatch = left.toByteBuffer().mismatch(right.toByteBuffer());
        return mismatch < 0 ? left.length() : mismatch;
    }
}

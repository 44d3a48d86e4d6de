package dev.trinopaimon.reader.merge;

import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.files.blocks.LeadingBits;
import dev.trinopaimon.files.blocks.ValueOrder;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import io.trino.spi.block.Block;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.FixedWidthType;
import io.trino.spi.type.Type;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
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

    /**
     * The place where two keys, and so all keys between them, begin to differ.
     */
    record Difference(int column, int sharedBytes) {}

    boolean nullable()
    {
        return nullable;
    }

    /**
     * The keys must differ.
     */
    Difference difference(ValueBlock[] keys, int first, int last)
    {
        int column = 0;
        while (orders[column].compare(keys[column], first, keys[column], last) == 0) {
            column++;
        }
        return new Difference(column, keys[column] instanceof VariableWidthBlock text ? LeadingBits.sharedBytes(text.getSlice(first), text.getSlice(last)) : 0);
    }

    /**
     * Gives some positions the prefixes that begin at a difference. They order only the keys that agree up to it.
     */
    void prefixesFrom(Difference difference, ValueBlock[] keys, int from, int to, long[] prefixes)
    {
        LeadingBits.fill(types[difference.column()], keys[difference.column()].getRegion(from, to - from), difference.sharedBytes(), prefixes);
        System.arraycopy(prefixes, 0, prefixes, from, to - from);
    }

    /**
     * Whether each key is greater than the one before it.
     */
    boolean isAscending(ValueBlock[] keys, long[] prefixes)
    {
        int count = keys[0].getPositionCount();
        for (int position = 1; position < count; position++) {
            if (prefixes[position - 1] >= prefixes[position] && (prefixes[position - 1] > prefixes[position] || breakTie(keys, position - 1, keys, position) >= 0)) {
                return false;
            }
        }
        return true;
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
        LeadingBits.fill(types[0], keys[0], sharedBytes, prefixes);
        if (nullable) {
            for (int position = 0; position < count; position++) {
                prefixes[position] = keys[0].isNull(position) ? Long.MIN_VALUE : prefixes[position];
            }
        }
        int usedBits = width(types[0]);
        for (int column = 1; column < packedColumns; column++) {
            long[] bits = new long[count];
            LeadingBits.fill(types[column], keys[column], 0, bits);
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

    private static int width(Type type)
    {
        return type instanceof FixedWidthType fixed ? fixed.getFixedSize() * Byte.SIZE : Long.SIZE + 1;
    }
}

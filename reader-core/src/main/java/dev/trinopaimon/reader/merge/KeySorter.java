package dev.trinopaimon.reader.merge;

import dev.trinopaimon.files.blocks.LeadingBits;
import dev.trinopaimon.files.blocks.ValueOrder;
import dev.trinopaimon.format.type.DataField;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.ValueBlock;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntComparator;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;

/**
 * Sorts the positions of a page by key.
 */
public final class KeySorter
{
    private static final int MIN_SORTED_AGAIN = 48;
    private static final int MAX_DEPTH = 8;

    private KeySorter() {}

    /**
     * @param sameKey has the indexes into {@code positions} whose key equals the one before
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Sorted(int[] positions, BitSet sameKey) {}

    /**
     * Packs the leading bits of each key with its position into one long, so that a primitive sort does nearly all the work. Many
     * rows that tie on those bits, such as those of one tenant, are sorted again in the same way, past what they have in common. A
     * few are compared by their columns.
     *
     * @param tieBreaker orders the positions of equal keys
     */
    public static Sorted sort(List<DataField> keyFields, int[] keyChannels, Page page, IntComparator tieBreaker)
    {
        return sort(keyFields, page.getColumns(keyChannels), tieBreaker, 0);
    }

    private static Sorted sort(List<DataField> keyFields, Page page, IntComparator tieBreaker, int depth)
    {
        int count = page.getPositionCount();
        int first = 0;
        while (first < keyFields.size() - 1 && isConstant(keyFields.get(first), page.getBlock(first))) {
            first++;
        }
        List<DataField> fields = keyFields.subList(first, keyFields.size());
        int[] channels = IntStream.range(first, keyFields.size()).toArray();
        KeyOrder order = new KeyOrder(fields, channels, LeadingBits.sharedBytes(page.getBlock(first)));
        ValueBlock[] keys = order.keyBlocks(page::getBlock);
        long[] packed = new long[count];
        order.prefixes(keys, packed);

        int positionBits = Integer.SIZE - Integer.numberOfLeadingZeros(count);
        LongSummaryStatistics span = Arrays.stream(packed).summaryStatistics();
        int droppedBits = Math.max(0, positionBits + 1 - Long.numberOfLeadingZeros(span.getMax() - span.getMin()));
        for (int position = 0; position < count; position++) {
            packed[position] = ((packed[position] - span.getMin()) >>> droppedBits << positionBits) | position;
        }
        Arrays.sort(packed);

        int[] positions = new int[count];
        Arrays.setAll(positions, index -> (int) (packed[index] & ((1L << positionBits) - 1)));
        boolean decided = order.exact() && droppedBits == 0;
        IntComparator byKey = decided ? (_, _) -> 0 : (left, right) -> order.compare(keys, left, keys, right);
        IntComparator byKeyAndTie = byKey.thenComparing(tieBreaker);
        BitSet sameKey = new BitSet();
        int start = 0;
        while (start < count) {
            int end = start + 1;
            while (end < count && packed[end] >> positionBits == packed[start] >> positionBits) {
                end++;
            }
            if (!decided && end - start >= MIN_SORTED_AGAIN && end - start < count && depth < MAX_DEPTH) {
                int[] tied = Arrays.copyOfRange(positions, start, end);
                Sorted sorted = sort(fields, new Page(keys).copyPositions(tied, 0, tied.length), (left, right) -> tieBreaker.compare(tied[left], tied[right]), depth + 1);
                for (int index = 0; index < tied.length; index++) {
                    positions[start + index] = tied[sorted.positions()[index]];
                    sameKey.set(start + index, sorted.sameKey().get(index));
                }
            }
            else if (end - start > 1) {
                IntArrays.quickSort(positions, start, end, byKeyAndTie);
                for (int index = start + 1; index < end; index++) {
                    sameKey.set(index, byKey.compare(positions[index - 1], positions[index]) == 0);
                }
            }
            start = end;
        }
        return new Sorted(positions, sameKey);
    }

    private static boolean isConstant(DataField field, Block values)
    {
        ValueOrder order = ValueOrder.of(field.storageType());
        for (int position = 1; position < values.getPositionCount(); position++) {
            if (order.compareNullsFirst(values, 0, values, position) != 0) {
                return false;
            }
        }
        return true;
    }
}

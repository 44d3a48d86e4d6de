package dev.trinopaimon.reader.merge;

import dev.trinopaimon.files.blocks.LeadingBits;
import dev.trinopaimon.format.type.DataField;
import io.trino.spi.Page;
import io.trino.spi.block.ValueBlock;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntComparator;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.LongSummaryStatistics;

/**
 * Sorts the positions of a page by key.
 */
public final class KeySorter
{
    private KeySorter() {}

    /**
     * @param sameKey has the indexes into {@code positions} whose key equals the one before
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Sorted(int[] positions, BitSet sameKey) {}

    /**
     * Packs the leading bits of each key with its position into one long, so that a primitive sort does nearly all the
     * work. Only rows that tie on those bits are compared by their columns.
     *
     * @param tieBreaker orders the positions of equal keys
     */
    public static Sorted sort(List<DataField> keyFields, int[] keyChannels, Page page, IntComparator tieBreaker)
    {
        int count = page.getPositionCount();
        KeyOrder order = new KeyOrder(keyFields, keyChannels, LeadingBits.sharedBytes(page.getBlock(keyChannels[0])));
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
        IntComparator byKey = order.exact() && droppedBits == 0 ? (_, _) -> 0 : (left, right) -> order.compare(keys, left, keys, right);
        IntComparator byKeyAndTie = byKey.thenComparing(tieBreaker);
        BitSet sameKey = new BitSet();
        int start = 0;
        while (start < count) {
            int end = start + 1;
            while (end < count && packed[end] >> positionBits == packed[start] >> positionBits) {
                end++;
            }
            if (end - start > 1) {
                IntArrays.quickSort(positions, start, end, byKeyAndTie);
                for (int index = start + 1; index < end; index++) {
                    sameKey.set(index, byKey.compare(positions[index - 1], positions[index]) == 0);
                }
            }
            start = end;
        }
        return new Sorted(positions, sameKey);
    }
}

package dev.trinopaimon.maintenance.cluster;

import dev.trinopaimon.files.blocks.ValueOrder;
import io.trino.spi.Page;
import io.trino.spi.type.Type;
import it.unimi.dsi.fastutil.ints.IntArrays;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Maps rows to where they stand among a sample. A curve through ranks gives each column the same weight, whatever its
 * type, range and skew.
 */
final class Ranks
{
    private final ValueOrder[] orders;
    private final Page sorted;
    // The middle of the equal rows, since a frequent value at their start could fall just short of a cell boundary
    private final int[] ranks;

    Ranks(List<Type> types, Page sample)
    {
        this.orders = types.stream().map(ValueOrder::of).toArray(ValueOrder[]::new);
        int[] positions = IntStream.range(0, sample.getPositionCount()).toArray();
        IntArrays.quickSort(positions, (left, right) -> compare(sample, left, sample, right));
        this.sorted = sample.copyPositions(positions, 0, positions.length);
        this.ranks = new int[positions.length];
        int start = 0;
        for (int end = 1; end <= ranks.length; end++) {
            if (end == ranks.length || compare(sorted, start, sorted, end) != 0) {
                Arrays.fill(ranks, start, end, (start + end) / 2);
                start = end;
            }
        }
    }

    /**
     * Returns a number from 0 to the size of the sample, which is never smaller for a greater row.
     */
    int rank(Page rows, int position)
    {
        int low = 0;
        int high = ranks.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            int order = compare(sorted, middle, rows, position);
            if (order == 0) {
                return ranks[middle];
            }
            if (order < 0) {
                low = middle + 1;
            }
            else {
                high = middle;
            }
        }
        return low;
    }

    private int compare(Page left, int leftPosition, Page right, int rightPosition)
    {
        for (int channel = 0; channel < orders.length; channel++) {
            int order = orders[channel].compareNullsFirst(left.getBlock(channel), leftPosition, right.getBlock(channel), rightPosition);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }
}

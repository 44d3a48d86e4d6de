package dev.trinopaimon.benchmark.kernel;

import io.trino.spi.block.Block;

import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;

import static io.trino.spi.type.BigintType.BIGINT;

/**
 * The baseline: the textbook merge, a record at a time through a binary heap.
 */
final class BinaryHeapMerge
{
    private BinaryHeapMerge() {}

    /**
     * Sums the value of each key's newest record.
     */
    static long sumNewest(KeyType keyType, List<List<RunPage>> runs)
    {
        PriorityQueue<Cursor> heap = new PriorityQueue<>((left, right) -> {
            int order = keyType.compare(left.page.keys(), left.position, right.page.keys(), right.position);
            return order != 0 ? order : Integer.compare(right.page.run(), left.page.run());
        });
        runs.stream().filter(run -> !run.isEmpty()).map(Cursor::new).forEach(heap::add);

        long sum = 0;
        Block[] previousKeys = null;
        int previousPosition = 0;
        while (!heap.isEmpty()) {
            Cursor cursor = heap.poll();
            if (previousKeys == null || keyType.compare(previousKeys, previousPosition, cursor.page.keys(), cursor.position) != 0) {
                sum += BIGINT.getLong(cursor.page.values(), cursor.position);
                previousKeys = cursor.page.keys();
                previousPosition = cursor.position;
            }
            if (cursor.advance()) {
                heap.add(cursor);
            }
        }
        return sum;
    }

    private static final class Cursor
    {
        private final Iterator<RunPage> pages;
        private RunPage page;
        private int position;

        Cursor(List<RunPage> run)
        {
            pages = run.iterator();
            page = pages.next();
        }

        boolean advance()
        {
            position++;
            if (position == page.size() && pages.hasNext()) {
                page = pages.next();
                position = 0;
            }
            return position < page.size();
        }
    }
}

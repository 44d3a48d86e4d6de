package dev.trinopaimon.reader.file;

import com.google.common.primitives.Ints;
import dev.trinopaimon.format.index.DeletionVector;
import dev.trinopaimon.reader.Blocks;
import io.trino.spi.connector.SourcePage;
import org.roaringbitmap.PeekableIntIterator;

import java.util.List;

/**
 * Applies a deletion vector to the batches of a file, which come in ascending order.
 */
final class LiveRows
{
    private final PeekableIntIterator deleted;

    LiveRows(DeletionVector vector)
    {
        this.deleted = vector.positions();
    }

    /**
     * Narrows a page to its live rows.
     */
    void select(SourcePage page, List<RowSpan> rows)
    {
        byte[] marks = new byte[page.getPositionCount()];
        int spanStart = 0;
        for (RowSpan span : rows) {
            deleted.advanceIfNeeded(Ints.saturatedCast(span.start()));
            while (deleted.hasNext() && deleted.peekNext() >= span.start() && deleted.peekNext() < span.end()) {
                marks[spanStart + (int) (deleted.next() - span.start())] = 1;
            }
            spanStart += (int) span.count();
        }
        int[] live = new int[marks.length];
        int liveCount = Blocks.unmarkedPositions(marks, 0, marks.length, live);
        if (liveCount < live.length) {
            page.selectPositions(live, 0, liveCount);
        }
    }
}

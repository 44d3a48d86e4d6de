package dev.trinopaimon.reader.file;

import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.files.io.RowSpan;
import dev.trinopaimon.format.index.DeletionVector;
import io.trino.spi.connector.SourcePage;

import java.util.List;

/**
 * Applies a deletion vector to the batches of a file.
 */
final class LiveRows
{
    private final DeletionVector vector;

    LiveRows(DeletionVector vector)
    {
        this.vector = vector;
    }

    /**
     * Narrows a page to its live rows.
     */
    void select(SourcePage page, List<RowSpan> rows)
    {
        byte[] marks = new byte[page.getPositionCount()];
        int spanStart = 0;
        for (RowSpan span : rows) {
            vector.mark(span.start(), (int) span.count(), marks, spanStart);
            spanStart += (int) span.count();
        }
        int[] live = new int[marks.length];
        int liveCount = Blocks.unmarkedPositions(marks, 0, marks.length, live);
        if (liveCount < live.length) {
            page.selectPositions(live, 0, liveCount);
        }
    }
}

package dev.trinopaimon.reader.file;

import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.files.io.RowSpan;
import dev.trinopaimon.format.index.DeletionVector;
import io.trino.spi.connector.SourcePage;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;

import static java.lang.Math.toIntExact;

/**
 * Narrows the batches of a file to the rows that its deletion vector leaves, and that the read has chosen.
 */
record LiveRows(Optional<DeletionVector> deletions, Optional<BitSet> chosen)
{
    /**
     * Whether no row from this position on is chosen.
     */
    boolean endsBefore(long position)
    {
        return chosen.filter(rows -> rows.length() <= position).isPresent();
    }

    boolean skips(List<RowSpan> batch)
    {
        return chosen.filter(rows -> {
            int next = rows.nextSetBit(toIntExact(batch.getFirst().start()));
            return next < 0 || next >= batch.getLast().end();
        }).isPresent();
    }

    /**
     * Returns the number of rows that the deletion vector removed.
     */
    int select(SourcePage page, List<RowSpan> batch)
    {
        if (deletions.isEmpty() && chosen.isEmpty()) {
            return 0;
        }
        int[] positions = new int[page.getPositionCount()];
        int count = chosen.isPresent() ? listChosen(batch, positions) : positions.length;
        int liveCount = deletions.isPresent() ? removeDeleted(batch, positions, count) : count;
        if (liveCount < positions.length) {
            page.selectPositions(positions, 0, liveCount);
        }
        return count - liveCount;
    }

    private int listChosen(List<RowSpan> batch, int[] positions)
    {
        int count = 0;
        int spanStart = 0;
        for (RowSpan span : batch) {
            int base = spanStart;
            for (long word : chosen.orElseThrow().get((int) span.start(), (int) span.end()).toLongArray()) {
                for (long bits = word; bits != 0; bits &= bits - 1) {
                    positions[count++] = base + Long.numberOfTrailingZeros(bits);
                }
                base += Long.SIZE;
            }
            spanStart += (int) span.count();
        }
        return count;
    }

    private int removeDeleted(List<RowSpan> batch, int[] positions, int count)
    {
        byte[] marks = new byte[positions.length];
        int spanStart = 0;
        for (RowSpan span : batch) {
            deletions.orElseThrow().mark(span.start(), (int) span.count(), marks, spanStart);
            spanStart += (int) span.count();
        }
        if (chosen.isEmpty()) {
            return Blocks.unmarkedPositions(marks, 0, marks.length, positions);
        }
        int liveCount = 0;
        for (int index = 0; index < count; index++) {
            positions[liveCount] = positions[index];
            liveCount += 1 - marks[positions[index]];
        }
        return liveCount;
    }
}

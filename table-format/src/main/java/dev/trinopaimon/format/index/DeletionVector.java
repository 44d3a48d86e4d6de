package dev.trinopaimon.format.index;

import org.roaringbitmap.RoaringBitmap;

import static com.google.common.base.Preconditions.checkArgument;
import static java.lang.Math.toIntExact;
import static java.util.Objects.requireNonNull;

/**
 * The deleted rows of one data file, by physical position. Not thread-safe.
 */
public final class DeletionVector
{
    private final RoaringBitmap positions;

    public DeletionVector()
    {
        this(new RoaringBitmap());
    }

    DeletionVector(RoaringBitmap positions)
    {
        this.positions = requireNonNull(positions, "positions is null");
    }

    /**
     * Returns false if the row was deleted already.
     */
    public boolean delete(long position)
    {
        checkArgument(position >= 0 && position <= Integer.MAX_VALUE, "position is out of range: %s", position);
        return positions.checkedAdd((int) position);
    }

    public void deleteAll(DeletionVector other)
    {
        positions.or(other.positions);
    }

    /**
     * Deletes the rows of another file, which are found here from {@code offset} on.
     */
    public void deleteAll(DeletionVector other, long offset)
    {
        positions.or(RoaringBitmap.addOffset(other.positions, offset));
    }

    /**
     * The first row at or after a position that is deleted, or -1.
     */
    public long nextDeleted(long position)
    {
        return positions.nextValue(toIntExact(position));
    }

    public boolean isDeleted(long position)
    {
        return position <= Integer.MAX_VALUE && positions.contains((int) position);
    }

    public boolean intersects(DeletionVector other)
    {
        return RoaringBitmap.intersects(positions, other.positions);
    }

    public boolean isEmpty()
    {
        return positions.isEmpty();
    }

    public long cardinality()
    {
        return positions.getLongCardinality();
    }

    /**
     * Sets the marks of the deleted ones among {@code count} rows to 1. The mark of row {@code start} is at {@code offset}.
     */
    public void mark(long start, int count, byte[] marks, int offset)
    {
        if (start <= Integer.MAX_VALUE) {
            int shift = offset - (int) start;
            positions.forEachInRange((int) start, count, position -> marks[position + shift] = 1);
        }
    }

    public DeletionVector copy()
    {
        return new DeletionVector(positions.clone());
    }

    public long retainedSizeInBytes()
    {
        return positions.getLongSizeInBytes();
    }

    RoaringBitmap bitmap()
    {
        return positions;
    }

    @Override
    public boolean equals(Object other)
    {
        return other instanceof DeletionVector vector && positions.equals(vector.positions);
    }

    @Override
    public int hashCode()
    {
        return Long.hashCode(cardinality());
    }

    @Override
    public String toString()
    {
        return positions.toString();
    }
}

package dev.trinopaimon.format.index.file;

import org.roaringbitmap.RoaringBitmap;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * A number for each row, as one bitmap of rows for each of its bits. Range-bitmap and BSI indexes both store this.
 *
 * @param rows
 *         those that have a number
 * @param slices from the lowest bit up
 */
record BitSlices(RoaringBitmap rows, List<RoaringBitmap> slices)
{
    BitSlices
    {
        checkArgument(slices.size() <= Long.SIZE, "it has %s bit slices", slices.size());
    }

    static RoaringBitmap readBitmap(ByteBuffer input)
            throws IOException
    {
        RoaringBitmap bitmap = new RoaringBitmap();
        bitmap.deserialize(input.slice());
        checkArgument(bitmap.validate(), "a bitmap is malformed");
        input.position(input.position() + bitmap.serializedSizeInBytes());
        return bitmap;
    }

    /**
     * Both bounds are inclusive.
     */
    RoaringBitmap between(long low, long high)
    {
        return low > high ? new RoaringBitmap() : RoaringBitmap.andNot(atMost(high), low <= 0 ? new RoaringBitmap() : atMost(low - 1));
    }

    /**
     * From the highest bit down, a row that still equals the limit falls below it where the limit has a 1 and the row a 0.
     */
    private RoaringBitmap atMost(long limit)
    {
        if (limit < 0) {
            return new RoaringBitmap();
        }
        if (Long.SIZE - Long.numberOfLeadingZeros(limit) > slices.size()) {
            return rows;
        }
        RoaringBitmap below = new RoaringBitmap();
        RoaringBitmap equal = rows.clone();
        for (int bit = slices.size() - 1; bit >= 0; bit--) {
            if ((limit >>> bit & 1) == 1) {
                below.or(RoaringBitmap.andNot(equal, slices.get(bit)));
                equal.and(slices.get(bit));
            }
            else {
                equal.andNot(slices.get(bit));
            }
        }
        below.or(equal);
        return below;
    }
}

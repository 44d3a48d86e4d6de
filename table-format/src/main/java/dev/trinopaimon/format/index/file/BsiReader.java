package dev.trinopaimon.format.index.file;

import com.google.common.collect.ImmutableList;
import com.google.common.math.LongMath;
import dev.trinopaimon.format.type.ScalarType;
import io.trino.spi.predicate.Range;
import io.trino.spi.type.Decimals;
import org.roaringbitmap.RoaringBitmap;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * Finds the rows of a domain in a BSI index, which holds the {@link BitSlices} of the numbers from 0 up, and of the magnitudes of
 * the negative ones.
 */
final class BsiReader
{
    static final String TYPE = "bsi";

    private final OrderedKeys keys;
    private final Half positive;
    private final Half negative;

    /**
     * @param slices of each number minus {@code min}
     */
    private record Half(long min, BitSlices slices)
    {
        RoaringBitmap between(long low, long high)
        {
            return high < min ? new RoaringBitmap() : slices.between(Math.max(low, min) - min, high - min);
        }
    }

    BsiReader(ScalarType type, ByteBuffer index, long rowCount)
            throws IOException
    {
        this.keys = new OrderedKeys(type);
        checkArgument(index.get() == 1, "a BSI index has an unknown version");
        checkArgument(index.getInt() == rowCount, "it has another number of rows than its data file");
        this.positive = readHalf(index);
        this.negative = readHalf(index);
    }

    static boolean supports(ScalarType type)
    {
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INT, BIGINT, DATE, TIME, TIMESTAMP, TIMESTAMP_LTZ -> true;
            case DECIMAL -> type.precision() <= Decimals.MAX_SHORT_PRECISION;
            case BOOLEAN, FLOAT, DOUBLE, CHAR, VARCHAR, BINARY, VARBINARY -> false;
        };
    }

    RoaringBitmap rowsWithValue()
    {
        return RoaringBitmap.or(positive.slices().rows(), negative.slices().rows());
    }

    RoaringBitmap rowsIn(Range range)
    {
        // The index cannot hold the least long, whose magnitude is no long
        long low = Math.max(-Long.MAX_VALUE, keys.bound(range, false).map(key -> LongMath.saturatedAdd((long) key, keys.includesBound(range, false) ? 0 : 1)).orElse(Long.MIN_VALUE));
        long high = Math.max(-Long.MAX_VALUE, keys.bound(range, true).map(key -> LongMath.saturatedSubtract((long) key, keys.includesBound(range, true) ? 0 : 1)).orElse(Long.MAX_VALUE));
        return RoaringBitmap.or(positive.between(low, high), negative.between(-high, -low));
    }

    private static Half readHalf(ByteBuffer index)
            throws IOException
    {
        if (index.get() == 0) {
            return new Half(0, new BitSlices(new RoaringBitmap(), ImmutableList.of()));
        }
        checkArgument(index.get() == 1, "a BSI index has an unknown version");
        long min = index.getLong();
        checkArgument(min >= 0 && min <= index.getLong(), "its bounds contradict each other");
        RoaringBitmap rows = BitSlices.readBitmap(index);
        List<RoaringBitmap> slices = new ArrayList<>();
        for (int remaining = index.getInt(); remaining > 0; remaining--) {
            slices.add(BitSlices.readBitmap(index));
        }
        return new Half(min, new BitSlices(rows, slices));
    }
}

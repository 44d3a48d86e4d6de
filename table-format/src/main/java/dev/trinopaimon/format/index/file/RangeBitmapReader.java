package dev.trinopaimon.format.index.file;

import dev.trinopaimon.format.type.ScalarType;
import io.trino.spi.predicate.Range;
import org.roaringbitmap.RoaringBitmap;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * Finds the rows of a domain in the layout of {@link RangeBitmapBuilder}.
 */
final class RangeBitmapReader
{
    private final OrderedKeys keys;
    private final int keyCount;
    private final NavigableMap<Integer, Chunk> chunksByCode = new TreeMap<>();
    private final BitSlices codes;

    private record Chunk(Object firstKey, int otherCount, ByteBuffer others) {}

    RangeBitmapReader(ScalarType type, ByteBuffer index, long rowCount)
            throws IOException
    {
        this.keys = new OrderedKeys(type);
        ByteBuffer header = takeHeader(index);
        checkArgument(header.getInt() == rowCount, "it has another number of rows than its data file");
        this.keyCount = header.getInt();
        readDictionary(take(index, header.getInt(header.limit() - Integer.BYTES)));

        ByteBuffer slicesHeader = takeHeader(index);
        int sliceCount = slicesHeader.get();
        RoaringBitmap rows = BitSlices.readBitmap(take(index, slicesHeader.getInt()));
        slicesHeader.getInt();
        List<RoaringBitmap> slices = new ArrayList<>();
        for (int bit = 0; bit < sliceCount; bit++) {
            slices.add(BitSlices.readBitmap(index.slice(index.position() + slicesHeader.getInt(), slicesHeader.getInt())));
        }
        this.codes = new BitSlices(rows, slices);
    }

    RoaringBitmap rowsWithValue()
    {
        return codes.rows();
    }

    RoaringBitmap rowsIn(Range range)
    {
        int low = keys.bound(range, false).map(key -> countBefore(key, !keys.includesBound(range, false))).orElse(0);
        int end = keys.bound(range, true).map(key -> countBefore(key, keys.includesBound(range, true))).orElse(keyCount);
        return codes.between(low, end - 1);
    }

    /**
     * The number of keys below one, or at most that one.
     */
    private int countBefore(Object key, boolean orEqual)
    {
        int low = 0;
        int high = keyCount;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (keys.compare(keyOf(middle), key) < (orEqual ? 1 : 0)) {
                low = middle + 1;
            }
            else {
                high = middle;
            }
        }
        return low;
    }

    private Object keyOf(int code)
    {
        Map.Entry<Integer, Chunk> entry = chunksByCode.floorEntry(code);
        Chunk chunk = entry.getValue();
        int other = code - entry.getKey() - 1;
        if (other < 0) {
            return chunk.firstKey();
        }
        int offset = keys.haveFixedSize() ? other * keys.width() : chunk.otherCount() * Integer.BYTES + chunk.others().getInt(other * Integer.BYTES);
        return keys.read(chunk.others().duplicate().position(offset));
    }

    private void readDictionary(ByteBuffer dictionary)
    {
        ByteBuffer header = takeHeader(dictionary);
        int chunkCount = header.getInt();
        take(dictionary, header.getInt());
        ByteBuffer headers = take(dictionary, header.getInt());
        long nextCode = 0;
        for (int chunk = 0; chunk < chunkCount; chunk++) {
            checkVersion(headers);
            Object firstKey = keys.read(headers);
            int code = headers.getInt();
            int offset = headers.getInt();
            int otherCount = headers.getInt();
            int firstLength = headers.getInt();
            int secondLength = headers.getInt();
            checkArgument(code == nextCode && otherCount >= 0, "its dictionary has a gap");
            chunksByCode.put(code, new Chunk(firstKey, otherCount, dictionary.slice(dictionary.position() + offset, firstLength + (keys.haveFixedSize() ? 0 : secondLength))));
            nextCode += 1L + otherCount;
        }
        checkArgument(nextCode == keyCount, "its dictionary has %s of %s values", nextCode, keyCount);
    }

    private static ByteBuffer takeHeader(ByteBuffer part)
    {
        ByteBuffer header = take(part, part.getInt());
        checkVersion(header);
        return header;
    }

    private static void checkVersion(ByteBuffer header)
    {
        checkArgument(header.get() == RangeBitmapBuilder.VERSION, "a part of a range bitmap has an unknown version");
    }

    private static ByteBuffer take(ByteBuffer input, int length)
    {
        ByteBuffer taken = input.slice(input.position(), length);
        input.position(input.position() + length);
        return taken;
    }
}

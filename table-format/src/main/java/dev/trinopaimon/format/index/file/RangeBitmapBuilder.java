package dev.trinopaimon.format.index.file;

import com.google.common.collect.ImmutableList;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import io.airlift.slice.Slice;
import io.trino.spi.block.Block;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Type;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.RoaringBitmapWriter;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

import static io.airlift.slice.SizeOf.sizeOf;

/**
 * Writes a range-bitmap index: a header, the sorted dictionary of a column's values in chunks, and the {@link BitSlices} of each
 * row's place in that dictionary. Each part starts with the length of its own header.
 *
 * @see <a
 *         href="https://paimon.apache.org/docs/master/concepts/spec/fileindex/">Paimon's specification</a>
 */
final class RangeBitmapBuilder
        implements IndexBuilder
{
    static final String TYPE = "range-bitmap";
    static final int VERSION = 1;

    private static final int NULL = -1;
    private static final int BYTES_PER_ENTRY = 64;

    private final OrderedKeys keys;
    private final Type storageType;
    private final long chunkSize;
    private final Map<Object, Integer> idsByKey = new HashMap<>();
    private final IntArrayList idsByRow = new IntArrayList();
    private long keyBytes;

    RangeBitmapBuilder(ScalarType type, long chunkSize)
    {
        this.keys = new OrderedKeys(type);
        this.storageType = StorageTypes.of(type);
        this.chunkSize = chunkSize;
    }

    static boolean supports(ScalarType type)
    {
        return switch (type.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, CHAR, VARCHAR, DATE, TIME -> true;
            case DECIMAL -> type.precision() <= Decimals.MAX_SHORT_PRECISION;
            case TIMESTAMP, TIMESTAMP_LTZ -> type.precision() <= 6;
            case BINARY, VARBINARY -> false;
        };
    }

    @Override
    public void add(Block block)
    {
        for (int position = 0; position < block.getPositionCount(); position++) {
            idsByRow.add(block.isNull(position) ? NULL : idOf(keys.keyAt(storageType, block, position)));
        }
    }

    @Override
    public long retainedBytes()
    {
        return keyBytes + (long) BYTES_PER_ENTRY * idsByKey.size() + sizeOf(idsByRow.elements());
    }

    @Override
    public byte[] serialize()
            throws IOException
    {
        List<Object> sorted = ImmutableList.sortedCopyOf(keys, idsByKey.keySet());
        byte[] dictionary = dictionary(sorted);
        ByteArrayDataOutput header = newHeader();
        header.writeInt(idsByRow.size());
        header.writeInt(sorted.size());
        if (!sorted.isEmpty()) {
            keys.write(sorted.getFirst(), header);
            keys.write(sorted.getLast(), header);
        }
        header.writeInt(dictionary.length);
        return part(header, dictionary, slices(sorted));
    }

    private int idOf(Object key)
    {
        Integer id = idsByKey.get(key);
        if (id != null) {
            return id;
        }
        keyBytes += keys.sizeOf(key);
        idsByKey.put(key instanceof Slice text ? text.copy() : key, idsByKey.size());
        return idsByKey.size() - 1;
    }

    /**
     * The header of a chunk holds its first key, and points to the others.
     */
    private byte[] dictionary(List<Object> sorted)
            throws IOException
    {
        ByteArrayOutputStream headers = new ByteArrayOutputStream();
        ByteArrayOutputStream bodies = new ByteArrayOutputStream();
        ByteArrayDataOutput headerOffsets = ByteStreams.newDataOutput();
        int chunks = 0;
        for (int first = 0; first < sorted.size(); chunks++) {
            ByteArrayDataOutput offsets = ByteStreams.newDataOutput();
            ByteArrayDataOutput others = ByteStreams.newDataOutput();
            int length = 0;
            int end = first + 1;
            for (; end < sorted.size() && length + keys.sizeOf(sorted.get(end)) <= chunkSize; end++) {
                offsets.writeInt(length);
                keys.write(sorted.get(end), others);
                length += keys.sizeOf(sorted.get(end));
            }
            int count = end - first - 1;
            ByteArrayDataOutput chunk = newHeader();
            keys.write(sorted.get(first), chunk);
            IntStream.of(first, bodies.size(), count).forEach(chunk::writeInt);
            (keys.haveFixedSize() ? IntStream.of(length, keys.width()) : IntStream.of(count * Integer.BYTES, length)).forEach(chunk::writeInt);
            headerOffsets.writeInt(headers.size());
            headers.writeBytes(chunk.toByteArray());
            bodies.writeBytes(keys.haveFixedSize() ? new byte[0] : offsets.toByteArray());
            bodies.writeBytes(others.toByteArray());
            first = end;
        }
        ByteArrayDataOutput header = newHeader();
        IntStream.of(chunks, chunks * Integer.BYTES, headers.size()).forEach(header::writeInt);
        return part(header, headerOffsets.toByteArray(), headers.toByteArray(), bodies.toByteArray());
    }

    private byte[] slices(List<Object> sorted)
            throws IOException
    {
        int[] codes = new int[sorted.size()];
        IntStream.range(0, codes.length).forEach(code -> codes[idsByKey.get(sorted.get(code))] = code);
        byte[] rows = rowsWhere(_ -> true);
        int sliceCount = Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(0, codes.length - 1)));
        ByteArrayDataOutput header = newHeader();
        header.writeByte(sliceCount);
        header.writeInt(rows.length);
        header.writeInt(sliceCount * 2 * Integer.BYTES);
        ByteArrayOutputStream slices = new ByteArrayOutputStream();
        for (int bit = 0; bit < sliceCount; bit++) {
            int mask = 1 << bit;
            byte[] slice = rowsWhere(id -> (codes[id] & mask) != 0);
            header.writeInt(slices.size());
            header.writeInt(slice.length);
            slices.writeBytes(slice);
        }
        return part(header, rows, slices.toByteArray());
    }

    private byte[] rowsWhere(IntPredicate ids)
            throws IOException
    {
        RoaringBitmapWriter<RoaringBitmap> rows = RoaringBitmapWriter.writer().get();
        for (int row = 0; row < idsByRow.size(); row++) {
            if (idsByRow.getInt(row) != NULL && ids.test(idsByRow.getInt(row))) {
                rows.add(row);
            }
        }
        RoaringBitmap bitmap = rows.get();
        bitmap.runOptimize();
        ByteArrayDataOutput output = ByteStreams.newDataOutput();
        bitmap.serialize(output);
        return output.toByteArray();
    }

    private static ByteArrayDataOutput newHeader()
    {
        ByteArrayDataOutput header = ByteStreams.newDataOutput();
        header.writeByte(VERSION);
        return header;
    }

    private static byte[] part(ByteArrayDataOutput header, byte[]... bodies)
    {
        byte[] bytes = header.toByteArray();
        return Bytes.concat(Ints.toByteArray(bytes.length), bytes, Bytes.concat(bodies));
    }
}

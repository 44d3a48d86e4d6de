package dev.trinopaimon.format.index.file;

import com.google.common.primitives.Longs;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import io.airlift.slice.Slice;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import org.roaringbitmap.RoaringBitmap;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

import static io.airlift.slice.SizeOf.sizeOf;

/**
 * Writes Paimon's bitmap index: a directory of the distinct values, then a bitmap of rows for each value that occurs
 * more than once. Version 2 sorts the directory and cuts it into blocks, which a list of their first values leads to.
 *
 * @see <a href="https://paimon.apache.org/docs/master/concepts/spec/fileindex/">Paimon's specification</a>
 */
final class BitmapIndexBuilder
        implements IndexBuilder
{
    static final String TYPE = "bitmap";

    private static final int NULL_ID = 0;
    private static final int BYTES_PER_DISTINCT_VALUE = 96;

    private final ScalarType type;
    private final int version;
    private final long blockSize;
    private final Long2IntOpenHashMap numberIds = new Long2IntOpenHashMap();
    private final Object2IntOpenHashMap<Slice> stringIds = new Object2IntOpenHashMap<>();
    // The value with id n is at index n - 1 of the list that suits the type
    private final LongArrayList numbers = new LongArrayList();
    private final List<Slice> strings = new ArrayList<>();
    private final IntArrayList rowIds = new IntArrayList();
    private long stringBytes;

    /**
     * @param offset in the bitmaps; for a value of a single row, -1 minus that row
     */
    private record Rows(int offset, int length) {}

    static boolean supports(ScalarType type)
    {
        return type.kind() != ScalarKind.DECIMAL && type.kind() != ScalarKind.BINARY && type.kind() != ScalarKind.VARBINARY;
    }

    BitmapIndexBuilder(ScalarType type, int version, long blockSize)
    {
        this.type = type;
        this.version = version;
        this.blockSize = blockSize;
    }

    @Override
    public void add(Block block)
    {
        Type storageType = StorageTypes.of(type);
        boolean text = IndexedValues.isBytes(type);
        for (int position = 0; position < block.getPositionCount(); position++) {
            if (block.isNull(position)) {
                rowIds.add(NULL_ID);
            }
            else {
                rowIds.add(text ? idOf(storageType.getSlice(block, position)) : idOf(IndexedValues.toLong(type, storageType, block, position)));
            }
        }
    }

    @Override
    public long retainedBytes()
    {
        return sizeOf(rowIds.elements()) + stringBytes + (long) distinctCount() * BYTES_PER_DISTINCT_VALUE;
    }

    @Override
    public byte[] serialize()
            throws IOException
    {
        int[] ends = new int[distinctCount() + 1];
        int[] rows = rowsById(ends);
        int[] sortedIds = IntStream.rangeClosed(1, distinctCount()).toArray();
        IntArrays.quickSort(sortedIds, this::compareValues);

        ByteArrayOutputStream bitmaps = new ByteArrayOutputStream();
        ByteArrayOutputStream result = new ByteArrayOutputStream();
        DataOutputStream output = new DataOutputStream(result);
        output.writeByte(version);
        output.writeInt(rowIds.size());
        output.writeInt(distinctCount());
        output.writeBoolean(ends[NULL_ID] > 0);
        if (ends[NULL_ID] > 0) {
            writeRows(output, appendBitmap(bitmaps, rows, 0, ends[NULL_ID]));
        }
        List<Rows> entries = new ArrayList<>();
        for (int id : sortedIds) {
            entries.add(appendBitmap(bitmaps, rows, ends[id - 1], ends[id]));
        }
        if (version == 1) {
            writeEntries(output, sortedIds, entries, 0, sortedIds.length);
        }
        else {
            writeBlocks(output, sortedIds, entries);
        }
        bitmaps.writeTo(output);
        return result.toByteArray();
    }

    private int distinctCount()
    {
        return numbers.size() + strings.size();
    }

    private int idOf(long number)
    {
        int id = numberIds.putIfAbsent(number, numbers.size() + 1);
        if (id != NULL_ID) {
            return id;
        }
        numbers.add(number);
        return numbers.size();
    }

    private int idOf(Slice string)
    {
        int id = stringIds.getInt(string);
        if (id != NULL_ID) {
            return id;
        }
        strings.add(string.copy());
        stringIds.put(strings.getLast(), strings.size());
        stringBytes += string.length();
        return strings.size();
    }

    private int compareValues(int leftId, int rightId)
    {
        if (!strings.isEmpty()) {
            return strings.get(leftId - 1).compareTo(strings.get(rightId - 1));
        }
        long left = numbers.getLong(leftId - 1);
        long right = numbers.getLong(rightId - 1);
        return IndexedValues.isFloatingPoint(type) ? Double.compare(IndexedValues.toDouble(type, left), IndexedValues.toDouble(type, right)) : Long.compare(left, right);
    }

    /**
     * A counting sort of the row numbers, which leaves in {@code ends} where those of each id end.
     */
    private int[] rowsById(int[] ends)
    {
        rowIds.forEach(id -> ends[id]++);
        int start = 0;
        for (int id = 0; id < ends.length; id++) {
            int count = ends[id];
            ends[id] = start;
            start += count;
        }
        int[] rows = new int[rowIds.size()];
        for (int row = 0; row < rows.length; row++) {
            rows[ends[rowIds.getInt(row)]++] = row;
        }
        return rows;
    }

    private static Rows appendBitmap(ByteArrayOutputStream bitmaps, int[] rows, int start, int end)
            throws IOException
    {
        if (end - start == 1) {
            return new Rows(-1 - rows[start], -1);
        }
        RoaringBitmap bitmap = new RoaringBitmap();
        bitmap.addN(rows, start, end - start);
        bitmap.runOptimize();
        int offset = bitmaps.size();
        bitmap.serialize(new DataOutputStream(bitmaps));
        return new Rows(offset, bitmaps.size() - offset);
    }

    private void writeBlocks(DataOutputStream output, int[] sortedIds, List<Rows> entries)
            throws IOException
    {
        ByteArrayOutputStream firstValues = new ByteArrayOutputStream();
        ByteArrayOutputStream blocks = new ByteArrayOutputStream();
        DataOutputStream firstValueOutput = new DataOutputStream(firstValues);
        DataOutputStream blockOutput = new DataOutputStream(blocks);
        int blockCount = 0;
        int start = 0;
        while (start < sortedIds.length) {
            int end = start + 1;
            long size = (long) Integer.BYTES + entrySize(sortedIds[start]);
            while (end < sortedIds.length && size + entrySize(sortedIds[end]) <= blockSize) {
                size += entrySize(sortedIds[end++]);
            }
            writeValue(firstValueOutput, sortedIds[start]);
            firstValueOutput.writeInt(blocks.size());
            blockOutput.writeInt(end - start);
            writeEntries(blockOutput, sortedIds, entries, start, end);
            blockCount++;
            start = end;
        }
        output.writeInt(blockCount);
        firstValues.writeTo(output);
        output.writeInt(blocks.size());
        blocks.writeTo(output);
    }

    private int entrySize(int id)
    {
        return 2 * Integer.BYTES + (strings.isEmpty() ? IndexedValues.width(type) : Integer.BYTES + strings.get(id - 1).length());
    }

    private void writeEntries(DataOutputStream output, int[] sortedIds, List<Rows> entries, int start, int end)
            throws IOException
    {
        for (int index = start; index < end; index++) {
            writeValue(output, sortedIds[index]);
            writeRows(output, entries.get(index));
        }
    }

    private void writeRows(DataOutputStream output, Rows rows)
            throws IOException
    {
        output.writeInt(rows.offset());
        if (version > 1) {
            output.writeInt(rows.length());
        }
    }

    private void writeValue(DataOutputStream output, int id)
            throws IOException
    {
        if (strings.isEmpty()) {
            int width = IndexedValues.width(type);
            output.write(Longs.toByteArray(numbers.getLong(id - 1)), Long.BYTES - width, width);
        }
        else {
            output.writeInt(strings.get(id - 1).length());
            output.write(strings.get(id - 1).getBytes());
        }
    }
}

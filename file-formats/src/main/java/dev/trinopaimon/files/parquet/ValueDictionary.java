package dev.trinopaimon.files.parquet;

import io.airlift.slice.Slice;
import io.airlift.slice.XxHash64;
import it.unimi.dsi.fastutil.HashCommon;

import java.util.Arrays;

import static io.airlift.slice.SizeOf.sizeOf;
import static io.airlift.slice.Slices.wrappedBuffer;

/**
 * The dictionary of one column chunk, over plainly encoded values. It takes whole pages, and gives up on the first one
 * that it would not make smaller.
 */
final class ValueDictionary
{
    private static final int MAX_BYTES = 1 << 20;
    // If this many values are nearly all distinct, the rest is not worth hashing
    private static final int SAMPLE_SIZE = 1024;
    private static final int SAMPLE_REPEATS = 8;
    private static final int INITIAL_SLOTS = 16;
    private static final int EMPTY = -1;

    private final int width;
    private final ByteSink entries = new ByteSink();

    private int[] slots = emptySlots(INITIAL_SLOTS);

    private long[] valuesOrHashes = new long[INITIAL_SLOTS / 2];
    private int[] offsets = new int[INITIAL_SLOTS / 2];
    private int size;

    ValueDictionary(int width)
    {
        this.width = width;
    }

    int size()
    {
        return size;
    }

    ByteSink entries()
    {
        return entries;
    }

    long retainedBytes()
    {
        return sizeOf(entries.array()) + sizeOf(slots) + sizeOf(valuesOrHashes) + sizeOf(offsets);
    }

    /**
     * Fills in the ids of a page's values. After it has returned false, the dictionary still serves the earlier pages but takes no more.
     */
    boolean encode(ByteSink plain, int count, int[] ids)
    {
        int previousSize = size;
        int previousBytes = entries.size();
        boolean complete = lookUp(plain.array(), count, ids);
        long encodedBytes = entries.size() + (long) count * RunLengthEncoding.bitWidth(size) / Byte.SIZE;
        if (complete && (previousSize > 0 || encodedBytes < plain.size())) {
            return true;
        }
        size = previousSize;
        entries.truncate(previousBytes);
        return false;
    }

    private boolean lookUp(byte[] bytes, int count, int[] ids)
    {
        Slice slice = wrappedBuffer(bytes);
        boolean firstPage = size == 0;
        int offset = 0;
        for (int index = 0; index < count; index++) {
            int length = width == PlainEncoding.VARIABLE_WIDTH ? Integer.BYTES + ByteSink.getInt(bytes, offset) : width;
            boolean exact = length <= (width == PlainEncoding.VARIABLE_WIDTH ? Integer.BYTES + 7 : Long.BYTES);
            long fingerprint = exact ? pack(bytes, offset, length) : XxHash64.hash(slice, offset, length) | Long.MIN_VALUE;
            int slot = firstSlot(fingerprint);
            int id = slots[slot];
            while (id != EMPTY && !(valuesOrHashes[id] == fingerprint && (exact || isEntry(id, bytes, offset, length)))) {
                slot = (slot + 1) & (slots.length - 1);
                id = slots[slot];
            }
            if (id == EMPTY) {
                if (entries.size() + length > MAX_BYTES || (firstPage && size == SAMPLE_SIZE && index < SAMPLE_SIZE + SAMPLE_REPEATS)) {
                    return false;
                }
                id = add(slot, fingerprint, bytes, offset, length);
            }
            ids[index] = id;
            offset += length;
        }
        return true;
    }

    private long pack(byte[] bytes, int offset, int length)
    {
        if (width != PlainEncoding.VARIABLE_WIDTH) {
            return width == Long.BYTES ? ByteSink.getLong(bytes, offset) : ByteSink.getInt(bytes, offset);
        }
        long valueLength = (long) length - Integer.BYTES;
        return (ByteSink.getLong(bytes, offset + Integer.BYTES) & ((1L << (valueLength * Byte.SIZE)) - 1)) | (valueLength << 56);
    }

    private boolean isEntry(int id, byte[] bytes, int offset, int length)
    {
        return Arrays.equals(entries.array(), offsets[id], Math.min(offsets[id] + length, entries.size()), bytes, offset, offset + length);
    }

    private int add(int slot, long fingerprint, byte[] bytes, int offset, int length)
    {
        int id = size++;
        slots[slot] = id;
        valuesOrHashes[id] = fingerprint;
        offsets[id] = entries.size();
        entries.append(bytes, offset, length);
        if (size == valuesOrHashes.length) {
            grow();
        }
        return id;
    }

    private void grow()
    {
        valuesOrHashes = Arrays.copyOf(valuesOrHashes, size * 2);
        offsets = Arrays.copyOf(offsets, size * 2);
        slots = emptySlots(size * 4);
        for (int id = 0; id < size; id++) {
            int slot = firstSlot(valuesOrHashes[id]);
            while (slots[slot] != EMPTY) {
                slot = (slot + 1) & (slots.length - 1);
            }
            slots[slot] = id;
        }
    }

    private int firstSlot(long fingerprint)
    {
        return (int) HashCommon.mix(fingerprint) & (slots.length - 1);
    }

    private static int[] emptySlots(int count)
    {
        int[] slots = new int[count];
        Arrays.fill(slots, EMPTY);
        return slots;
    }
}

package dev.trinopaimon.format.index.file;

import dev.trinopaimon.format.type.ScalarType;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;

import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.Slices.wrappedBuffer;

/**
 * Tells from the directory of a bitmap index whether any row has a wanted value. See {@link BitmapIndexBuilder}.
 */
final class BitmapIndexReader
{
    private final ScalarType type;
    private final Domain domain;
    private final DataInputStream input;

    private record DirectoryBlock(Object firstValue, int offset) {}

    private BitmapIndexReader(ScalarType type, Domain domain, DataInputStream input)
    {
        this.type = type;
        this.domain = domain;
        this.input = input;
    }

    static boolean mayMatch(ScalarType type, Domain domain, DataInputStream input)
            throws IOException
    {
        return new BitmapIndexReader(type, domain, input).search();
    }

    private boolean search()
            throws IOException
    {
        int version = input.readByte();
        if (version != 1 && version != 2) {
            return true;
        }
        int rowsSize = version * Integer.BYTES;
        input.skipNBytes(Integer.BYTES);
        int valueCount = input.readInt();
        if (input.readBoolean()) {
            if (domain.isNullAllowed()) {
                return true;
            }
            input.skipNBytes(rowsSize);
        }
        if (valueCount == 0 || domain.getValues().isNone() || domain.getValues().isAll()) {
            return valueCount != 0 && domain.getValues().isAll();
        }
        return version == 1 ? searchEntries(valueCount, rowsSize) : searchBlocks(rowsSize);
    }

    private boolean searchBlocks(int rowsSize)
            throws IOException
    {
        List<DirectoryBlock> blocks = new ArrayList<>();
        for (int remaining = input.readInt(); remaining > 0; remaining--) {
            blocks.add(new DirectoryBlock(readValue(), input.readInt()));
        }
        int directorySize = input.readInt();
        for (int index = 0; index < blocks.size(); index++) {
            DirectoryBlock block = blocks.get(index);
            Optional<DirectoryBlock> next = index + 1 < blocks.size() ? Optional.of(blocks.get(index + 1)) : Optional.empty();
            if (!mayHold(block, next)) {
                input.skipNBytes(next.map(DirectoryBlock::offset).orElse(directorySize) - block.offset());
            }
            else if (searchEntries(input.readInt(), rowsSize)) {
                return true;
            }
        }
        return false;
    }

    private boolean mayHold(DirectoryBlock block, Optional<DirectoryBlock> next)
    {
        // Ranges cannot express the order of NaN and the zeros
        if (IndexedValues.isFloatingPoint(type)) {
            return true;
        }
        Object low = toNative(block.firstValue(), false);
        return overlaps(next.map(limit -> Range.range(domain.getType(), low, true, toNative(limit.firstValue(), false), false))
                .orElseGet(() -> Range.greaterThanOrEqual(domain.getType(), low)));
    }

    private boolean searchEntries(int count, int rowsSize)
            throws IOException
    {
        for (int entry = 0; entry < count; entry++) {
            if (isWanted(readValue())) {
                return true;
            }
            input.skipNBytes(rowsSize);
        }
        return false;
    }

    private boolean isWanted(Object value)
    {
        ValueSet wanted = domain.getValues();
        if (IndexedValues.isFloatingPoint(type)) {
            if (Double.isNaN(IndexedValues.toDouble(type, (long) value))) {
                return !wanted.isDiscreteSet();
            }
            return Arrays.stream(IndexedValues.equalValues(type, (long) value)).anyMatch(bits -> wanted.containsValue(toNative(bits, false)));
        }
        Object least = toNative(value, false);
        Object greatest = toNative(value, true);
        return least.equals(greatest) ? wanted.containsValue(least) : overlaps(Range.range(domain.getType(), least, true, greatest, true));
    }

    private boolean overlaps(Range range)
    {
        return domain.getValues().overlaps(ValueSet.ofRanges(range));
    }

    private Object toNative(Object value, boolean greatest)
    {
        return value instanceof Long number ? IndexedValues.toNative(type, number, greatest) : value;
    }

    private Object readValue()
            throws IOException
    {
        if (IndexedValues.isBytes(type)) {
            int length = input.readInt();
            byte[] bytes = input.readNBytes(length);
            checkArgument(bytes.length == length, "it is cut short");
            return wrappedBuffer(bytes);
        }
        long value = input.readByte();
        for (int remaining = IndexedValues.width(type) - 1; remaining > 0; remaining--) {
            value = (value << Byte.SIZE) | input.readUnsignedByte();
        }
        return value;
    }
}

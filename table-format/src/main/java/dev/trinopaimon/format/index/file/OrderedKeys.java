package dev.trinopaimon.format.index.file;

import com.google.common.primitives.Longs;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.Range;
import io.trino.spi.type.Type;

import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.Optional;

import static io.trino.spi.type.TypeUtils.writeNativeValue;

/**
 * Values as range-bitmap and BSI indexes order and store them: a {@link Slice} for a string, and else a {@link Long}.
 */
record OrderedKeys(ScalarType type)
        implements Comparator<Object>
{
    Object keyAt(Type storageType, Block block, int position)
    {
        if (IndexedValues.isBytes(type)) {
            return storageType.getSlice(block, position);
        }
        return type.kind() == ScalarKind.DECIMAL ? storageType.getLong(block, position) : IndexedValues.toLong(type, storageType, block, position);
    }

    /**
     * The key of a range's lower or upper end. One at zero takes in both floating-point zeros.
     */
    Optional<Object> bound(Range range, boolean upper)
    {
        return (upper ? range.getHighValue() : range.getLowValue())
                .map(value -> keyAt(range.getType(), writeNativeValue(range.getType(), value), 0))
                .map(key -> key instanceof Long bits && IndexedValues.equalValues(type, bits).length > 1 ? (Object) IndexedValues.equalValues(type, bits)[upper ? 0 : 1] : key);
    }

    /**
     * Whether rows with the key of a range's end can be in the range.
     */
    boolean includesBound(Range range, boolean upper)
    {
        boolean inexact = IndexedValues.isFloatingPoint(type) || (type.precision() > 6 && (type.kind() == ScalarKind.TIMESTAMP || type.kind() == ScalarKind.TIMESTAMP_LTZ));
        return inexact || (upper ? range.isHighInclusive() : range.isLowInclusive());
    }

    @Override
    public int compare(Object left, Object right)
    {
        if (left instanceof Slice text) {
            return text.compareTo((Slice) right);
        }
        return IndexedValues.isFloatingPoint(type)
                ? Double.compare(IndexedValues.toDouble(type, (long) left), IndexedValues.toDouble(type, (long) right))
                : Long.compare((long) left, (long) right);
    }

    boolean haveFixedSize()
    {
        return !IndexedValues.isBytes(type);
    }

    int sizeOf(Object key)
    {
        return key instanceof Slice text ? Integer.BYTES + text.length() : width();
    }

    void write(Object key, DataOutput output)
            throws IOException
    {
        if (key instanceof Slice text) {
            output.writeInt(text.length());
            output.write(text.getBytes());
        }
        else {
            output.write(Longs.toByteArray((long) key), Long.BYTES - width(), width());
        }
    }

    Object read(ByteBuffer input)
    {
        if (!haveFixedSize()) {
            int length = input.getInt();
            Slice text = Slices.wrappedHeapBuffer(input.slice(input.position(), length));
            input.position(input.position() + length);
            return text;
        }
        long value = input.get();
        for (int remaining = width() - 1; remaining > 0; remaining--) {
            value = (value << Byte.SIZE) | Byte.toUnsignedInt(input.get());
        }
        return value;
    }

    int width()
    {
        return type.kind() == ScalarKind.DECIMAL ? Long.BYTES : IndexedValues.width(type);
    }
}

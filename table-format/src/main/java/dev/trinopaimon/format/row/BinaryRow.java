package dev.trinopaimon.format.row;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.airlift.slice.Murmur3Hash32;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.Slices.wrappedBuffer;

/**
 * Paimon's encoding of a row of scalars, used for partitions, key bounds and statistics: a header with the null bits,
 * one 8-byte slot per field, then the values that do not fit their slot. {@link RowCodec} reads and writes the values.
 */
public final class BinaryRow
{
    public static final BinaryRow EMPTY = new BinaryRow(0, Slices.allocate(Long.BYTES));

    private static final int FIRST_NULL_BIT = 8;

    private final int fieldCount;
    private final Slice data;

    BinaryRow(int fieldCount, Slice data)
    {
        checkArgument(fieldCount >= 0 && fieldCount <= data.length() / Long.BYTES && slotOffset(fieldCount, fieldCount) <= data.length(), "binary row of %s fields has %s bytes", fieldCount, data.length());
        this.fieldCount = fieldCount;
        this.data = data;
    }

    /**
     * Reads the stored form, which starts with the big-endian field count.
     */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static BinaryRow deserialize(byte[] bytes)
    {
        checkArgument(bytes.length >= Integer.BYTES, "binary row has %s bytes", bytes.length);
        int fieldCount = ByteBuffer.wrap(bytes).getInt();
        if (fieldCount == 0) {
            return EMPTY;
        }
        return new BinaryRow(fieldCount, wrappedBuffer(Arrays.copyOfRange(bytes, Integer.BYTES, bytes.length)));
    }

    @JsonValue
    public byte[] serialize()
    {
        return ByteBuffer.allocate(Integer.BYTES + data.length()).putInt(fieldCount).put(data.toByteBuffer()).array();
    }

    public int fieldCount()
    {
        return fieldCount;
    }

    public int sizeInBytes()
    {
        return data.length();
    }

    public boolean isNull(int field)
    {
        int bit = Objects.checkIndex(field, fieldCount) + FIRST_NULL_BIT;
        return (data.getByte(bit / Byte.SIZE) & (1 << (bit % Byte.SIZE))) != 0;
    }

    /**
     * The hash behind Paimon's default bucket function and its dynamic-bucket index.
     */
    public int paimonHash()
    {
        return paimonHash(data, data.length());
    }

    Slice data()
    {
        return data;
    }

    static int paimonHash(Slice data, int length)
    {
        return Murmur3Hash32.hash(42, data, 0, length);
    }

    static int slotOffset(int fieldCount, int field)
    {
        return (Math.ceilDiv(fieldCount + FIRST_NULL_BIT, Long.SIZE) + field) * Long.BYTES;
    }

    static void setNull(Slice data, int field)
    {
        int bit = field + FIRST_NULL_BIT;
        data.setByte(bit / Byte.SIZE, data.getByte(bit / Byte.SIZE) | (1 << (bit % Byte.SIZE)));
    }

    @Override
    public boolean equals(Object other)
    {
        return other instanceof BinaryRow row && fieldCount == row.fieldCount && data.equals(row.data);
    }

    @Override
    public int hashCode()
    {
        return data.hashCode();
    }

    @Override
    public String toString()
    {
        return HexFormat.of().formatHex(serialize());
    }
}

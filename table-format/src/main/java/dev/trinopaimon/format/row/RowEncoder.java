package dev.trinopaimon.format.row;

import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.EpochTime;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Type;

import java.util.List;

import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.TypeUtils.readNativeValue;

/**
 * Encodes rows of blocks as binary rows, byte for byte as Paimon does, since bucket hashes depend on every byte.
 * It reuses one buffer and so is not thread-safe.
 */
public final class RowEncoder
{
    static final int MAX_INLINE_BYTES = 7;
    static final int INLINE_MARK = 0x80;
    static final int MAX_COMPACT_TIMESTAMP_PRECISION = 3;

    private final ScalarType[] types;
    private final Type[] storageTypes;
    private final int fixedSize;
    private Slice buffer;
    private int size;

    RowEncoder(List<DataField> fields)
    {
        this.types = fields.stream().map(field -> (ScalarType) field.type()).toArray(ScalarType[]::new);
        this.storageTypes = StorageTypes.of(fields).toArray(Type[]::new);
        this.fixedSize = BinaryRow.slotOffset(types.length, types.length);
        this.buffer = Slices.allocate(fixedSize);
    }

    /**
     * @param page has one channel per field
     */
    public BinaryRow encode(Page page, int position)
    {
        write(page, position);
        return new BinaryRow(types.length, buffer.copy(0, size));
    }

    /**
     * Equals {@code encode(page, position).paimonHash()} without making the row.
     */
    public int hash(Page page, int position)
    {
        write(page, position);
        return BinaryRow.paimonHash(buffer, size);
    }

    private void write(Page page, int position)
    {
        size = 0;
        reserve(fixedSize);
        for (int field = 0; field < types.length; field++) {
            Block block = page.getBlock(field);
            long slot = block.isNull(position) ? writeNull(field) : writeValue(field, block, position);
            buffer.setLong(BinaryRow.slotOffset(types.length, field), slot);
        }
    }

    private long writeNull(int field)
    {
        BinaryRow.setNull(buffer, field);
        if (storageTypes[field] instanceof DecimalType decimal && !decimal.isShort()) {
            return pointer(reserve(Int128.SIZE), 0);
        }
        ScalarType type = types[field];
        if ((type.kind() == ScalarKind.TIMESTAMP || type.kind() == ScalarKind.TIMESTAMP_LTZ) && type.precision() > MAX_COMPACT_TIMESTAMP_PRECISION) {
            return pointer(reserve(Long.BYTES), 0);
        }
        return 0;
    }

    private long writeValue(int field, Block block, int position)
    {
        Type type = storageTypes[field];
        return switch (types[field].kind()) {
            case BOOLEAN -> type.getBoolean(block, position) ? 1 : 0;
            case TINYINT -> type.getLong(block, position) & 0xFFL;
            case SMALLINT -> type.getLong(block, position) & 0xFFFFL;
            case INT, DATE, FLOAT -> type.getLong(block, position) & 0xFFFF_FFFFL;
            case BIGINT -> type.getLong(block, position);
            case DOUBLE -> Double.doubleToRawLongBits(type.getDouble(block, position));
            case TIME -> type.getLong(block, position) / PICOSECONDS_PER_MILLISECOND;
            case DECIMAL -> ((DecimalType) type).isShort() ? type.getLong(block, position) : writeWideDecimal((Int128) type.getObject(block, position));
            case CHAR, VARCHAR, BINARY, VARBINARY -> writeBytes(((VariableWidthBlock) block.getUnderlyingValueBlock()).getSlice(block.getUnderlyingValuePosition(position)));
            case TIMESTAMP, TIMESTAMP_LTZ -> writeTimestamp(types[field], EpochTime.fromNative(type, readNativeValue(type, block, position)));
        };
    }

    private long writeWideDecimal(Int128 value)
    {
        byte[] bytes = value.toBigInteger().toByteArray();
        int offset = reserve(Int128.SIZE);
        buffer.setBytes(offset, bytes);
        return pointer(offset, bytes.length);
    }

    private long writeBytes(Slice source)
    {
        int length = source.length();
        if (length <= MAX_INLINE_BYTES) {
            long slot = (long) (INLINE_MARK | length) << (MAX_INLINE_BYTES * Byte.SIZE);
            for (int index = 0; index < length; index++) {
                slot |= (long) source.getUnsignedByte(index) << (index * Byte.SIZE);
            }
            return slot;
        }
        int offset = reserve(Math.ceilDiv(length, Long.BYTES) * Long.BYTES);
        buffer.setBytes(offset, source);
        return pointer(offset, length);
    }

    private long writeTimestamp(ScalarType type, EpochTime time)
    {
        if (type.precision() <= MAX_COMPACT_TIMESTAMP_PRECISION) {
            return time.millis();
        }
        int offset = reserve(Long.BYTES);
        buffer.setLong(offset, time.millis());
        return pointer(offset, time.nanosOfMilli());
    }

    private int reserve(int length)
    {
        int offset = size;
        size += length;
        buffer = Slices.ensureSize(buffer, size);
        buffer.clear(offset, length);
        return offset;
    }

    private static long pointer(int offset, int lowBits)
    {
        return ((long) offset << Integer.SIZE) | lowBits;
    }
}

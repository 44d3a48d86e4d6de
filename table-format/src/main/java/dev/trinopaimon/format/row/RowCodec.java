package dev.trinopaimon.format.row;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.EpochTime;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import io.airlift.slice.Slice;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Type;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.TypeUtils.writeNativeValue;

/**
 * Reads, writes and orders the binary rows of one list of scalar fields. Values are Trino's native values of the
 * fields' storage types. The order is Paimon's key order, with nulls first.
 */
public final class RowCodec
        implements Comparator<BinaryRow>
{
    private final List<DataField> fields;
    private final List<Type> types;

    public RowCodec(List<DataField> fields)
    {
        this.fields = ImmutableList.copyOf(fields);
        this.types = StorageTypes.of(fields);
    }

    public List<DataField> fields()
    {
        return fields;
    }

    public RowEncoder newEncoder()
    {
        return new RowEncoder(fields);
    }

    public BinaryRow encode(List<Optional<Object>> values)
    {
        Block[] blocks = new Block[types.size()];
        Arrays.setAll(blocks, field -> writeNativeValue(types.get(field), values.get(field).orElse(null)));
        return newEncoder().encode(new Page(1, blocks), 0);
    }

    public Optional<Object> value(BinaryRow row, int field)
    {
        return value(row, field, (ScalarType) fields.get(field).type());
    }

    public List<Optional<Object>> values(BinaryRow row)
    {
        return IntStream.range(0, fields.size()).mapToObj(field -> value(row, field)).collect(toImmutableList());
    }

    public Page toPage(BinaryRow row)
    {
        Block[] blocks = new Block[types.size()];
        Arrays.setAll(blocks, field -> writeNativeValue(types.get(field), value(row, field).orElse(null)));
        return new Page(1, blocks);
    }

    /**
     * Writers may leave stale bytes in unused parts of a row; equal values have equal canonical rows.
     */
    public BinaryRow canonical(BinaryRow row)
    {
        return newEncoder().encode(toPage(row), 0);
    }

    /**
     * Whether the bytes are valid for these fields.
     */
    public boolean decodes(BinaryRow row)
    {
        try {
            return row.fieldCount() == fields.size() && values(row).size() == fields.size();
        }
        catch (IllegalArgumentException _) {
            return false;
        }
    }

    @Override
    public int compare(BinaryRow left, BinaryRow right)
    {
        for (int field = 0; field < fields.size(); field++) {
            Optional<Object> leftValue = value(left, field);
            Optional<Object> rightValue = value(right, field);
            int order = leftValue.isPresent() && rightValue.isPresent()
                    ? NativeOrder.compare(types.get(field), leftValue.orElseThrow(), rightValue.orElseThrow())
                    : Boolean.compare(leftValue.isPresent(), rightValue.isPresent());
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    /**
     * @throws IllegalArgumentException if the row does not hold such a value
     */
    public static Optional<Object> value(BinaryRow row, int field, ScalarType type)
    {
        try {
            return decode(row, field, type);
        }
        catch (IndexOutOfBoundsException | ArithmeticException | TrinoException e) {
            throw new IllegalArgumentException("value %s of a binary row is no %s: %s".formatted(field, type, e.getMessage()), e);
        }
    }

    private static Optional<Object> decode(BinaryRow row, int field, ScalarType type)
    {
        if (row.isNull(field)) {
            return Optional.empty();
        }
        Slice data = row.data();
        int slot = BinaryRow.slotOffset(row.fieldCount(), field);
        Object value = switch (type.kind()) {
            case BOOLEAN -> data.getByte(slot) != 0;
            case TINYINT -> (long) data.getByte(slot);
            case SMALLINT -> (long) data.getShort(slot);
            case INT, DATE, FLOAT -> (long) data.getInt(slot);
            case BIGINT -> data.getLong(slot);
            case DOUBLE -> data.getDouble(slot);
            case TIME -> (long) data.getInt(slot) * PICOSECONDS_PER_MILLISECOND;
            case DECIMAL -> readDecimal(data, slot, type);
            case CHAR, VARCHAR, BINARY, VARBINARY -> readBytes(data, slot);
            case TIMESTAMP, TIMESTAMP_LTZ -> readTimestamp(data, slot, type).toNative(StorageTypes.of(type));
        };
        return Optional.of(value);
    }

    private static Object readDecimal(Slice data, int slot, ScalarType type)
    {
        if (type.precision() <= Decimals.MAX_SHORT_PRECISION) {
            return data.getLong(slot);
        }
        return Int128.fromBigEndian(readBytes(data, slot).getBytes());
    }

    private static Slice readBytes(Slice data, int slot)
    {
        int mark = data.getUnsignedByte(slot + RowEncoder.MAX_INLINE_BYTES);
        if (mark >= RowEncoder.INLINE_MARK) {
            return data.slice(slot, mark - RowEncoder.INLINE_MARK);
        }
        return data.slice(data.getInt(slot + Integer.BYTES), data.getInt(slot));
    }

    private static EpochTime readTimestamp(Slice data, int slot, ScalarType type)
    {
        if (type.precision() <= RowEncoder.MAX_COMPACT_TIMESTAMP_PRECISION) {
            return new EpochTime(data.getLong(slot), 0);
        }
        return new EpochTime(data.getLong(data.getInt(slot + Integer.BYTES)), data.getInt(slot));
    }
}

package dev.trinopaimon.files.parquet;

import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.Fixed12Block;
import io.trino.spi.block.Int128ArrayBlock;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.ShortArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.type.DateTimeEncoding;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Timestamps;
import io.trino.spi.type.Type;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;

import static io.airlift.slice.Slices.wrappedBuffer;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static java.lang.Math.floorDiv;
import static java.lang.Math.floorMod;
import static java.lang.Math.toIntExact;

/**
 * Parquet's plain encoding of a scalar type, except that a boolean takes a whole byte.
 */
final class PlainEncoding
{
    static final int VARIABLE_WIDTH = -1;

    private static final long MILLIS_PER_DAY = 86_400_000;
    private static final int JULIAN_DAY_OF_EPOCH = 2_440_588;
    private static final int INT96_BYTES = 12;

    private final ScalarType type;
    private final Type storageType;
    private final int width;

    PlainEncoding(ScalarType type)
    {
        this.type = type;
        this.storageType = StorageTypes.of(type);
        this.width = width(type);
    }

    static int width(ScalarType type)
    {
        return switch (type.kind()) {
            case BOOLEAN -> 1;
            case TINYINT, SMALLINT, INT, FLOAT, DATE, TIME -> Integer.BYTES;
            case BIGINT, DOUBLE -> Long.BYTES;
            case DECIMAL -> {
                if (type.precision() <= Decimals.MAX_SHORT_PRECISION) {
                    yield type.precision() <= 9 ? Integer.BYTES : Long.BYTES;
                }
                yield Math.ceilDiv(BigInteger.TEN.pow(type.precision()).bitLength() + 1, Byte.SIZE);
            }
            case CHAR, VARCHAR, BINARY, VARBINARY -> VARIABLE_WIDTH;
            case TIMESTAMP, TIMESTAMP_LTZ -> isInt96(type) ? INT96_BYTES : Long.BYTES;
        };
    }

    static boolean isInt96(ScalarType type)
    {
        return (type.kind() == ScalarKind.TIMESTAMP || type.kind() == ScalarKind.TIMESTAMP_LTZ) && type.precision() > 6;
    }

    int width()
    {
        return width;
    }

    /**
     * The form that a native value has in statistics.
     */
    ByteBuffer encodeBound(Object value)
    {
        ByteSink output = new ByteSink();
        encode(writeNativeValue(storageType, value).getUnderlyingValueBlock(), new int[1], output);
        int start = width == VARIABLE_WIDTH ? Integer.BYTES : 0;
        return ByteBuffer.wrap(Arrays.copyOfRange(output.array(), start, output.size()));
    }

    /**
     * @param positions of values that are not null
     */
    void encode(ValueBlock values, int[] positions, ByteSink output)
    {
        if (values instanceof VariableWidthBlock strings) {
            encodeStrings(strings, positions, output);
            return;
        }
        int offset = output.reserve((long) positions.length * width);
        byte[] bytes = output.array();
        switch (values) {
            case IntArrayBlock integers -> encodeIntegers(integers, positions, bytes, offset);
            case LongArrayBlock longs -> encodeLongs(longs, positions, bytes, offset);
            case Int128ArrayBlock decimals -> encodeWideDecimals(decimals, positions, bytes, offset);
            case Fixed12Block timestamps -> encodeLongTimestamps(timestamps, positions, bytes, offset);
            case ByteArrayBlock tiny -> encodeBytes(tiny, positions, bytes, offset);
            case ShortArrayBlock shorts -> encodeShorts(shorts, positions, bytes, offset);
            default -> throw new IllegalArgumentException("Unexpected block for %s: %s".formatted(type, values));
        }
    }

    private static void encodeStrings(VariableWidthBlock values, int[] positions, ByteSink output)
    {
        long total = 0;
        for (int position : positions) {
            total += Integer.BYTES + values.getSliceLength(position);
        }
        int offset = output.reserve(total);
        Blocks.copyWithLengths(values, positions, wrappedBuffer(output.array(), offset, (int) total));
    }

    private static void encodeIntegers(IntArrayBlock values, int[] positions, byte[] bytes, int offset)
    {
        for (int index = 0; index < positions.length; index++) {
            ByteSink.setInt(bytes, offset + index * Integer.BYTES, values.getInt(positions[index]));
        }
    }

    private static void encodeShorts(ShortArrayBlock values, int[] positions, byte[] bytes, int offset)
    {
        for (int index = 0; index < positions.length; index++) {
            ByteSink.setInt(bytes, offset + index * Integer.BYTES, values.getShort(positions[index]));
        }
    }

    private void encodeBytes(ByteArrayBlock values, int[] positions, byte[] bytes, int offset)
    {
        // The excess of a boolean is overwritten by the next one
        for (int index = 0; index < positions.length; index++) {
            int value = values.getByte(positions[index]);
            ByteSink.setInt(bytes, offset + index * width, width == 1 && value != 0 ? 1 : value);
        }
    }

    private void encodeLongs(LongArrayBlock values, int[] positions, byte[] bytes, int offset)
    {
        ScalarKind kind = type.kind();
        boolean millisFromMicros = kind == ScalarKind.TIMESTAMP && type.precision() <= 3;
        // The excess of a value of four bytes is overwritten by the next one
        for (int index = 0; index < positions.length; index++) {
            long value = values.getLong(positions[index]);
            if (millisFromMicros) {
                value = floorDiv(value, Timestamps.MICROSECONDS_PER_MILLISECOND);
            }
            else if (kind == ScalarKind.TIMESTAMP_LTZ) {
                value = DateTimeEncoding.unpackMillisUtc(value);
            }
            else if (kind == ScalarKind.TIME) {
                value /= Timestamps.PICOSECONDS_PER_MILLISECOND;
            }
            ByteSink.setLong(bytes, offset + index * width, value);
        }
    }

    private void encodeWideDecimals(Int128ArrayBlock values, int[] positions, byte[] bytes, int offset)
    {
        int highBytes = width - Long.BYTES;
        for (int index = 0; index < positions.length; index++) {
            int target = offset + index * width;
            ByteSink.setLong(bytes, target, Long.reverseBytes(values.getInt128High(positions[index]) << ((Long.BYTES - highBytes) * Byte.SIZE)));
            ByteSink.setLong(bytes, target + highBytes, Long.reverseBytes(values.getInt128Low(positions[index])));
        }
    }

    private void encodeLongTimestamps(Fixed12Block values, int[] positions, byte[] bytes, int offset)
    {
        boolean zoned = type.kind() == ScalarKind.TIMESTAMP_LTZ;
        for (int index = 0; index < positions.length; index++) {
            long first = values.getFixed12First(positions[index]);
            int nanos = values.getFixed12Second(positions[index]) / Timestamps.PICOSECONDS_PER_NANOSECOND;
            long millis = zoned ? DateTimeEncoding.unpackMillisUtc(first) : floorDiv(first, 1000);
            int nanosOfMilli = zoned ? nanos : floorMod(first, 1000) * 1000 + nanos;
            int target = offset + index * width;
            if (width == INT96_BYTES) {
                ByteSink.setLong(bytes, target, floorMod(millis, MILLIS_PER_DAY) * Timestamps.NANOSECONDS_PER_MILLISECOND + nanosOfMilli);
                ByteSink.setInt(bytes, target + Long.BYTES, toIntExact(floorDiv(millis, MILLIS_PER_DAY) + JULIAN_DAY_OF_EPOCH));
            }
            else {
                ByteSink.setLong(bytes, target, millis * 1000 + nanosOfMilli / 1000);
            }
        }
    }
}

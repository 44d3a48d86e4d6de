package dev.trinopaimon.format.index.file;

import dev.trinopaimon.format.type.EpochTime;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import io.airlift.slice.Slice;
import io.trino.spi.block.Block;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Timestamps;
import io.trino.spi.type.Type;

import static io.trino.spi.type.TypeUtils.readNativeValue;
import static java.lang.Math.floorDiv;
import static java.lang.Math.floorMod;

/**
 * File indexes see every value that is not a string or binary as one long.
 */
final class IndexedValues
{
    private IndexedValues() {}

    static boolean isBytes(ScalarType type)
    {
        return StorageTypes.of(type).getJavaType() == Slice.class;
    }

    /**
     * Timestamps of more than six digits lose their nanoseconds.
     */
    static long toLong(ScalarType type, Type storageType, Block block, int position)
    {
        return switch (type.kind()) {
            case BOOLEAN -> storageType.getBoolean(block, position) ? 1 : 0;
            case TINYINT, SMALLINT, INT, BIGINT, DATE -> storageType.getLong(block, position);
            case FLOAT -> Float.floatToIntBits(RealType.REAL.getFloat(block, position));
            case DOUBLE -> Double.doubleToLongBits(storageType.getDouble(block, position));
            case TIME -> storageType.getLong(block, position) / Timestamps.PICOSECONDS_PER_MILLISECOND;
            case TIMESTAMP, TIMESTAMP_LTZ -> {
                EpochTime time = EpochTime.fromNative(storageType, readNativeValue(storageType, block, position));
                // Wraps for instants that no file can hold, which a filter may still name
                yield type.precision() <= 3 ? time.millis() : time.millis() * 1000 + time.nanosOfMilli() / 1000;
            }
            case DECIMAL, CHAR, VARCHAR, BINARY, VARBINARY -> throw new IllegalArgumentException("Not indexed as a long: " + type);
        };
    }

    /**
     * The least or the greatest native value that is indexed as the given long.
     */
    static Object toNative(ScalarType type, long value, boolean greatest)
    {
        return switch (type.kind()) {
            case BOOLEAN -> value != 0;
            case TINYINT, SMALLINT, INT, BIGINT, DATE, FLOAT -> value;
            case DOUBLE -> Double.longBitsToDouble(value);
            case TIME -> value * Timestamps.PICOSECONDS_PER_MILLISECOND;
            case TIMESTAMP, TIMESTAMP_LTZ -> {
                int lostNanos = greatest && type.precision() > 6 ? 999 : 0;
                EpochTime time = type.precision() <= 3 ? new EpochTime(value, 0) : new EpochTime(floorDiv(value, 1000), floorMod(value, 1000) * 1000 + lostNanos);
                yield time.toNative(StorageTypes.of(type));
            }
            case DECIMAL, CHAR, VARCHAR, BINARY, VARBINARY -> throw new IllegalArgumentException("Not indexed as a long: " + type);
        };
    }

    /**
     * The bytes that a bitmap index stores of the long.
     */
    static int width(ScalarType type)
    {
        return switch (type.kind()) {
            case BOOLEAN, TINYINT -> Byte.BYTES;
            case SMALLINT -> Short.BYTES;
            case INT, DATE, TIME, FLOAT -> Integer.BYTES;
            case BIGINT, DOUBLE, TIMESTAMP, TIMESTAMP_LTZ -> Long.BYTES;
            case DECIMAL, CHAR, VARCHAR, BINARY, VARBINARY -> throw new IllegalArgumentException("Not indexed as a long: " + type);
        };
    }

    static boolean isFloatingPoint(ScalarType type)
    {
        return type.kind() == ScalarKind.FLOAT || type.kind() == ScalarKind.DOUBLE;
    }

    static double toDouble(ScalarType type, long bits)
    {
        return type.kind() == ScalarKind.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    /**
     * SQL takes the two zeros as equal, and indexes do not.
     */
    static long[] equalValues(ScalarType type, long value)
    {
        if (isFloatingPoint(type) && toDouble(type, value) == 0) {
            return new long[] {0, type.kind() == ScalarKind.FLOAT ? Integer.MIN_VALUE : Long.MIN_VALUE};
        }
        return new long[] {value};
    }
}

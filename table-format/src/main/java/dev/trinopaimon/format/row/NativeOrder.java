package dev.trinopaimon.format.row;

import io.airlift.slice.Slice;
import io.trino.spi.type.Int128;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;

/**
 * Paimon's order of Trino's native values. Unlike SQL's, it is total: -0.0 is below 0.0, and NaN is the greatest value and equals itself.
 */
public final class NativeOrder
{
    private NativeOrder() {}

    public static int compare(Type type, Object left, Object right)
    {
        return switch (left) {
            case Long bits when type instanceof RealType -> Float.compare(Float.intBitsToFloat(bits.intValue()), Float.intBitsToFloat(((Long) right).intValue()));
            case Long value -> value.compareTo((Long) right);
            case Double value -> value.compareTo((Double) right);
            case Boolean value -> value.compareTo((Boolean) right);
            case Slice value -> value.compareTo((Slice) right);
            case Int128 value -> value.compareTo((Int128) right);
            case LongTimestamp value -> value.compareTo((LongTimestamp) right);
            case LongTimestampWithTimeZone value -> value.compareTo((LongTimestampWithTimeZone) right);
            default -> throw new IllegalArgumentException("Type has no order: " + type);
        };
    }
}

package dev.trinopaimon.format.row;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.EpochTime;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Int128;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * The changes of type that keep all values of a key column distinct and in order. Earlier Paimon releases let key
 * columns change type, and left the bounds in their manifests as they were.
 */
public final class TypeWidening
{
    private static final Map<ScalarKind, Integer> INTEGER_DIGITS = ImmutableMap.of(ScalarKind.TINYINT, 3, ScalarKind.SMALLINT, 5, ScalarKind.INT, 10, ScalarKind.BIGINT, 19);
    // Every whole number with so many digits is exact in the floating-point type
    private static final int FLOAT_DIGITS = 7;
    private static final int DOUBLE_DIGITS = 15;

    private TypeWidening() {}

    public static boolean isWidening(ScalarType from, ScalarType to)
    {
        if (from.withNullable(true).equals(to.withNullable(true))) {
            return true;
        }
        boolean sameKind = from.kind() == to.kind();
        int digits = INTEGER_DIGITS.getOrDefault(from.kind(), Integer.MAX_VALUE);
        return switch (to.kind()) {
            case TINYINT, SMALLINT, INT, BIGINT -> digits <= INTEGER_DIGITS.get(to.kind());
            case DECIMAL -> from.scale() <= to.scale() && (sameKind ? from.precision() - from.scale() : digits) <= to.precision() - to.scale();
            case FLOAT -> digits <= FLOAT_DIGITS;
            case DOUBLE -> digits <= DOUBLE_DIGITS || from.kind() == ScalarKind.FLOAT;
            case VARCHAR, VARBINARY -> isSameEncoding(from, to) && from.precision() <= to.precision();
            case TIME -> sameKind;
            case TIMESTAMP, TIMESTAMP_LTZ -> sameKind && from.precision() <= to.precision();
            case BOOLEAN, CHAR, BINARY, DATE -> false;
        };
    }

    /**
     * Whether a value has the same bytes in a binary row under both types, and so the same hash.
     */
    public static boolean isSameEncoding(ScalarType left, ScalarType right)
    {
        boolean sameKind = left.kind() == right.kind();
        return switch (left.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DATE, TIME -> sameKind;
            case CHAR, VARCHAR -> right.kind() == ScalarKind.CHAR || right.kind() == ScalarKind.VARCHAR;
            case BINARY, VARBINARY -> right.kind() == ScalarKind.BINARY || right.kind() == ScalarKind.VARBINARY;
            case DECIMAL -> sameKind && left.scale() == right.scale() && onSameSide(left, right, Decimals.MAX_SHORT_PRECISION);
            case TIMESTAMP, TIMESTAMP_LTZ -> sameKind && onSameSide(left, right, RowEncoder.MAX_COMPACT_TIMESTAMP_PRECISION);
        };
    }

    public static boolean isSameEncoding(List<DataField> left, List<DataField> right)
    {
        return allPairs(left, right, TypeWidening::isSameEncoding);
    }

    public static boolean isWidening(List<DataField> from, List<DataField> to)
    {
        return allPairs(from, to, TypeWidening::isWidening);
    }

    public static boolean isInteger(ScalarType type)
    {
        return INTEGER_DIGITS.containsKey(type.kind());
    }

    /**
     * Widens the values of a row, or undoes that.
     */
    public static BinaryRow convert(BinaryRow row, RowCodec from, RowCodec to)
    {
        return to.encode(IntStream.range(0, to.fields().size())
                .mapToObj(field -> from.value(row, field).map(value -> convert(value, (ScalarType) from.fields().get(field).type(), (ScalarType) to.fields().get(field).type())))
                .collect(toImmutableList()));
    }

    private static Object convert(Object value, ScalarType from, ScalarType to)
    {
        return switch (to.kind()) {
            case TINYINT, SMALLINT, INT, BIGINT -> toNumber(value, from).longValue();
            case FLOAT -> (long) Float.floatToRawIntBits(toNumber(value, from).floatValue());
            case DOUBLE -> toNumber(value, from).doubleValue();
            case DECIMAL -> {
                BigInteger unscaled = ((BigDecimal) toNumber(value, from)).setScale(to.scale(), RoundingMode.UNNECESSARY).unscaledValue();
                yield to.precision() <= Decimals.MAX_SHORT_PRECISION ? (Object) unscaled.longValueExact() : Int128.valueOf(unscaled);
            }
            case TIMESTAMP, TIMESTAMP_LTZ -> EpochTime.fromNative(StorageTypes.of(from), value).toNative(StorageTypes.of(to));
            case BOOLEAN, CHAR, VARCHAR, BINARY, VARBINARY, DATE, TIME -> value;
        };
    }

    private static Number toNumber(Object value, ScalarType type)
    {
        if (value instanceof Double number) {
            return number;
        }
        if (type.kind() == ScalarKind.FLOAT) {
            return Float.intBitsToFloat(((Long) value).intValue());
        }
        return new BigDecimal(value instanceof Int128 wide ? wide.toBigInteger() : BigInteger.valueOf((Long) value), type.scale());
    }

    private static boolean onSameSide(ScalarType left, ScalarType right, int precision)
    {
        return (left.precision() <= precision) == (right.precision() <= precision);
    }

    private static boolean allPairs(List<DataField> left, List<DataField> right, BiPredicate<ScalarType, ScalarType> test)
    {
        return left.size() == right.size() && IntStream.range(0, left.size())
                .allMatch(field -> left.get(field).type() instanceof ScalarType first && right.get(field).type() instanceof ScalarType second && test.test(first, second));
    }
}

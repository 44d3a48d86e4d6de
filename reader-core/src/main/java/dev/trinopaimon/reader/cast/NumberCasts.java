package dev.trinopaimon.reader.cast;

import dev.trinopaimon.format.type.EpochTime;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Type;
import jakarta.annotation.Nullable;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;
import static java.lang.Math.floorDiv;

/**
 * Casts to numbers. Numbers narrow as in Java; text must fit.
 */
final class NumberCasts
{
    private static final Pattern WHOLE_PART = Pattern.compile("([+-]?)(?=.)(\\d*)(?:\\.\\d*)?");

    private NumberCasts() {}

    static Optional<UnaryOperator<Object>> find(ScalarType source, ScalarType target)
    {
        Optional<Function<Object, Number>> number = switch (source.kind()) {
            case BOOLEAN -> Optional.of(value -> (boolean) value ? 1L : 0L);
            case TINYINT, SMALLINT, INT, BIGINT, DOUBLE -> Optional.of(Number.class::cast);
            case FLOAT -> Optional.of(value -> Float.intBitsToFloat((int) (long) value));
            case DECIMAL -> Optional.of(value -> decimalAsNumber(source, value, target));
            case CHAR, VARCHAR -> Optional.of(value -> parse(ScalarCasts.text(value), target));
            case TIMESTAMP, TIMESTAMP_LTZ -> {
                Type type = StorageTypes.of(source);
                boolean holdsSeconds = target.kind() == ScalarKind.INT || target.kind() == ScalarKind.BIGINT;
                yield holdsSeconds ? Optional.of(value -> floorDiv(EpochTime.fromNative(type, value).millis(), 1000)) : Optional.empty();
            }
            case BINARY, VARBINARY, DATE, TIME -> Optional.empty();
        };
        return number.map(read -> value -> toNative(read.apply(value), target));
    }

    static BigDecimal fromDecimal(ScalarType type, Object value)
    {
        return value instanceof Int128 wide ? new BigDecimal(wide.toBigInteger(), type.scale()) : BigDecimal.valueOf((long) value, type.scale());
    }

    /**
     * Returns null if the value does not fit.
     */
    @Nullable
    static Object toDecimal(BigDecimal value, ScalarType type)
    {
        // Checked first, since rescaling a huge exponent would take very long
        long wholeDigits = (long) value.precision() - value.scale();
        if (value.signum() != 0 && wholeDigits > type.precision()) {
            return null;
        }
        BigDecimal rounded = (wholeDigits < -type.scale() ? BigDecimal.ZERO : value).setScale(type.scale(), RoundingMode.HALF_UP);
        if (rounded.precision() > type.precision()) {
            return null;
        }
        return type.precision() <= Decimals.MAX_SHORT_PRECISION ? (Object) rounded.unscaledValue().longValueExact() : Int128.valueOf(rounded.unscaledValue());
    }

    private static Number decimalAsNumber(ScalarType source, Object value, ScalarType target)
    {
        if (target.kind() != ScalarKind.FLOAT && target.kind() != ScalarKind.DOUBLE) {
            return fromDecimal(source, value);
        }
        // Paimon divides short decimals in floating point, which can differ from the nearest double
        return value instanceof Long unscaled ? (double) unscaled / Decimals.longTenToNth(source.scale()) : fromDecimal(source, value).doubleValue();
    }

    private static Number parse(String text, ScalarType target)
    {
        if (target.kind() == ScalarKind.DECIMAL) {
            return new BigDecimal(text);
        }
        if (target.kind() == ScalarKind.FLOAT) {
            return Float.valueOf(text);
        }
        if (target.kind() == ScalarKind.DOUBLE) {
            return Double.valueOf(text);
        }
        Matcher matcher = WHOLE_PART.matcher(text);
        checkArgument(matcher.matches() && !text.equals("+") && !text.equals("-"), "not a number");
        Long whole = Long.valueOf(matcher.group(1) + "0" + matcher.group(2));
        checkArgument(whole.equals(toNative(whole, target)), "out of range");
        return whole;
    }

    @Nullable
    private static Object toNative(Number number, ScalarType target)
    {
        return switch (target.kind()) {
            case TINYINT -> (long) number.byteValue();
            case SMALLINT -> (long) number.shortValue();
            case INT -> (long) number.intValue();
            case BIGINT -> number.longValue();
            case FLOAT -> (long) Float.floatToRawIntBits(number.floatValue());
            case DOUBLE -> number.doubleValue();
            case DECIMAL -> toDecimal(exactValue(number), target);
            case BOOLEAN, CHAR, VARCHAR, BINARY, VARBINARY, DATE, TIME, TIMESTAMP, TIMESTAMP_LTZ -> throw new IllegalStateException("Not a number: " + target);
        };
    }

    private static BigDecimal exactValue(Number number)
    {
        return switch (number) {
            case BigDecimal decimal -> decimal;
            case Long whole -> BigDecimal.valueOf(whole);
            default -> BigDecimal.valueOf(number.doubleValue());
        };
    }
}

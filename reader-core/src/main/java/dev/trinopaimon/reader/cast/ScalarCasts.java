package dev.trinopaimon.reader.cast;

import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.UnaryOperator;

import static io.airlift.slice.Slices.utf8Slice;
import static io.airlift.slice.Slices.wrappedBuffer;
import static java.util.Locale.ENGLISH;

/**
 * Paimon's casts between scalar types, on native values of the storage types. A cast gives null for a decimal that does
 * not fit, and throws {@link IllegalArgumentException} for a value that it cannot convert.
 */
final class ScalarCasts
{
    private ScalarCasts() {}

    static Optional<UnaryOperator<Object>> find(ScalarType source, ScalarType target, ZoneId zone)
    {
        Optional<UnaryOperator<Object>> found = switch (target.kind()) {
            case BOOLEAN -> toBoolean(source);
            case TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DECIMAL -> NumberCasts.find(source, target);
            case CHAR, VARCHAR -> toText(source, target, zone);
            case BINARY, VARBINARY -> isText(source) || isBinary(source) ? Optional.of(value -> fitBytes((Slice) value, target)) : Optional.empty();
            case DATE, TIME, TIMESTAMP, TIMESTAMP_LTZ -> TemporalCasts.find(source, target, zone);
        };
        return found.map(cast -> value -> {
            try {
                return cast.apply(value);
            }
            catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
                throw new IllegalArgumentException("cannot cast '%s' to %s".formatted(ValueText.formatter(source, zone).orElseThrow().apply(value), target.withNullable(true)), e);
            }
        });
    }

    static boolean isInteger(ScalarType type)
    {
        return type.kind() == ScalarKind.TINYINT || type.kind() == ScalarKind.SMALLINT || type.kind() == ScalarKind.INT || type.kind() == ScalarKind.BIGINT;
    }

    static boolean isText(ScalarType type)
    {
        return type.kind() == ScalarKind.CHAR || type.kind() == ScalarKind.VARCHAR;
    }

    static boolean isTimestamp(ScalarType type)
    {
        return type.kind() == ScalarKind.TIMESTAMP || type.kind() == ScalarKind.TIMESTAMP_LTZ;
    }

    static String text(Object value)
    {
        return ((Slice) value).toStringUtf8();
    }

    private static boolean isBinary(ScalarType type)
    {
        return type.kind() == ScalarKind.BINARY || type.kind() == ScalarKind.VARBINARY;
    }

    private static Optional<UnaryOperator<Object>> toBoolean(ScalarType source)
    {
        if (isInteger(source)) {
            return Optional.of(value -> (long) value != 0);
        }
        if (!isText(source)) {
            return Optional.empty();
        }
        return Optional.of(value -> switch (text(value).toLowerCase(ENGLISH)) {
            case "true", "t", "yes", "y", "1" -> true;
            case "false", "f", "no", "n", "0" -> false;
            default -> throw new IllegalArgumentException("not a boolean");
        });
    }

    private static Optional<UnaryOperator<Object>> toText(ScalarType source, ScalarType target, ZoneId zone)
    {
        if (isBinary(source)) {
            return Optional.of(value -> value);
        }
        if (isText(source)) {
            return Optional.of(value -> fitText((Slice) value, target));
        }

        return ValueText.formatter(source, zone).map(text -> value -> fitText(utf8Slice(text.apply(value)), target));
    }

    private static Slice fitText(Slice text, ScalarType type)
    {
        int spare = type.precision() - SliceUtf8.countCodePoints(text);
        if (spare < 0) {
            return SliceUtf8.substring(text, 0, type.precision());
        }
        if (spare == 0 || type.kind() == ScalarKind.VARCHAR) {
            return text;
        }
        byte[] padded = Arrays.copyOf(text.getBytes(), text.length() + spare);
        Arrays.fill(padded, text.length(), padded.length, (byte) ' ');
        return wrappedBuffer(padded);
    }

    private static Slice fitBytes(Slice bytes, ScalarType type)
    {
        if (type.kind() == ScalarKind.VARBINARY && bytes.length() <= type.precision()) {
            return bytes;
        }
        return wrappedBuffer(Arrays.copyOf(bytes.getBytes(), type.precision()));
    }
}

package dev.trinopaimon.product.differential;

import com.google.common.base.CharMatcher;
import com.google.common.math.IntMath;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeChecks;
import org.apache.paimon.types.DataTypeFamily;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.MultisetType;
import org.apache.paimon.types.RowType;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * What SQL makes of the plain Java values of Paimon types: their literals and their order.
 */
public final class SqlValues
{
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm:ss.SSS");
    private static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSSSSS");

    private SqlValues() {}

    /**
     * Removes what the SQL type cannot tell: the padding of a CHAR, and digits that a time does not declare.
     */
    public static Object normalize(DataType type, Object value)
    {
        return switch (value) {
            case null -> null;
            case List<?> elements when type.is(DataTypeRoot.VECTOR) -> elements;
            case String text when type.is(DataTypeRoot.CHAR) -> CharMatcher.is(' ').trimTrailingFrom(text);
            case LocalTime time -> time.withNano(declaredNanos(type, time.getNano()));
            case LocalDateTime timestamp -> timestamp.withNano(declaredNanos(type, timestamp.getNano()));
            case Instant instant -> Instant.ofEpochSecond(instant.getEpochSecond(), declaredNanos(type, instant.getNano()));
            case List<?> elements when type instanceof ArrayType array -> elements.stream().map(element -> normalize(array.getElementType(), element)).toList();
            case List<?> fields -> IntStream.range(0, fields.size()).mapToObj(field -> normalize(((RowType) type).getTypeAt(field), fields.get(field))).toList();
            case Map<?, ?> map -> {
                MapType mapType = type instanceof MultisetType multiset ? DataTypes.MAP(multiset.getElementType(), DataTypes.INT()) : (MapType) type;
                Map<Object, Object> entries = new LinkedHashMap<>();
                map.forEach((key, entry) -> entries.put(normalize(mapType.getKeyType(), key), normalize(mapType.getValueType(), entry)));
                yield entries;
            }
            default -> value;
        };
    }

    public static boolean hasLiteral(DataType type)
    {
        return type.is(DataTypeFamily.PREDEFINED) && !type.is(DataTypeRoot.VARIANT);
    }

    /**
     * A constant of exactly the column's type, so that the column is compared without a cast.
     */
    public static String literal(DataType type, Object value)
    {
        return switch (value) {
            case byte[] bytes -> "X'%s'".formatted(HexFormat.of().formatHex(bytes));
            case String text when type.is(DataTypeRoot.VARCHAR) -> quote(text);
            case BigDecimal decimal -> cast(decimal.toPlainString(), type.nullable().asSQLString());
            case Float real -> cast(real.toString(), "REAL");
            case LocalTime time -> cast(TIME.format(time), type.nullable().asSQLString());
            case LocalDateTime timestamp -> cast(TIMESTAMP.format(timestamp), type.nullable().asSQLString());
            case Instant instant -> cast(TIMESTAMP.format(instant.atOffset(ZoneOffset.ofHours(-8))) + " -08:00", "TIMESTAMP(%s) WITH TIME ZONE".formatted(DataTypeChecks.getPrecision(type)));
            default -> cast(value.toString(), type.nullable().asSQLString());
        };
    }

    public static String quote(String text)
    {
        return "'" + text.replace("'", "''") + "'";
    }

    /**
     * Returns empty if one of the values is NaN, which is neither less than, equal to nor greater than anything.
     */
    public static OptionalInt compare(DataType type, Object left, Object right)
    {
        if (left instanceof Float || left instanceof Double) {
            // Adding zero turns -0.0 into 0.0
            double first = ((Number) left).doubleValue() + 0.0;
            double second = ((Number) right).doubleValue() + 0.0;
            return Double.isNaN(first) || Double.isNaN(second) ? OptionalInt.empty() : OptionalInt.of(Double.compare(first, second));
        }
        return OptionalInt.of(switch (left) {
            case byte[] bytes -> Arrays.compareUnsigned(bytes, (byte[]) right);
            case String text -> Arrays.compareUnsigned(text.getBytes(UTF_8), ((String) right).getBytes(UTF_8));
            case BigDecimal decimal -> decimal.compareTo((BigDecimal) right);
            case Number number -> Long.compare(number.longValue(), ((Number) right).longValue());
            case Boolean flag -> flag.compareTo((Boolean) right);
            case LocalDate date -> date.compareTo((LocalDate) right);
            case LocalTime time -> time.compareTo((LocalTime) right);
            case LocalDateTime timestamp -> timestamp.compareTo((LocalDateTime) right);
            case Instant instant -> instant.compareTo((Instant) right);
            default -> throw new IllegalArgumentException("No order for " + type);
        });
    }

    private static String cast(String text, String type)
    {
        return "CAST(%s AS %s)".formatted(quote(text), type);
    }

    private static int declaredNanos(DataType type, int nanos)
    {
        return nanos - nanos % IntMath.pow(10, 9 - DataTypeChecks.getPrecision(type));
    }
}

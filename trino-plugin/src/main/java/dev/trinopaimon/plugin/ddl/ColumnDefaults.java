package dev.trinopaimon.plugin.ddl;

import com.google.common.base.Utf8;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.plugin.type.SqlLiterals;
import dev.trinopaimon.reader.cast.Casts;
import io.trino.spi.TrinoException;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.StandardErrorCode.INVALID_DEFAULT_COLUMN_VALUE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNullElse;

/**
 * Converts between SQL literals and Paimon's column defaults, which are text that a writer casts to the column's type.
 */
final class ColumnDefaults
{
    private static final Pattern QUOTED_LITERAL = Pattern.compile("([^']*)'(.*)'", Pattern.DOTALL);
    private static final Pattern RADIX_LITERAL = Pattern.compile("(-?)0([xob])(\\p{XDigit}+)");
    private static final Pattern TIMESTAMP = Pattern.compile("(\\d{4}-\\d{1,2}-\\d{1,2})(?: (\\d{1,2}:\\d{1,2}(?::\\d{1,2}(?:\\.\\d+)?)?))?\\s*(.*)");
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("u-M-d", ENGLISH);
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder().appendPattern("H:m[:s]").optionalStart().appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true).toFormatter(ENGLISH);

    private ColumnDefaults() {}

    /**
     * Returns empty if the column has no default that a SQL literal can express.
     */
    static Optional<String> toLiteral(DataField field, ZoneId zone)
    {
        if (!(field.type() instanceof ScalarType type)) {
            return Optional.empty();
        }
        try {
            return field.defaultValue().flatMap(text -> Casts.parse(unquote(text), type, zone)).map(value -> SqlLiterals.of(type, value));
        }
        catch (IllegalArgumentException _) {
            // Paimon cannot use it either, and the column must still be readable
            return Optional.empty();
        }
    }

    /**
     * Returns empty for NULL.
     *
     * @param zone the zone in which Paimon reads zoned defaults
     */
    static Optional<String> fromLiteral(DataField field, String literal, ZoneId sessionZone, ZoneId zone)
    {
        if (literal.equalsIgnoreCase("null")) {
            return Optional.empty();
        }
        try {
            checkArgument(field.type() instanceof ScalarType, "only scalar columns can have one");
            ScalarType type = (ScalarType) field.type();
            String text = toText(type, literal, sessionZone, zone);
            checkArgument(Casts.parse(unquote(text), type, zone).isPresent(), "it is out of range");
            return Optional.of(text);
        }
        catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw new TrinoException(INVALID_DEFAULT_COLUMN_VALUE, "Paimon cannot store %s as the default of column '%s': %s".formatted(literal, field.name(), e.getMessage()), e);
        }
    }

    private static String toText(ScalarType type, String literal, ZoneId sessionZone, ZoneId zone)
    {
        String value = valueOf(literal);
        return switch (type.kind()) {
            case BOOLEAN -> Boolean.toString(OptionValues.parseBoolean(value));
            case TINYINT, SMALLINT, INT, BIGINT -> parseNumber(value).toBigIntegerExact().toString();
            case DECIMAL -> parseNumber(value).setScale(type.scale(), RoundingMode.HALF_UP).toPlainString();
            case FLOAT -> Float.toString(Float.parseFloat(value.replace("_", "")));
            case DOUBLE -> Double.toString(Double.parseDouble(value.replace("_", "")));
            case CHAR, VARCHAR, BINARY, VARBINARY -> quote(value);
            case DATE -> quote(LocalDate.parse(value.trim(), DATE).toString());
            case TIME -> {
                LocalTime time = LocalTime.parse(value.trim(), TIME);
                checkArgument(time.equals(time.truncatedTo(ChronoUnit.MILLIS)), "times have milliseconds");
                yield quote(ISO_LOCAL_TIME.format(time));
            }
            case TIMESTAMP, TIMESTAMP_LTZ -> quote(timestampText(type, value, sessionZone, zone));
        };
    }

    private static String valueOf(String literal)
    {
        Matcher quoted = QUOTED_LITERAL.matcher(literal);
        if (!quoted.matches()) {
            return literal;
        }
        if (!quoted.group(1).equalsIgnoreCase("X")) {
            return quoted.group(2).replace("''", "'");
        }
        byte[] bytes = HexFormat.of().parseHex(quoted.group(2));
        checkArgument(Utf8.isWellFormed(bytes), "defaults are text, and these bytes are not UTF-8");
        return new String(bytes, UTF_8);
    }

    private static BigDecimal parseNumber(String text)
    {
        String digits = text.trim().replace("_", "").toLowerCase(ENGLISH);
        Matcher matcher = RADIX_LITERAL.matcher(digits);
        if (!matcher.matches()) {
            return new BigDecimal(digits);
        }
        int radix = switch (matcher.group(2)) {
            case "x" -> 16;
            case "o" -> 8;
            default -> 2;
        };
        return new BigDecimal(new BigInteger(matcher.group(1) + matcher.group(3), radix));
    }

    private static String timestampText(ScalarType type, String text, ZoneId sessionZone, ZoneId zone)
    {
        Matcher parts = TIMESTAMP.matcher(text.trim());
        checkArgument(parts.matches(), "it is not a timestamp with a four-digit year");
        LocalDateTime local = LocalDate.parse(parts.group(1), DATE).atTime(LocalTime.parse(requireNonNullElse(parts.group(2), "0:0"), TIME));
        if (type.kind() == ScalarKind.TIMESTAMP_LTZ) {
            Instant instant = local.atZone(parts.group(3).isEmpty() ? sessionZone : ZoneId.of(parts.group(3))).toInstant();
            local = LocalDateTime.ofInstant(instant, zone);
            checkArgument(local.atZone(zone).toInstant().equals(instant), "its local time occurs twice in %s", zone);
        }
        return local.toLocalDate() + " " + ISO_LOCAL_TIME.format(local);
    }

    // Paimon strips the outer quotes and knows no escapes
    private static String quote(String text)
    {
        return "'" + text + "'";
    }

    private static String unquote(String text)
    {
        return text.length() >= 2 && text.startsWith("'") && text.endsWith("'") ? text.substring(1, text.length() - 1) : text;
    }
}

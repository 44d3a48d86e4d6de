package dev.trinopaimon.format.testing;

import java.math.BigDecimal;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.stream.Collectors.joining;

/**
 * One text form for rows from Paimon, Trino and models, so that they compare by value and fail readably.
 * <p>
 * Values are plain Java: boxed primitives, {@code BigDecimal}, {@code String}, {@code byte[]}, {@code LocalDate},
 * {@code LocalTime}, {@code LocalDateTime}, {@code Instant}, {@code List} for arrays and rows, {@code Map}, and null.
 */
public final class TextRows
{
    private TextRows() {}

    public static List<Object> row(Object... values)
    {
        return Arrays.asList(values);
    }

    /**
     * Formats and sorts rows.
     */
    public static List<String> of(Collection<? extends List<?>> rows)
    {
        return rows.stream().map(TextRows::format).sorted().collect(toImmutableList());
    }

    public static String format(List<?> row)
    {
        return row.stream().map(TextRows::formatValue).collect(joining("|"));
    }

    public static String formatValue(Object value)
    {
        return switch (value) {
            case null -> "null";
            case byte[] bytes -> HexFormat.of().formatHex(bytes);
            case BigDecimal decimal -> decimal.toPlainString();
            case ZonedDateTime zoned -> zoned.toInstant().toString();
            case List<?> list -> list.stream().map(TextRows::formatValue).collect(joining(",", "[", "]"));
            case Map<?, ?> map -> map.entrySet().stream().map(entry -> formatValue(entry.getKey()) + "=" + formatValue(entry.getValue())).sorted().collect(joining(",", "{", "}"));
            default -> value.toString();
        };
    }
}

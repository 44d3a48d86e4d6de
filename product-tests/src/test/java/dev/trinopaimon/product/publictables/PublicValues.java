package dev.trinopaimon.product.publictables;

import dev.trinopaimon.format.testing.TextRows;
import io.trino.spi.type.Type;
import io.trino.testing.MaterializedRow;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

/**
 * Trino's result values in the text form of the public tables' expected rows, and as SQL literals.
 */
final class PublicValues
{
    private PublicValues() {}

    static String formatRow(List<Object> row)
    {
        return row.stream().map(PublicValues::format).collect(joining("|"));
    }

    static String literal(Type type, Object value)
    {
        String text = switch (value) {
            case LocalDateTime _ -> format(value).replace('T', ' ');
            case ZonedDateTime _ -> format(value).replace('T', ' ') + " UTC";
            default -> format(value).replace("'", "''");
        };
        return value instanceof byte[] ? "X'%s'".formatted(text) : "CAST('%s' AS %s)".formatted(text, type.getDisplayName());
    }

    @SuppressWarnings("unchecked")
    static int compare(Object left, Object right)
    {
        if (left instanceof byte[] bytes) {
            return Arrays.compareUnsigned(bytes, (byte[]) right);
        }
        return ((Comparable<Object>) left).compareTo(right);
    }

    private static String format(Object value)
    {
        return switch (value) {
            case null -> "null";
            case MaterializedRow row -> "(" + formatRow(row.getFields()) + ")";
            case List<?> list -> list.stream().map(PublicValues::format).collect(joining(", ", "[", "]"));
            case Map<?, ?> map -> map.entrySet().stream()
                    .sorted(comparing(entry -> format(entry.getKey())))
                    .map(entry -> format(entry.getKey()) + "=" + format(entry.getValue()))
                    .collect(joining(", ", "{", "}"));
            case ZonedDateTime zoned -> zoned.withZoneSameInstant(ZoneOffset.UTC).toLocalDateTime().toString();
            default -> TextRows.formatValue(value);
        };
    }
}

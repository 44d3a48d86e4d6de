package dev.trinopaimon.format.options;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;

import java.time.Duration;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;

/**
 * Parsers for option values as Paimon spells them. Each throws {@link IllegalArgumentException} saying what it expected.
 */
public final class OptionValues
{
    private static final Pattern QUANTITY = Pattern.compile("(\\d{1,18})\\s*(\\D*)");

    private OptionValues() {}

    public static String parseText(String value)
    {
        return value;
    }

    public static boolean parseBoolean(String value)
    {
        checkArgument(value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false"), "expected true or false");
        return Boolean.parseBoolean(value);
    }

    public static int parseInt(String value)
    {
        long number = parseLong(value);
        checkArgument(number == (int) number, "expected a 32-bit integer");
        return (int) number;
    }

    public static long parseLong(String value)
    {
        try {
            return Long.parseLong(value);
        }
        catch (NumberFormatException e) {
            throw new IllegalArgumentException("expected an integer", e);
        }
    }

    public static double parseDouble(String value)
    {
        try {
            return Double.parseDouble(value);
        }
        catch (NumberFormatException e) {
            throw new IllegalArgumentException("expected a number", e);
        }
    }

    /**
     * Splits at commas and trims each name.
     */
    public static List<String> parseNames(String value)
    {
        return Splitter.on(',').trimResults().omitEmptyStrings().splitToList(value);
    }

    public static long parseBytes(String value)
    {
        String expected = "expected a size such as '256 mb'";
        Matcher quantity = quantity(value, expected);
        int shift = switch (quantity.group(2)) {
            case "", "b", "bytes" -> 0;
            case "k", "kb", "kibibytes" -> 10;
            case "m", "mb", "mebibytes" -> 20;
            case "g", "gb", "gibibytes" -> 30;
            case "t", "tb", "tebibytes" -> 40;
            default -> throw new IllegalArgumentException(expected);
        };
        long number = Long.parseLong(quantity.group(1));
        checkArgument(Long.numberOfLeadingZeros(number) > shift, "the size is too large");
        return number << shift;
    }

    public static Duration parseDuration(String value)
    {
        String expected = "expected a duration such as '1 h'";
        Matcher quantity = quantity(value, expected);
        ChronoUnit unit = switch (quantity.group(2)) {
            case "d", "day", "days" -> ChronoUnit.DAYS;
            case "h", "hour", "hours" -> ChronoUnit.HOURS;
            case "m", "min", "minute", "minutes" -> ChronoUnit.MINUTES;
            case "s", "sec", "secs", "second", "seconds" -> ChronoUnit.SECONDS;
            case "", "ms", "milli", "millis", "millisecond", "milliseconds" -> ChronoUnit.MILLIS;
            case "µs", "micro", "micros", "microsecond", "microseconds" -> ChronoUnit.MICROS;
            case "ns", "nano", "nanos", "nanosecond", "nanoseconds" -> ChronoUnit.NANOS;
            default -> throw new IllegalArgumentException(expected);
        };
        try {
            return Duration.of(Long.parseLong(quantity.group(1)), unit);
        }
        catch (ArithmeticException e) {
            throw new IllegalArgumentException("the duration is too long", e);
        }
    }

    public static DateTimeFormatter parseTimePattern(String value)
    {
        try {
            return DateTimeFormatter.ofPattern(value, Locale.ROOT);
        }
        catch (RuntimeException e) {
            // Some bad patterns get a ClassCastException from the JDK
            throw new IllegalArgumentException("expected a pattern such as 'yyyyMMdd': " + e.getMessage(), e);
        }
    }

    /**
     * Takes a constant in any letter case, with dashes or underscores.
     */
    public static <T extends Enum<T>> Function<String, T> enumParser(Class<T> type)
    {
        List<T> constants = ImmutableList.copyOf(type.getEnumConstants());
        return value -> constants.stream()
                .filter(constant -> constant.name().equalsIgnoreCase(value.replace('-', '_')))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("expected one of " + constants.stream().map(OptionValues::spelling).collect(joining(", "))));
    }

    /**
     * How Paimon stores an enum constant.
     */
    public static String spelling(Enum<?> constant)
    {
        return constant.name().toLowerCase(ENGLISH).replace('_', '-');
    }

    private static Matcher quantity(String value, String expected)
    {
        Matcher matcher = QUANTITY.matcher(value.trim().toLowerCase(ENGLISH));
        checkArgument(matcher.matches(), "%s", expected);
        return matcher;
    }
}

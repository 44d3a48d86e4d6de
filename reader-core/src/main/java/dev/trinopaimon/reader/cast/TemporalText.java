package dev.trinopaimon.reader.cast;

import com.google.common.base.Strings;
import com.google.common.math.IntMath;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.temporal.ChronoField;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;
import static java.time.ZoneOffset.UTC;

/**
 * Parses dates and times in the forms that Paimon accepts. A plain integer counts days or fractions of seconds.
 */
final class TemporalText
{
    private static final Pattern COUNT = Pattern.compile("-?\\d+");
    private static final Pattern DATE = Pattern.compile(" ?(\\d+)(?:-(\\d+)(?:-(\\d+))?)?(?: .*)?");
    private static final Pattern TIME = Pattern.compile(" *(\\d+)(?::(\\d+)(?::(\\d+)(?:\\.(\\d*))?)?)? *(?:([+-])(\\d+)(?::(\\d+))?)? *");
    private static final Pattern TIMESTAMP = Pattern.compile("(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:[ T](\\d\\d?):(\\d\\d?)(?::(\\d\\d?)(?:\\.(\\d{0,9}))?)?)?");

    private TemporalText() {}

    static long parseEpochDay(String text)
    {
        if (COUNT.matcher(text).matches()) {
            return Integer.parseInt(text);
        }
        Matcher date = match(DATE, text);
        checkArgument(number(date, 1, 0) <= 9999, "the year is out of range");
        return LocalDate.of(number(date, 1, 0), number(date, 2, 1), number(date, 3, 1)).toEpochDay();
    }

    static long parseMillisOfDay(String text)
    {
        if (COUNT.matcher(text).matches()) {
            return ChronoField.MILLI_OF_DAY.checkValidValue(Long.parseLong(text));
        }
        Matcher time = match(TIME, text);
        // Paimon adds an offset to the time, and rounds the fraction
        int sign = "-".equals(time.group(5)) ? -1 : 1;
        long minutes = number(time, 1, 0) * 60L + number(time, 2, 0) + sign * (number(time, 6, 0) * 60L + number(time, 7, 0));
        return ChronoField.MILLI_OF_DAY.checkValidValue((minutes * 60 + number(time, 3, 0)) * 1000 + (fraction(time.group(4), 4) + 5) / 10);
    }

    static LocalDateTime parseTimestamp(String text, ScalarType type)
    {
        int nanosPerUnit = IntMath.pow(10, 9 - type.precision());
        if (type.kind() == ScalarKind.TIMESTAMP && COUNT.matcher(text).matches()) {
            checkArgument(type.precision() % 3 == 0, "a count needs a precision of 0, 3, 6 or 9");
            return LocalDateTime.ofInstant(Instant.EPOCH.plus(Duration.ofNanos(nanosPerUnit).multipliedBy(Long.parseLong(text))), UTC);
        }
        Matcher parts = match(TIMESTAMP, text);
        YearMonth month = YearMonth.of(number(parts, 1, 0), number(parts, 2, 0));
        int day = Math.min(ChronoField.DAY_OF_MONTH.checkValidIntValue(number(parts, 3, 0)), month.lengthOfMonth());
        return month.atDay(day).atTime(number(parts, 4, 0), number(parts, 5, 0), number(parts, 6, 0), fraction(parts.group(7), 9) / nanosPerUnit * nanosPerUnit);
    }

    private static Matcher match(Pattern pattern, String text)
    {
        Matcher matcher = pattern.matcher(text);
        checkArgument(matcher.matches(), "unknown form");
        return matcher;
    }

    private static int number(Matcher matcher, int group, int absent)
    {
        return matcher.group(group) == null ? absent : Integer.parseInt(matcher.group(group));
    }

    private static int fraction(String digits, int width)
    {
        return Integer.parseInt(Strings.padEnd(Strings.nullToEmpty(digits), width, '0').substring(0, width));
    }
}

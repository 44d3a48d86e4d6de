package dev.trinopaimon.format.options;

import com.google.common.collect.ImmutableList;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Locale.ENGLISH;

/**
 * Sizes and durations, in Paimon's spellings ('256 mb', '7 days') and in Trino's ('1.5GB', '7d').
 * Paimon takes only whole numbers, and lacks some of Trino's units.
 */
public final class Quantities
{
    private static final Pattern QUANTITY = Pattern.compile("(\\d{1,30}(?:\\.\\d{1,30})?)\\s*(\\D*)");
    private static final BigInteger NANOS_PER_SECOND = BigInteger.valueOf(1_000_000_000);

    private static final Scale SIZES = new Scale(
            "expected a size such as '256 mb'",
            ImmutableList.of(
                    new Unit(1L << 60, ImmutableList.of(), ImmutableList.of("eb")),
                    new Unit(1L << 50, ImmutableList.of(), ImmutableList.of("pb")),
                    new Unit(1L << 40, ImmutableList.of("tb", "t", "tebibytes"), ImmutableList.of("tib")),
                    new Unit(1L << 30, ImmutableList.of("gb", "g", "gibibytes"), ImmutableList.of("gib")),
                    new Unit(1L << 20, ImmutableList.of("mb", "m", "mebibytes"), ImmutableList.of("mib")),
                    new Unit(1L << 10, ImmutableList.of("kb", "k", "kibibytes"), ImmutableList.of("kib")),
                    new Unit(1, ImmutableList.of("b", "bytes", ""), ImmutableList.of("byte"))));

    private static final Scale DURATIONS = new Scale(
            "expected a duration such as '1 h'",
            ImmutableList.of(
                    new Unit(Duration.ofDays(1).toNanos(), ImmutableList.of("d", "day", "days"), ImmutableList.of()),
                    new Unit(Duration.ofHours(1).toNanos(), ImmutableList.of("h", "hour", "hours"), ImmutableList.of("hr", "hrs")),
                    new Unit(Duration.ofMinutes(1).toNanos(), ImmutableList.of("min", "m", "minute", "minutes"), ImmutableList.of("mins")),
                    new Unit(Duration.ofSeconds(1).toNanos(), ImmutableList.of("s", "sec", "secs", "second", "seconds"), ImmutableList.of()),
                    new Unit(Duration.ofMillis(1).toNanos(), ImmutableList.of("ms", "milli", "millis", "millisecond", "milliseconds", ""), ImmutableList.of()),
                    new Unit(1000, ImmutableList.of("micros", "µs", "micro", "microsecond", "microseconds"), ImmutableList.of("us")),
                    new Unit(1, ImmutableList.of("ns", "nano", "nanos", "nanosecond", "nanoseconds"), ImmutableList.of())));

    private Quantities() {}

    static long parseBytes(String text)
    {
        BigInteger bytes = SIZES.parse(text).amount();
        checkArgument(bytes.bitLength() < Long.SIZE, "the size is too large");
        return bytes.longValue();
    }

    static Duration parseDuration(String text)
    {
        BigInteger[] secondsAndNanos = DURATIONS.parse(text).amount().divideAndRemainder(NANOS_PER_SECOND);
        checkArgument(secondsAndNanos[0].bitLength() < Long.SIZE, "the duration is too long");
        return Duration.ofSeconds(secondsAndNanos[0].longValue(), secondsAndNanos[1].longValue());
    }

    static String spellBytes(String text)
    {
        return SIZES.spell(text);
    }

    static String spellDuration(String text)
    {
        return DURATIONS.spell(text);
    }

    /**
     * Refuses the spellings of a retention that mean far less than they seem to: Paimon reads '30' as milliseconds, and '6M' as minutes.
     *
     * @param leastBareMillis the smallest number, apart from 0, that may stand without a unit
     */
    public static void checkRetention(String text, long leastBareMillis)
    {
        Quantity quantity = DURATIONS.parse(text);
        String number = quantity.number().toPlainString();
        if (quantity.number().signum() == 0) {
            return;
        }
        checkArgument(
                !quantity.label().isEmpty() || quantity.number().compareTo(BigDecimal.valueOf(leastBareMillis)) >= 0,
                "expected a number with a unit, such as '%s d', because a bare number means milliseconds",
                number);
        checkArgument(!quantity.label().equals("M"), "expected a clear unit, such as '%s min' or '90 d', because 'M' means minutes, not months", number);
    }

    /**
     * @param factor bytes or nanoseconds
     * @param paimonLabels the first is the one that is written, and an empty one stands for a bare number
     */
    private record Unit(long factor, List<String> paimonLabels, List<String> otherLabels) {}

    private record Quantity(BigDecimal number, String label, BigInteger amount, boolean paimonParses) {}

    /**
     * @param units the largest first
     */
    private record Scale(String expected, List<Unit> units)
    {
        Quantity parse(String text)
        {
            Matcher parts = QUANTITY.matcher(text.strip());
            checkArgument(parts.matches(), "%s", expected);
            BigDecimal number = new BigDecimal(parts.group(1));
            String label = parts.group(2).toLowerCase(ENGLISH);
            for (Unit unit : units) {
                boolean paimonLabel = unit.paimonLabels().contains(label);
                if (paimonLabel || unit.otherLabels().contains(label)) {
                    BigInteger amount = number.multiply(BigDecimal.valueOf(unit.factor())).setScale(0, RoundingMode.HALF_UP).toBigInteger();
                    boolean fitsLong = number.scale() == 0 && number.toBigInteger().bitLength() < Long.SIZE;
                    return new Quantity(number, parts.group(2), amount, paimonLabel && fitsLong);
                }
            }
            throw new IllegalArgumentException(expected);
        }

        /**
         * Keeps a spelling that Paimon parses, and gives any other in the largest unit that divides it.
         */
        String spell(String text)
        {
            Quantity quantity = parse(text);
            if (quantity.paimonParses()) {
                return text.strip();
            }
            Unit unit = units.stream()
                    .filter(candidate -> !candidate.paimonLabels().isEmpty() && quantity.amount().mod(BigInteger.valueOf(candidate.factor())).signum() == 0)
                    .findFirst()
                    .orElseThrow();
            return quantity.amount().divide(BigInteger.valueOf(unit.factor())) + " " + unit.paimonLabels().getFirst();
        }
    }
}

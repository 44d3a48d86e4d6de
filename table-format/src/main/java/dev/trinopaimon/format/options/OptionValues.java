package dev.trinopaimon.format.options;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Locale.ENGLISH;

/**
 * Parsers for values as Paimon spells them and as users type them. Each throws {@link IllegalArgumentException} saying what it expected.
 */
public final class OptionValues
{
    private static final CharMatcher WORD_BREAK = CharMatcher.anyOf("_ ");

    private OptionValues() {}

    public static boolean parseBoolean(String value)
    {
        return Boolean.parseBoolean(parseChoice(ImmutableList.of("true", "false"), value).orElseThrow(() -> new IllegalArgumentException("expected true or false")));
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
            return Long.parseLong(value.strip());
        }
        catch (NumberFormatException e) {
            throw new IllegalArgumentException("expected an integer", e);
        }
    }

    public static double parseDouble(String value)
    {
        Double number = Doubles.tryParse(value.strip());
        checkArgument(number != null && Double.isFinite(number), "expected a number");
        return number;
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
        return Quantities.parseBytes(value);
    }

    public static Duration parseDuration(String value)
    {
        return Quantities.parseDuration(value);
    }

    /**
     * Takes a constant in any letter case, with dashes or underscores.
     */
    public static <T extends Enum<T>> Function<String, T> enumParser(Class<T> type)
    {
        List<T> constants = ImmutableList.copyOf(type.getEnumConstants());
        List<String> spellings = ImmutableList.copyOf(Lists.transform(constants, OptionValues::spelling));
        return choiceParser(spellings).andThen(choice -> constants.get(spellings.indexOf(choice)));
    }

    /**
     * Takes a choice in any letter case, with dashes, underscores or blanks between its words, and returns it as it is listed.
     */
    static Function<String, String> choiceParser(List<String> choices)
    {
        return value -> parseChoice(choices, value).orElseThrow(() -> new IllegalArgumentException("expected one of " + String.join(", ", choices)));
    }

    /**
     * How Paimon stores an enum constant.
     */
    public static String spelling(Enum<?> constant)
    {
        return constant.name().toLowerCase(ENGLISH).replace('_', '-');
    }

    private static Optional<String> parseChoice(List<String> choices, String value)
    {
        String typed = WORD_BREAK.replaceFrom(value.strip(), '-');
        return choices.stream().filter(choice -> WORD_BREAK.replaceFrom(choice, '-').equalsIgnoreCase(typed)).findFirst();
    }
}

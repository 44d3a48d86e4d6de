package dev.trinopaimon.format.options;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import dev.trinopaimon.format.options.OptionType.Kind;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;

/**
 * The types that the rows of {@link OptionTable} use.
 */
final class OptionTypes
{
    private static final long LEAST_BARE_RETENTION_MILLIS = 10_000;
    // Paimon counts durations in milliseconds, and adds them to the present time
    private static final Duration LONGEST_DURATION = Duration.ofMillis(Long.MAX_VALUE);
    private static final Set<String> CODECS = ImmutableSet.of(
            "zstd", "zstandard", "snappy", "gzip", "zlib", "deflate", "lz4", "lz4_raw", "lzo", "brotli", "bzip2", "xz", "none", "null", "uncompressed");

    static final OptionType<Boolean> BOOLEAN = OptionType.of(Kind.BOOLEAN, OptionValues::parseBoolean, OptionTypes::lowerCase);
    static final OptionType<Integer> INT = OptionType.of(Kind.INT, OptionValues::parseInt, String::strip);
    static final OptionType<Integer> POSITIVE_INT = INT.where(value -> value > 0, "expected a positive integer");
    static final OptionType<Long> LONG = OptionType.of(Kind.LONG, OptionValues::parseLong, String::strip);
    static final OptionType<Long> POSITIVE_LONG = LONG.where(value -> value > 0, "expected a positive integer");
    static final OptionType<Double> NUMBER = OptionType.of(Kind.NUMBER, OptionValues::parseDouble, String::strip);
    static final OptionType<Double> RATIO = NUMBER.where(value -> value >= 0 && value <= 1, "it must be between 0 and 1");
    static final OptionType<Double> PROBABILITY = NUMBER.where(value -> value > 0 && value < 1, "expected a number between 0 and 1");

    static final OptionType<Long> SIZE = OptionType.of(Kind.SIZE, Quantities::parseBytes, Quantities::spellBytes);
    static final OptionType<Long> POSITIVE_SIZE = SIZE.where(bytes -> bytes > 0, "expected a positive size");
    /**
     * A size for the Parquet or ORC library, which takes no unit.
     */
    static final OptionType<Long> BYTE_COUNT = OptionType.of(Kind.SIZE, Quantities::parseBytes, value -> String.valueOf(Quantities.parseBytes(value)));

    static final OptionType<Long> PAGE_BYTES = BYTE_COUNT.where(bytes -> bytes <= Integer.MAX_VALUE, "it must be under 2 gb");
    static final OptionType<Duration> DURATION = OptionType.of(Kind.DURATION, Quantities::parseDuration, Quantities::spellDuration)
            .whereNew(duration -> duration.compareTo(LONGEST_DURATION) <= 0, "the duration is too long");
    /**
     * A duration after which something is deleted.
     */
    static final OptionType<Duration> RETENTION = DURATION.checkingNew(value -> Quantities.checkRetention(value, LEAST_BARE_RETENTION_MILLIS));

    static final OptionType<String> TEXT = OptionType.of(Kind.TEXT, Function.identity(), UnaryOperator.identity());
    /**
     * The name of a format or a codec.
     */
    static final OptionType<String> NAME = OptionType.of(Kind.TEXT, OptionTypes::lowerCase, OptionTypes::lowerCase);
    static final OptionType<String> FUNCTION = OptionType.of(Kind.TEXT, Function.identity(), OptionTypes::lowerCase);
    static final OptionType<String> CODEC = NAME.whereNew(CODECS::contains, "no file format has such a codec");
    static final OptionType<StatsMode> STATISTICS = OptionType.of(Kind.TEXT, value -> StatsMode.parse(value.strip()), OptionTypes::lowerCase);
    static final OptionType<ZoneId> TIME_ZONE = OptionType.of(Kind.TEXT, OptionTypes::parseZone, value -> parseZone(value).getId());
    static final OptionType<List<String>> TEXTS = OptionType.of(Kind.TEXT, OptionValues::parseNames, UnaryOperator.identity());

    static final OptionType<String> COLUMN = TEXT.naming(ColumnSyntax.NAME);
    static final OptionType<List<String>> COLUMNS = TEXTS.checkingNew(OptionTypes::checkNoEmptyName).naming(ColumnSyntax.LIST);
    /**
     * A list in which Paimon takes blanks for part of a name.
     */
    static final OptionType<List<String>> UNTRIMMED_COLUMNS = OptionType.of(Kind.TEXT, Splitter.on(',').omitEmptyStrings()::splitToList, UnaryOperator.identity())
            .checkingNew(OptionTypes::checkNoEmptyName)
            .naming(ColumnSyntax.LIST);
    static final OptionType<List<String>> INDEXED_COLUMNS = TEXTS.checkingNew(OptionTypes::checkNoEmptyName).naming(ColumnSyntax.INDEXED_LIST);
    static final OptionType<List<String>> NESTED_FIELDS = TEXTS.checkingNew(OptionTypes::checkNoEmptyName).naming(ColumnSyntax.NESTED_FIELDS);

    private OptionTypes() {}

    static OptionType<Integer> atLeast(int minimum)
    {
        return INT.where(value -> value >= minimum, "it must be at least " + minimum);
    }

    static OptionType<Integer> between(int minimum, int maximum)
    {
        return INT.where(value -> value >= minimum && value <= maximum, "it must be between %s and %s".formatted(minimum, maximum));
    }

    /**
     * @param choices as Paimon spells them
     */
    static OptionType<String> oneOf(String... choices)
    {
        Function<String, String> parser = OptionValues.choiceParser(ImmutableList.copyOf(choices));
        return OptionType.of(Kind.CHOICE, parser, parser::apply).withChoices(ImmutableList.copyOf(choices));
    }

    static <T extends Enum<T>> OptionType<T> oneOf(Class<T> type)
    {
        return oneOf(type, OptionValues.enumParser(type));
    }

    static <T extends Enum<T>> OptionType<T> oneOf(Class<T> type, Function<String, T> parser)
    {
        return OptionType.of(Kind.CHOICE, parser, value -> OptionValues.spelling(parser.apply(value)))
                .withChoices(Stream.of(type.getEnumConstants()).map(OptionValues::spelling).collect(toImmutableList()));
    }

    /**
     * One or more values with commas between them.
     */
    static <T> OptionType<List<T>> listOf(OptionType<T> element)
    {
        Splitter commas = Splitter.on(',').trimResults();
        return OptionType.of(
                Kind.TEXT,
                value -> commas.splitToStream(value).map(element.parser()).collect(toImmutableList()),
                value -> commas.splitToStream(value).map(element.speller()).collect(joining(",")));
    }

    /**
     * Values for single levels, such as {@code 0:avro,5:orc}.
     */
    static <T> OptionType<Map<Integer, T>> perLevel(OptionType<T> element)
    {
        return OptionType.<Map<Integer, T>>of(
                        Kind.TEXT,
                        value -> ImmutableMap.copyOf(Maps.transformValues(splitLevels(value), element.parser()::apply)),
                        value -> Joiner.on(',').withKeyValueSeparator(':').join(Maps.transformValues(splitLevels(value), element.speller()::apply)))
                .checkingNew(value -> splitLevels(value).values().forEach(element.sqlCheck()));
    }

    private static Map<Integer, String> splitLevels(String value)
    {
        ImmutableMap.Builder<Integer, String> levels = ImmutableMap.builder();
        for (String entry : OptionValues.parseNames(value)) {
            List<String> parts = Splitter.on(':').trimResults().splitToList(entry);
            checkArgument(parts.size() == 2, "expected entries of the form level:value");
            levels.put(OptionValues.parseInt(parts.getFirst()), parts.getLast());
        }
        return levels.buildKeepingLast();
    }

    private static void checkNoEmptyName(String list)
    {
        checkArgument(list.isEmpty() || Splitter.on(',').splitToStream(list).noneMatch(String::isBlank), "a name in the list is empty");
    }

    private static ZoneId parseZone(String value)
    {
        String typed = value.strip();
        try {
            return ZoneId.of(ZoneId.getAvailableZoneIds().stream().filter(typed::equalsIgnoreCase).findFirst().orElse(typed.toUpperCase(ENGLISH)));
        }
        catch (DateTimeException e) {
            throw new IllegalArgumentException("expected a time zone such as 'Asia/Shanghai' or 'GMT-08:00'", e);
        }
    }

    private static String lowerCase(String value)
    {
        return value.strip().toLowerCase(ENGLISH);
    }
}

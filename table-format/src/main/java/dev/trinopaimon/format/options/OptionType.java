package dev.trinopaimon.format.options;

import com.google.common.collect.ImmutableList;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * The values that an option takes. Each function throws {@link IllegalArgumentException} saying what it expected.
 *
 * @param choices empty unless the type is an enumeration
 * @param speller gives a valid value in a spelling that Paimon parses
 * @param sqlCheck what a new value must also pass. A stored value that fails it keeps its meaning.
 * @param columnSyntax present if a value names columns
 */
public record OptionType<T>(
        Kind kind,
        List<String> choices,
        Function<String, T> parser,
        UnaryOperator<String> speller,
        Consumer<String> sqlCheck,
        Optional<ColumnSyntax> columnSyntax)
{
    public enum Kind
    {
        BOOLEAN, INT, LONG, NUMBER, SIZE, DURATION, CHOICE, TEXT,
    }

    public OptionType
    {
        choices = ImmutableList.copyOf(choices);
    }

    static <T> OptionType<T> of(Kind kind, Function<String, T> parser, UnaryOperator<String> speller)
    {
        return new OptionType<>(kind, ImmutableList.of(), parser, speller, _ -> {}, Optional.empty());
    }

    /**
     * Returns a value as it is stored. An invalid one stays as typed, for validation to quote.
     */
    public String spell(String value)
    {
        return tryParse(value).isPresent() ? speller.apply(value) : value;
    }

    public Optional<T> tryParse(String value)
    {
        try {
            return Optional.of(parser.apply(value));
        }
        catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    /**
     * Checks a value that SQL sets.
     */
    public T parseNew(String value)
    {
        T parsed = parser.apply(value);
        sqlCheck.accept(value);
        return parsed;
    }

    /**
     * Narrows the type, also for stored values.
     */
    OptionType<T> where(Predicate<T> valid, String otherwise)
    {
        return new OptionType<>(kind, choices, parser.andThen(value -> {
            checkArgument(valid.test(value), "%s", otherwise);
            return value;
        }), speller, sqlCheck, columnSyntax);
    }

    /**
     * Narrows what SQL may set, usually to what Paimon can write with.
     */
    OptionType<T> whereNew(Predicate<T> valid, String otherwise)
    {
        return checkingNew(value -> checkArgument(valid.test(parser.apply(value)), "%s", otherwise));
    }

    OptionType<T> checkingNew(Consumer<String> check)
    {
        return new OptionType<>(kind, choices, parser, speller, sqlCheck.andThen(check), columnSyntax);
    }

    OptionType<T> withChoices(List<String> choices)
    {
        return new OptionType<>(kind, choices, parser, speller, sqlCheck, columnSyntax);
    }

    OptionType<T> naming(ColumnSyntax syntax)
    {
        return new OptionType<>(kind, choices, parser, speller, sqlCheck, Optional.of(syntax));
    }
}

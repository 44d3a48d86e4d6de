package dev.trinopaimon.format.options;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One row of {@link OptionTable}.
 *
 * @param key a fixed key, or the {@link KeyPattern} of a family such as {@code fields.<column>.distinct}
 * @param fallbackKeys old spellings, which count when the key itself is absent
 */
public record TableOption<T>(
        String key,
        OptionType<T> type,
        Optional<String> defaultText,
        Optional<T> defaultValue,
        Treatment treatment,
        List<String> fallbackKeys,
        Set<Trait> traits)
{
    public enum Trait
    {
        /**
         * It cannot change once the table has been written to.
         */
        IMMUTABLE,
        /**
         * It affects only the speed of reads, so a bad stored value counts as unset.
         */
        TUNES_READS,
        /**
         * SQL cannot set it, because it chooses what one query reads.
         */
        PER_QUERY,
        /**
         * SQL cannot set it, because it is part of the table's definition or location.
         */
        NOT_AN_OPTION,
        /**
         * SQL can set only its default, because the connector cannot check the rules of its feature.
         */
        DEFAULT_ONLY,
    }

    public TableOption
    {
        fallbackKeys = ImmutableList.copyOf(fallbackKeys);
        traits = Sets.immutableEnumSet(traits);
    }

    TableOption(String key, OptionType<T> type, Optional<String> defaultText, Treatment treatment)
    {
        this(key, type, defaultText, defaultText.map(type.parser()), treatment, ImmutableList.of(), ImmutableSet.of());
    }

    /**
     * Declares an option that the connector applies.
     */
    static <T> TableOption<T> of(String key, OptionType<T> type, String meaning)
    {
        return new Treatment.Applied(meaning).option(key, type);
    }

    static <T> TableOption<T> of(String key, OptionType<T> type, String defaultValue, String meaning)
    {
        return new Treatment.Applied(meaning).option(key, type, defaultValue);
    }

    static TableOption<Boolean> flag(String key, boolean defaultValue, String meaning)
    {
        return new Treatment.Applied(meaning).flag(key, defaultValue);
    }

    TableOption<T> withFallbacks(String... keys)
    {
        return new TableOption<>(key, type, defaultText, defaultValue, treatment, ImmutableList.copyOf(keys), traits);
    }

    TableOption<T> with(Trait... traits)
    {
        return new TableOption<>(key, type, defaultText, defaultValue, treatment, fallbackKeys, ImmutableSet.copyOf(traits));
    }

    /**
     * The member of a family that concerns one column.
     */
    public TableOption<T> forColumn(String column)
    {
        return new TableOption<>(key.replace(KeyPattern.COLUMN, column), type, defaultText, defaultValue, treatment, fallbackKeys, traits);
    }

    public boolean is(Trait trait)
    {
        return traits.contains(trait);
    }

    public boolean isApplied()
    {
        return treatment instanceof Treatment.Applied;
    }

    /**
     * The spelling under which a table holds this option.
     */
    public Optional<String> storedKey(Map<String, String> options)
    {
        return options.containsKey(key) ? Optional.of(key) : fallbackKeys.stream().filter(options::containsKey).findFirst();
    }
}

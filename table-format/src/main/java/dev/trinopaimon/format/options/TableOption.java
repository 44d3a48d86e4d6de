package dev.trinopaimon.format.options;

import com.google.common.collect.ImmutableList;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A Paimon table option. Every constant of this type in a class that {@link KnownOptions} lists is a table property.
 *
 * @param parser throws {@link IllegalArgumentException} for a bad value
 * @param fallbackKeys older keys that count when the key itself is absent
 */
public record TableOption<T>(String key, String description, Function<String, T> parser, Optional<T> defaultValue, List<String> fallbackKeys)
{
    public TableOption
    {
        fallbackKeys = ImmutableList.copyOf(fallbackKeys);
    }

    public static <T> TableOption<T> of(String key, Function<String, T> parser, String description)
    {
        return new TableOption<>(key, description, parser, Optional.empty(), ImmutableList.of());
    }

    public static <T> TableOption<T> of(String key, Function<String, T> parser, String defaultValue, String description)
    {
        return new TableOption<>(key, description, parser, Optional.of(parser.apply(defaultValue)), ImmutableList.of());
    }

    public static TableOption<Boolean> flag(String key, boolean defaultValue, String description)
    {
        return of(key, OptionValues::parseBoolean, String.valueOf(defaultValue), description);
    }

    public TableOption<T> withFallbacks(String... keys)
    {
        return new TableOption<>(key, description, parser, defaultValue, ImmutableList.copyOf(keys));
    }
}

package dev.trinopaimon.format.options;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.TableName;
import io.trino.spi.TrinoException;

import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;

/**
 * The options of one table. Values are parsed on use, so a bad option fails only what depends on it.
 */
public record TableOptions(TableName table, Map<String, String> values)
{
    public TableOptions
    {
        values = ImmutableMap.copyOf(values);
    }

    /**
     * Returns the value of an option that has a default.
     */
    public <T> T get(TableOption<T> option)
    {
        return find(option).or(option::defaultValue).orElseThrow();
    }

    /**
     * Returns the value only if the table sets it.
     */
    public <T> Optional<T> find(TableOption<T> option)
    {
        Optional<T> value = find(option.key(), option.parser());
        for (String key : option.fallbackKeys()) {
            value = value.or(() -> find(key, option.parser()));
        }
        return value;
    }

    /**
     * For keys that are not fixed, such as {@code fields.<column>.aggregate-function}.
     */
    public <T> Optional<T> find(String key, Function<String, T> parser)
    {
        try {
            return Optional.ofNullable(values.get(key)).map(parser);
        }
        catch (IllegalArgumentException e) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Invalid value '%s' for option '%s' of table %s: %s".formatted(values.get(key), key, table, e.getMessage()), e);
        }
    }

    public boolean isEnabled(String key)
    {
        return find(key, OptionValues::parseBoolean).orElse(false);
    }
}

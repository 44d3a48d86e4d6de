package dev.trinopaimon.format.options;

import com.google.common.collect.ImmutableMap;
import io.trino.spi.TrinoException;

import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/**
 * The options of one table. Values are parsed on use, so a bad option fails only what depends on it.
 *
 * @param table the table's name, for messages
 */
public record TableOptions(String table, Map<String, String> values)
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

    /**
     * Fails if an option asks for something that the connector would get wrong in this operation.
     */
    public void checkAllows(Operation operation)
    {
        findRefusal(operation).ifPresent(reason -> {
            throw new TrinoException(NOT_SUPPORTED, "Cannot %s table %s: %s".formatted(operation.verb(), table, reason));
        });
    }

    /**
     * Names the option that stands against the operation.
     */
    public Optional<String> findRefusal(Operation operation)
    {
        return Optional.ofNullable(values.get(TableType.OPTION))
                .filter(type -> !TableType.isSupported(type))
                .map(type -> "option 'type' = '%s' is not supported".formatted(type));
    }
}

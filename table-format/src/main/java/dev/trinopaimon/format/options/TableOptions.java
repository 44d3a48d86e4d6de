package dev.trinopaimon.format.options;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.trinopaimon.format.options.TableOption.Trait;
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
        return find(option, Function.identity());
    }

    /**
     * @param resolver such as from a name to its column; it throws {@link IllegalArgumentException} for a bad value
     */
    public <T, R> Optional<R> find(TableOption<T> option, Function<T, R> resolver)
    {
        return option.storedKey(values).flatMap(key -> {
            try {
                return Optional.of(resolver.apply(option.type().parser().apply(values.get(key))));
            }
            catch (IllegalArgumentException e) {
                if (option.is(Trait.TUNES_READS)) {
                    return Optional.empty();
                }
                String message = "Invalid value '%s' for option '%s' of table %s: %s".formatted(SecretOptions.mask(key, values.get(key)), key, table, e.getMessage());
                throw new TrinoException(INVALID_TABLE_PROPERTY, message + ". A stored value can be corrected with SET PROPERTIES", e);
            }
        });
    }

    /**
     * Whether the table holds a value that is not of the option's type.
     */
    public boolean holdsInvalid(TableOption<?> option)
    {
        return option.storedKey(values).filter(key -> option.type().tryParse(values.get(key)).isEmpty()).isPresent();
    }

    /**
     * Counts each invalid value as unset, so that a table can be judged while it is being repaired.
     */
    public TableOptions withoutInvalid()
    {
        return new TableOptions(table, Maps.filterKeys(values, key -> OptionTable.find(key).filter(option -> option.type().tryParse(values.get(key)).isEmpty()).isEmpty()));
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
     * Names the option that stands against the operation, with the way out.
     */
    public Optional<String> findRefusal(Operation operation)
    {
        return values.keySet().stream()
                .sorted()
                .flatMap(key -> OptionTable.find(key).flatMap(option -> findRefusal(operation, option, key)).stream())
                .findFirst();
    }

    private Optional<String> findRefusal(Operation operation, TableOption<?> option, String key)
    {
        boolean overridden = !option.storedKey(values).orElse(key).equals(key);
        if (option.treatment() instanceof Treatment.Refused refused && refused.operations().contains(operation) && !overridden && refused.refuses(option.type().spell(values.get(key)))) {
            return Optional.of("option '%s' = '%s' is not supported: %s".formatted(key, SecretOptions.mask(key, values.get(key)), refused.explanation()));
        }
        return Optional.empty();
    }
}

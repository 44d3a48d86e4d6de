package dev.trinopaimon.format.schema.rules;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.options.KnownOptions;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.options.TableOption;
import dev.trinopaimon.format.schema.TableSchema;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A schema under inspection, and the problems found in it. A malformed option is one problem and then counts as unset.
 */
final class Definition
{
    private final TableSchema schema;
    private final Set<String> problems = new LinkedHashSet<>();

    Definition(TableSchema schema)
    {
        this.schema = schema;
    }

    TableSchema schema()
    {
        return schema;
    }

    Map<String, String> options()
    {
        return schema.options();
    }

    List<String> problems()
    {
        return ImmutableList.copyOf(problems);
    }

    boolean has(String key)
    {
        return options().containsKey(key);
    }

    boolean isEnabled(String key)
    {
        return find(key, OptionValues::parseBoolean).orElse(false);
    }

    <T> T get(TableOption<T> option)
    {
        return find(option).or(option::defaultValue).orElseThrow();
    }

    <T> Optional<T> find(TableOption<T> option)
    {
        return Stream.concat(Stream.of(option.key()), option.fallbackKeys().stream())
                .flatMap(key -> find(key, option.parser()).stream())
                .findFirst();
    }

    <T> Optional<T> find(String key, Function<String, T> parser)
    {
        try {
            return Optional.ofNullable(options().get(key)).map(parser);
        }
        catch (IllegalArgumentException e) {
            refuse(key, "has the invalid value '%s': %s".formatted(options().get(key), e.getMessage()));
            return Optional.empty();
        }
    }

    void refuseIf(boolean condition, String key, String reason)
    {
        if (condition) {
            refuse(key, reason);
        }
    }

    void refuse(String key, String reason)
    {
        problems.add(KnownOptions.describe(key) + " " + reason);
    }

    void refuseColumn(String column, String reason)
    {
        problems.add("column '%s' %s".formatted(column, reason));
    }

    void refuseProperty(String property, String reason)
    {
        problems.add("property '%s' %s".formatted(property, reason));
    }
}

package dev.trinopaimon.format.schema.rules;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.OptionTable;
import dev.trinopaimon.format.options.TableOption;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A schema under inspection, and the problems found in it. A malformed option counts as unset, and {@link OptionRules} reports it.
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

    boolean has(TableOption<?> option)
    {
        return option.storedKey(options()).isPresent();
    }

    <T> T get(TableOption<T> option)
    {
        return find(option).or(option::defaultValue).orElseThrow();
    }

    <T> Optional<T> find(TableOption<T> option)
    {
        return option.storedKey(options()).map(options()::get).flatMap(option.type()::tryParse);
    }

    void refuseIf(boolean condition, TableOption<?> option, String reason)
    {
        refuseIf(condition, option.key(), reason);
    }

    void refuseIf(boolean condition, String key, String reason)
    {
        if (condition) {
            refuse(key, reason);
        }
    }

    void refuse(String key, String reason)
    {
        problems.add(OptionTable.describe(key) + " " + reason);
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

package dev.trinopaimon.reader.engine.function;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.RowDataType;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * The {@code fields.<column>.*} options of one column.
 */
record FunctionOptions(TableOptions options, String column)
{
    boolean isEnabled(String name)
    {
        return options.isEnabled(key(name));
    }

    <T> Optional<T> find(String name, Function<String, T> parser)
    {
        return options.find(key(name), parser);
    }

    /**
     * Returns the indexes of the row's fields that an option lists.
     */
    List<Integer> nestedFields(String name, RowDataType row)
    {
        return find(name, value -> OptionValues.parseNames(value).stream().map(field -> indexOf(row, field)).toList()).orElse(ImmutableList.of());
    }

    String key(String name)
    {
        return "fields.%s.%s".formatted(column, name);
    }

    static int indexOf(RowDataType row, String name)
    {
        int index = row.fields().stream().map(DataField::name).toList().indexOf(name);
        checkArgument(index >= 0, "the nested rows have no field '%s'", name);
        return index;
    }
}

package dev.trinopaimon.reader.engine.function;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.options.TableOption;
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
    <T> T get(TableOption<T> option)
    {
        return options.get(option.forColumn(column));
    }

    <T, R> Optional<R> find(TableOption<T> option, Function<T, R> resolver)
    {
        return options.find(option.forColumn(column), resolver);
    }

    /**
     * Returns the indexes of the row's fields that an option lists.
     */
    List<Integer> nestedFields(TableOption<List<String>> option, RowDataType row)
    {
        return find(option, names -> names.stream().map(field -> indexOf(row, field)).toList()).orElse(ImmutableList.of());
    }

    String key(TableOption<?> option)
    {
        return option.forColumn(column).key();
    }

    static int indexOf(RowDataType row, String name)
    {
        int index = row.fields().stream().map(DataField::name).toList().indexOf(name);
        checkArgument(index >= 0, "the nested rows have no field '%s'", name);
        return index;
    }
}

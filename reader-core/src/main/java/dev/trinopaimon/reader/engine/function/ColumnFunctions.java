package dev.trinopaimon.reader.engine.function;

import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.format.options.MergeOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import io.trino.spi.TrinoException;

import java.util.Optional;
import java.util.Set;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Objects.requireNonNull;

/**
 * Makes the functions of a table's columns.
 */
public final class ColumnFunctions
{
    public static final String LAST_VALUE = "last_value";
    public static final String LAST_NON_NULL_VALUE = "last_non_null_value";

    private final TableSemantics table;

    public ColumnFunctions(TableSemantics table)
    {
        this.table = requireNonNull(table, "table is null");
    }

    /**
     * The function that the options name for this column, leaving the table's default function aside.
     */
    public Optional<String> ownName(DataField column)
    {
        return table.options().find(MergeOptions.AGGREGATE_FUNCTION.forColumn(column.name()));
    }

    public Optional<String> configuredName(DataField column)
    {
        return ownName(column).or(() -> table.options().find(MergeOptions.DEFAULT_AGGREGATE_FUNCTION));
    }

    /**
     * The traits of the column's configured function, if it has one. An unknown function has no traits.
     */
    public Optional<Set<FunctionTrait>> configuredTraits(DataField column)
    {
        return configuredName(column).map(name -> BuiltInFunctions.find(name).map(AggregateFunction::traits).orElse(ImmutableSet.of()));
    }

    public boolean anyColumnHas(FunctionTrait trait)
    {
        return table.schema().fields().stream().flatMap(column -> configuredTraits(column).stream()).anyMatch(traits -> traits.contains(trait));
    }

    public void checkKnown(DataField column, String name)
    {
        if (BuiltInFunctions.find(name).isEmpty()) {
            throw new TrinoException(NOT_SUPPORTED, "Aggregate function '%s' of column '%s' of table %s is not supported; the built-in functions are %s"
                    .formatted(name, column.name(), table.name(), String.join(", ", BuiltInFunctions.names())));
        }
    }

    /**
     * @param column may be a row with only some of its fields, since every function that takes a row picks a whole one
     */
    public ColumnFunction named(DataField column, String name)
    {
        checkKnown(column, name);
        FunctionOptions options = new FunctionOptions(table.options(), column.name());
        boolean ignoreRetract = options.get(MergeOptions.IGNORE_RETRACT);
        try {
            checkArgument(
                    !ignoreRetract || !table.options().get(MergeOptions.AGGREGATION_REMOVE_ON_DELETE),
                    "'%s' conflicts with '%s'",
                    options.key(MergeOptions.IGNORE_RETRACT),
                    MergeOptions.AGGREGATION_REMOVE_ON_DELETE.key());
            return new ColumnFunction(table.name(), column.name(), builtIn(name), ignoreRetract, builtIn(name).binder().bind(column.type(), options));
        }
        catch (IllegalArgumentException e) {
            throw new TrinoException(INVALID_TABLE_PROPERTY, "Invalid aggregate function '%s' for column '%s' of table %s: %s".formatted(name, column.name(), table.name(), e.getMessage()), e);
        }
    }

    /**
     * For a column of a partial update that is in no sequence group: nulls and retractions leave it as it is.
     */
    public ColumnFunction ungrouped(DataField column)
    {
        return new ColumnFunction(table.name(), column.name(), builtIn(LAST_NON_NULL_VALUE), true, (values, keys) -> new PickingAccumulator.Last(values, keys, true));
    }

    /**
     * For a column that orders a sequence group, or is in one and has no function.
     */
    public ColumnFunction grouped(DataField column, boolean ordersGroup)
    {
        return new ColumnFunction(table.name(), column.name(), builtIn(LAST_VALUE), false, (values, keys) -> new PickingAccumulator.Newest(values, keys, !ordersGroup));
    }

    /**
     * For a primary-key column, whose value every record of the key has.
     */
    public ColumnFunction key(DataField column)
    {
        return new ColumnFunction(table.name(), column.name(), builtIn(LAST_VALUE), false, PickingAccumulator.Every::new);
    }

    private static AggregateFunction builtIn(String name)
    {
        return BuiltInFunctions.find(name).orElseThrow();
    }
}

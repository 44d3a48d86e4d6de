package dev.trinopaimon.reader.engine.function;

import dev.trinopaimon.format.PaimonErrorCode;
import dev.trinopaimon.format.TableName;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.ValueBlock;

import static java.util.Objects.requireNonNull;

/**
 * The function that combines the values of one column.
 */
public final class ColumnFunction
{
    private final TableName table;
    private final String column;
    private final AggregateFunction function;
    private final boolean ignoreRetract;
    private final Accumulator.Factory accumulators;

    ColumnFunction(TableName table, String column, AggregateFunction function, boolean ignoreRetract, Accumulator.Factory accumulators)
    {
        this.table = requireNonNull(table, "table is null");
        this.column = requireNonNull(column, "column is null");
        this.function = requireNonNull(function, "function is null");
        this.ignoreRetract = ignoreRetract;
        this.accumulators = requireNonNull(accumulators, "accumulators is null");
    }

    public boolean takesLastValue()
    {
        return function.traits().contains(FunctionTrait.TAKES_LAST);
    }

    /**
     * @param values the column's value in every record of the groups
     * @param steps the {@link Step} of every record
     * @return one value per key
     */
    public Block fold(RecordGroups groups, ValueBlock values, byte[] steps)
    {
        Accumulator accumulator = accumulators.create(values, groups.keyCount());
        int[] offsets = groups.offsets();
        try {
            if (onlyAdds(steps)) {
                accumulator.addAll(offsets, groups.keyCount());
            }
            else {
                for (int key = 0; key < groups.keyCount(); key++) {
                    for (int position = offsets[key]; position < offsets[key + 1]; position++) {
                        apply(accumulator, steps[position], position);
                    }
                    accumulator.finishKey();
                }
            }
        }
        catch (UnsupportedOperationException e) {
            throw failure("it cannot undo a delete or update-before record; set 'fields.%s.ignore-retract' to skip them".formatted(column), e);
        }
        catch (ArithmeticException | IllegalArgumentException e) {
            throw failure(e.getMessage(), e);
        }
        return accumulator.build();
    }

    private static boolean onlyAdds(byte[] steps)
    {
        int others = 0;
        for (byte step : steps) {
            others |= step ^ Step.ADD;
        }
        return others == 0;
    }

    private void apply(Accumulator accumulator, byte step, int position)
    {
        if (step == Step.ADD) {
            accumulator.add(position);
            return;
        }
        if ((step & Step.REPLACE) != 0) {
            accumulator.replace(position);
        }
        if (step == (Step.ADD | Step.OLDER)) {
            accumulator.addOlder(position);
        }
        else if ((step & Step.RETRACT) != 0 && !ignoreRetract) {
            if ((step & Step.OLDER) != 0) {
                accumulator.retractOlder(position);
            }
            else {
                accumulator.retract(position);
            }
        }
    }

    private TrinoException failure(String reason, RuntimeException cause)
    {
        return new TrinoException(PaimonErrorCode.PAIMON_MERGE_ERROR, "Cannot merge column '%s' of table %s with function '%s': %s".formatted(column, table, function.name(), reason), cause);
    }
}

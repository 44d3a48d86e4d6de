package dev.trinopaimon.reader.engine;

import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.MergeOptions;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.reader.engine.function.ColumnFunction;
import dev.trinopaimon.reader.engine.function.ColumnFunctions;
import dev.trinopaimon.reader.engine.function.RecordGroups;
import dev.trinopaimon.reader.engine.function.Step;

import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Folds each column with its own function. A retraction changes values and leaves the row, unless the table asks for
 * deletes to remove it.
 */
final class AggregationEngine
        implements MergeEngine
{
    private final List<ColumnFunction> functions;
    private final boolean removeOnDelete;

    AggregationEngine(TableSemantics table, List<DataField> channels)
    {
        this.functions = channels.stream().map(column -> functionOf(table, column)).collect(toImmutableList());
        this.removeOnDelete = table.options().get(MergeOptions.AGGREGATION_REMOVE_ON_DELETE);
    }

    @Override
    public int choose(KeyRecords records)
    {
        return FOLD;
    }

    @Override
    public boolean onlyPicks(int channel)
    {
        return functions.get(channel).takesLastValue();
    }

    @Override
    public FoldedRecords fold(RecordGroups groups)
    {
        int[] offsets = groups.offsets();
        byte[] steps = new byte[offsets[groups.keyCount()]];
        for (int position = 0; position < steps.length; position++) {
            steps[position] = stepOf(groups.kinds()[position]);
        }
        byte[] kinds = new byte[groups.keyCount()];
        for (int key = 0; key < kinds.length; key++) {
            kinds[key] = steps[offsets[key + 1] - 1] == Step.REPLACE ? RowKind.DELETE : RowKind.INSERT;
        }
        return new FoldedRecords(kinds, channel -> functions.get(channel).fold(groups, groups.columns().apply(channel), steps));
    }

    private byte stepOf(byte kind)
    {
        if (removeOnDelete && kind == RowKind.DELETE) {
            // Later records build on the values of the delete
            return Step.REPLACE;
        }
        return RowKind.isRetraction(kind) ? Step.RETRACT : Step.ADD;
    }

    private static ColumnFunction functionOf(TableSemantics table, DataField column)
    {
        ColumnFunctions functions = new ColumnFunctions(table);
        if (table.schema().primaryKeys().contains(column.name())) {
            return functions.key(column);
        }
        if (table.options().get(CoreOptions.SEQUENCE_FIELD).contains(column.name())) {
            return functions.named(column, ColumnFunctions.LAST_VALUE);
        }
        return functions.named(column, functions.configuredName(column).orElse(ColumnFunctions.LAST_NON_NULL_VALUE));
    }
}

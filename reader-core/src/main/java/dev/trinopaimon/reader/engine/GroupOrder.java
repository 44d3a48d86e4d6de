package dev.trinopaimon.reader.engine;

import dev.trinopaimon.files.blocks.ValueOrder;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.reader.engine.function.Step;
import io.trino.spi.block.ValueBlock;

import java.util.function.Function;

/**
 * Follows one sequence group through a batch of records, keeping the position of its newest record.
 */
final class GroupOrder
{
    private static final int NO_RECORD = -1;

    private final ValueBlock[] columns;
    private final ValueOrder[] orders;
    private int newest = NO_RECORD;

    GroupOrder(SequenceGroup group, Function<DataField, ValueBlock> values)
    {
        this.columns = group.ordering().stream().map(values).toArray(ValueBlock[]::new);
        this.orders = group.ordering().stream().map(column -> ValueOrder.of(column.storageType())).toArray(ValueOrder[]::new);
    }

    void startKey()
    {
        newest = NO_RECORD;
    }

    /**
     * Takes the key's next record, and turns its step for the row into its step for the group's columns.
     */
    byte advance(int position, byte step)
    {
        if ((step & Step.REPLACE) != 0) {
            newest = position;
        }
        if ((step & (Step.ADD | Step.RETRACT)) == 0 || isAllNull(position)) {
            return (byte) (step & Step.REPLACE);
        }
        if (newest != NO_RECORD && compare(position, newest) < 0) {
            return (byte) (step | Step.OLDER);
        }
        newest = position;
        return step;
    }

    private boolean isAllNull(int position)
    {
        for (ValueBlock column : columns) {
            if (!column.isNull(position)) {
                return false;
            }
        }
        return true;
    }

    private int compare(int left, int right)
    {
        int order = 0;
        for (int index = 0; index < columns.length && order == 0; index++) {
            order = orders[index].compareNullsFirst(columns[index], left, columns[index], right);
        }
        return order;
    }
}

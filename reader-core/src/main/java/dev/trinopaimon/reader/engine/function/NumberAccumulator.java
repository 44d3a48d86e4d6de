package dev.trinopaimon.reader.engine.function;

import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.Type;

import static java.util.Objects.requireNonNull;

/**
 * Sums and products, held in primitive fields. The arithmetic methods get positions that are not null, and return
 * false if their result is null, which is what Paimon makes of a decimal that overflows.
 */
abstract class NumberAccumulator
        implements Accumulator
{
    final ValueBlock values;

    private final BlockBuilder results;
    private boolean present;

    NumberAccumulator(Type type, ValueBlock values, int keyCount)
    {
        this.values = requireNonNull(values, "values is null");
        this.results = type.createBlockBuilder(null, keyCount);
    }

    abstract void load(int position);

    abstract boolean combine(int position);

    abstract boolean undo(int position);

    /**
     * Retracts a value from null.
     */
    abstract boolean loadRetracted(int position);

    abstract void write(BlockBuilder output);

    @Override
    public final void replace(int position)
    {
        present = !values.isNull(position);
        if (present) {
            load(position);
        }
    }

    @Override
    public final void add(int position)
    {
        if (!present) {
            replace(position);
        }
        else if (!values.isNull(position)) {
            present = combine(position);
        }
    }

    @Override
    public final void addOlder(int position)
    {
        add(position);
    }

    @Override
    public final void retract(int position)
    {
        if (!values.isNull(position)) {
            present = present ? undo(position) : loadRetracted(position);
        }
    }

    @Override
    public final void finishKey()
    {
        if (present) {
            write(results);
        }
        else {
            results.appendNull();
        }
        present = false;
    }

    @Override
    public final Block build()
    {
        return results.build();
    }
}

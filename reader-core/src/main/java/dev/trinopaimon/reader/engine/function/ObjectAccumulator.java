package dev.trinopaimon.reader.engine.function;

import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.Type;

import static java.util.Objects.requireNonNull;

/**
 * For functions that build a new value, such as a collection or a sketch. A Java null is a null value here.
 * The methods that combine two values may change and return either.
 */
abstract class ObjectAccumulator<T>
        implements Accumulator
{
    private final ValueBlock values;
    private final BlockBuilder results;
    private T current;

    ObjectAccumulator(Type type, ValueBlock values, int keyCount)
    {
        this.values = requireNonNull(values, "values is null");
        this.results = type.createBlockBuilder(null, keyCount);
    }

    /**
     * @param position holds no null
     */
    abstract T read(int position);

    abstract void write(T value, BlockBuilder output);

    /**
     * @param older may be null
     * @param newer may be null, but not both
     */
    abstract T combine(T older, T newer);

    boolean canRetract()
    {
        return false;
    }

    /**
     * Neither value is null.
     */
    T undo(T value, T retracted)
    {
        throw new UnsupportedOperationException();
    }

    @Override
    public final void replace(int position)
    {
        current = input(position);
    }

    @Override
    public final void add(int position)
    {
        current = combineNullable(current, input(position));
    }

    @Override
    public void addOlder(int position)
    {
        current = combineNullable(input(position), current);
    }

    @Override
    public final void retract(int position)
    {
        if (!canRetract()) {
            throw new UnsupportedOperationException();
        }
        if (current != null && !values.isNull(position)) {
            current = undo(current, read(position));
        }
    }

    @Override
    public final void finishKey()
    {
        if (current == null) {
            results.appendNull();
        }
        else {
            write(current, results);
        }
        current = null;
    }

    @Override
    public final Block build()
    {
        return results.build();
    }

    private T combineNullable(T older, T newer)
    {
        return older == null && newer == null ? null : combine(older, newer);
    }

    private T input(int position)
    {
        return values.isNull(position) ? null : read(position);
    }
}

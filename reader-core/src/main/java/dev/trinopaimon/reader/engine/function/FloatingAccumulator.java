package dev.trinopaimon.reader.engine.function;

import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;

/**
 * The sum or product of floats or doubles. Rounding each double result to a float gives exactly float arithmetic.
 */
final class FloatingAccumulator
        extends NumberAccumulator
{
    private final boolean single;
    private final boolean product;
    private double value;

    FloatingAccumulator(Type type, boolean product, ValueBlock values, int keyCount)
    {
        super(type, values, keyCount);
        this.single = type instanceof RealType;
        this.product = product;
    }

    @Override
    void load(int position)
    {
        value = read(position);
    }

    @Override
    boolean combine(int position)
    {
        return store(product ? value * read(position) : value + read(position));
    }

    @Override
    boolean undo(int position)
    {
        return store(product ? value / read(position) : value - read(position));
    }

    @Override
    boolean loadRetracted(int position)
    {
        return !product && store(-read(position));
    }

    @Override
    void write(BlockBuilder output)
    {
        if (single) {
            RealType.REAL.writeFloat(output, (float) value);
        }
        else {
            DoubleType.DOUBLE.writeDouble(output, value);
        }
    }

    private double read(int position)
    {
        return single ? RealType.REAL.getFloat(values, position) : DoubleType.DOUBLE.getDouble(values, position);
    }

    private boolean store(double result)
    {
        value = single ? (float) result : result;
        return true;
    }
}

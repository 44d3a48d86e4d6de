package dev.trinopaimon.reader.engine.function;

import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.FixedWidthType;
import io.trino.spi.type.Type;

/**
 * The sum or product of integers, which wraps around the column's range unless the table asks for an error.
 */
final class IntegerAccumulator
        extends NumberAccumulator
{
    private final Type type;
    private final boolean product;
    private final boolean failOnOverflow;
    private final int unusedBits;
    private long value;

    IntegerAccumulator(Type type, boolean product, boolean failOnOverflow, ValueBlock values, int keyCount)
    {
        super(type, values, keyCount);
        this.type = type;
        this.product = product;
        this.failOnOverflow = failOnOverflow;
        this.unusedBits = Long.SIZE - ((FixedWidthType) type).getFixedSize() * Byte.SIZE;
    }

    @Override
    void load(int position)
    {
        value = type.getLong(values, position);
    }

    @Override
    boolean combine(int position)
    {
        long input = type.getLong(values, position);
        if (failOnOverflow) {
            return store(product ? Math.multiplyExact(value, input) : Math.addExact(value, input));
        }
        return store(product ? value * input : value + input);
    }

    @Override
    boolean undo(int position)
    {
        long input = type.getLong(values, position);
        if (failOnOverflow) {
            return store(product ? Math.divideExact(value, input) : Math.subtractExact(value, input));
        }
        return store(product ? value / input : value - input);
    }

    @Override
    boolean loadRetracted(int position)
    {
        value = 0;
        return !product && undo(position);
    }

    @Override
    void write(BlockBuilder output)
    {
        type.writeLong(output, value);
    }

    private boolean store(long result)
    {
        value = (result << unusedBits) >> unusedBits;
        if (failOnOverflow && value != result) {
            throw new ArithmeticException("%s overflow: %s".formatted(type, result));
        }
        return true;
    }
}

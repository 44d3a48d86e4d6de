package dev.trinopaimon.reader.engine.function;

import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;

/**
 * The sum of decimals of up to 18 digits. Paimon lets it outgrow the column's precision as long as it fits a long.
 */
final class ShortDecimalSum
        extends NumberAccumulator
{
    private final DecimalType type;
    private long value;

    ShortDecimalSum(DecimalType type, ValueBlock values, int keyCount)
    {
        super(type, values, keyCount);
        this.type = type;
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
        long before = value;
        value += input;
        return (value < before) == (input < 0);
    }

    @Override
    boolean undo(int position)
    {
        long input = type.getLong(values, position);
        long before = value;
        value -= input;
        return (value < before) == (input > 0);
    }

    @Override
    boolean loadRetracted(int position)
    {
        value = -type.getLong(values, position);
        return !Decimals.overflows(value, type.getPrecision());
    }

    @Override
    void write(BlockBuilder output)
    {
        type.writeLong(output, value);
    }
}

package dev.trinopaimon.reader.engine.function;

import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.Int128ArrayBlock;
import io.trino.spi.block.Int128ArrayBlockBuilder;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Int128;

import java.math.BigInteger;

/**
 * The sum of decimals of more than 18 digits. It becomes null when it outgrows the column's precision.
 */
final class LongDecimalSum
        extends NumberAccumulator
{
    private final Int128ArrayBlock decimals;
    private final Int128 max;
    private final Int128 min;
    private long high;
    private long low;

    LongDecimalSum(DecimalType type, ValueBlock values, int keyCount)
    {
        super(type, values, keyCount);
        this.decimals = (Int128ArrayBlock) values;
        BigInteger greatest = BigInteger.TEN.pow(type.getPrecision()).subtract(BigInteger.ONE);
        this.max = Int128.valueOf(greatest);
        this.min = Int128.valueOf(greatest.negate());
    }

    @Override
    void load(int position)
    {
        high = decimals.getInt128High(position);
        low = decimals.getInt128Low(position);
    }

    @Override
    boolean combine(int position)
    {
        long sum = low + decimals.getInt128Low(position);
        high += decimals.getInt128High(position) + (Long.compareUnsigned(sum, low) < 0 ? 1 : 0);
        low = sum;
        return fits();
    }

    @Override
    boolean undo(int position)
    {
        long inputLow = decimals.getInt128Low(position);
        high -= decimals.getInt128High(position) + (Long.compareUnsigned(low, inputLow) < 0 ? 1 : 0);
        low -= inputLow;
        return fits();
    }

    @Override
    boolean loadRetracted(int position)
    {
        high = 0;
        low = 0;
        return undo(position);
    }

    @Override
    void write(BlockBuilder output)
    {
        ((Int128ArrayBlockBuilder) output).writeInt128(high, low);
    }

    /**
     * A sum of two 38-digit numbers that wraps around 128 bits still has 39 digits, so it is caught too.
     */
    private boolean fits()
    {
        return Int128.compare(high, low, max.getHigh(), max.getLow()) <= 0 && Int128.compare(high, low, min.getHigh(), min.getLow()) >= 0;
    }
}

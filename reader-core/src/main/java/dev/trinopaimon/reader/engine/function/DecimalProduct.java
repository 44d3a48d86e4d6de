package dev.trinopaimon.reader.engine.function;

import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Int128;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

import static java.util.Objects.requireNonNullElse;

/**
 * The product of decimals, rounded half up at each step. It becomes null when it outgrows the column's precision.
 */
final class DecimalProduct
        extends ObjectAccumulator<BigDecimal>
{
    private final DecimalType type;
    private final ValueBlock decimals;

    DecimalProduct(DecimalType type, ValueBlock values, int keyCount)
    {
        super(type, values, keyCount);
        this.type = type;
        this.decimals = values;
    }

    @Override
    BigDecimal read(int position)
    {
        BigInteger unscaled = type.isShort() ? BigInteger.valueOf(type.getLong(decimals, position)) : ((Int128) type.getObject(decimals, position)).toBigInteger();
        return new BigDecimal(unscaled, type.getScale());
    }

    @Override
    void write(BigDecimal value, BlockBuilder output)
    {
        if (type.isShort()) {
            type.writeLong(output, value.unscaledValue().longValueExact());
        }
        else {
            type.writeObject(output, Int128.valueOf(value.unscaledValue()));
        }
    }

    @Override
    BigDecimal combine(BigDecimal older, BigDecimal newer)
    {
        return older == null || newer == null ? requireNonNullElse(older, newer) : fit(older.multiply(newer));
    }

    @Override
    boolean canRetract()
    {
        return true;
    }

    /**
     * Fails, as Paimon does, unless the quotient has a finite expansion.
     */
    @Override
    BigDecimal undo(BigDecimal value, BigDecimal retracted)
    {
        return fit(value.divide(retracted));
    }

    private BigDecimal fit(BigDecimal exact)
    {
        BigDecimal rounded = exact.setScale(type.getScale(), RoundingMode.HALF_UP);
        return rounded.precision() > type.getPrecision() ? null : rounded;
    }
}

package dev.trinopaimon.reader.engine.function;

import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.ArrayType;

/**
 * Folds arrays as lists of their elements' positions.
 */
abstract class ArrayAccumulator
        extends ObjectAccumulator<Elements<Integer>>
{
    final ArrayBlock arrays;

    ArrayAccumulator(ArrayType type, ValueBlock values, int keyCount)
    {
        super(type, values, keyCount);
        this.arrays = (ArrayBlock) values;
    }

    @Override
    final Elements<Integer> read(int position)
    {
        return Elements.of(arrays, position);
    }

    @Override
    final void write(Elements<Integer> value, BlockBuilder output)
    {
        Elements.writeArray(arrays, value, output);
    }
}

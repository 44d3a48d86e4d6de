package dev.trinopaimon.reader.engine.function;

import io.trino.spi.block.Block;
import io.trino.spi.block.ValueBlock;

/**
 * Folds one column of a batch of records, key after key. A key's value starts as null. Positions refer to the block
 * that the accumulator was made for, and may hold nulls.
 */
interface Accumulator
{
    /**
     * Takes the value as it is, in place of what was folded so far.
     */
    void replace(int position);

    void add(int position);

    /**
     * Adds a value that its sequence group puts before what was folded so far.
     */
    void addOlder(int position);

    /**
     * @throws UnsupportedOperationException if the function has no inverse
     */
    void retract(int position);

    default void retractOlder(int position)
    {
        retract(position);
    }

    void finishKey();

    /**
     * Adds all records of all keys, and finishes each key. Most batches need nothing else.
     */
    default void addAll(int[] offsets, int keyCount)
    {
        for (int key = 0; key < keyCount; key++) {
            for (int position = offsets[key]; position < offsets[key + 1]; position++) {
                add(position);
            }
            finishKey();
        }
    }

    /**
     * Returns one value per finished key.
     */
    Block build();

    interface Factory
    {
        Accumulator create(ValueBlock values, int keyCount);
    }
}

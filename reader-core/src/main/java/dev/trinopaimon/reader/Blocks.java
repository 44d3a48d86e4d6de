package dev.trinopaimon.reader;

import io.trino.spi.block.Bitmap;
import io.trino.spi.block.Block;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.ValueBlock;

import java.util.Optional;

public final class Blocks
{
    private Blocks() {}

    /**
     * Resolves dictionaries and repetition, so that positions address values directly.
     */
    public static ValueBlock flatten(Block block)
    {
        return switch (block) {
            case ValueBlock values -> values;
            case DictionaryBlock dictionary -> dictionary.getDictionary().copyPositions(dictionary.getRawIds(), dictionary.getRawIdsOffset(), block.getPositionCount());
            case RunLengthEncodedBlock repeated -> repeated.getValue().copyPositions(new int[block.getPositionCount()], 0, block.getPositionCount());
        };
    }

    /**
     * Lists the positions whose mark is 0 rather than 1, and returns their count. Marks are scattered, so it does not branch on them.
     */
    public static int unmarkedPositions(byte[] marks, int start, int end, int[] positions)
    {
        int count = 0;
        for (int position = start; position < end; position++) {
            positions[count] = position;
            count += 1 - marks[position];
        }
        return count;
    }

    /**
     * The bitmap of non-null positions that block constructors take.
     */
    public static Optional<long[]> validity(Block block)
    {
        if (!block.mayHaveNull()) {
            return Optional.empty();
        }
        long[] words = new long[Bitmap.wordsForBits(block.getPositionCount())];
        for (int position = 0; position < block.getPositionCount(); position++) {
            if (!block.isNull(position)) {
                Bitmap.set(words, 0, position);
            }
        }
        return Optional.of(words);
    }
}

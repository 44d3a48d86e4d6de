package dev.trinopaimon.files.blocks;

import io.trino.spi.block.Block;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.ValueBlock;

import java.util.Arrays;

/**
 * Reduces any block to positions in its underlying value block, so that one tight loop serves all block shapes.
 */
public final class ValuePositions
{
    private ValuePositions() {}

    public static int[] nonNull(Block block)
    {
        int[] positions = all(block);
        ValueBlock values = block.getUnderlyingValueBlock();
        if (!values.mayHaveNull()) {
            return positions;
        }
        int count = 0;
        for (int position : positions) {
            positions[count] = position;
            count += values.isNull(position) ? 0 : 1;
        }
        return count == positions.length ? positions : Arrays.copyOf(positions, count);
    }

    public static int[] all(Block block)
    {
        int[] positions = new int[block.getPositionCount()];
        switch (block) {
            case ValueBlock _ -> {
                for (int position = 0; position < positions.length; position++) {
                    positions[position] = position;
                }
            }
            case DictionaryBlock dictionary -> System.arraycopy(dictionary.getRawIds(), dictionary.getRawIdsOffset(), positions, 0, positions.length);
            case RunLengthEncodedBlock _ -> {}
        }
        return positions;
    }
}

package dev.trinopaimon.files.parquet;

import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.MultisetDataType;
import dev.trinopaimon.format.type.OpaqueType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.VariantDataType;
import io.trino.spi.block.Block;
import io.trino.spi.block.ColumnarArray;
import io.trino.spi.block.ColumnarMap;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.VariantBlock;

import java.util.Iterator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The entries that a batch of rows makes at one depth of a nested column, with Parquet's definition and repetition levels.
 *
 * @param positions in the block at that depth, or {@link #ABSENT} where a null or an empty collection ended the path
 */
record NestingLevels(int[] positions, int[] definitions, int[] repetitions, int repetitionDepth)
{
    static final int ABSENT = -1;

    /**
     * Hands each scalar within the column to the next of the writers.
     */
    static void shred(DataType type, Block block, Iterator<ColumnChunkWriter> leaves)
    {
        int count = block.getPositionCount();
        new NestingLevels(IntStream.range(0, count).toArray(), new int[count], new int[count], 0).descend(type, block, leaves);
    }

    private void descend(DataType type, Block block, Iterator<ColumnChunkWriter> leaves)
    {
        NestingLevels levels = type.nullable() ? belowOptional(block) : this;
        switch (type) {
            case ScalarType _ -> leaves.next().writeNested(block, levels);
            case RowDataType row -> {
                List<Block> fields = RowBlock.getRowFieldsFromBlock(block);
                for (int field = 0; field < fields.size(); field++) {
                    levels.descend(row.fields().get(field).type(), fields.get(field), leaves);
                }
            }
            case ArrayDataType array -> {
                ColumnarArray arrays = ColumnarArray.toColumnarArray(block);
                levels.belowRepeated(arrays::getOffset, arrays::getLength).descend(array.element(), arrays.getElementsBlock(), leaves);
            }
            case MapDataType map -> levels.descendEntries(map, block, leaves);
            case MultisetDataType multiset -> levels.descendEntries(multiset.asMap(), block, leaves);
            case VariantDataType _ -> {
                VariantBlock.VariantNestedBlocks parts = VariantBlock.getNestedFields(block);
                leaves.next().writeNested(parts.valueBlock(), levels);
                leaves.next().writeNested(parts.metadataBlock(), levels);
            }
            case BlobDataType _, OpaqueType _ -> throw new IllegalArgumentException("Unsupported type: " + type);
        }
    }

    private void descendEntries(MapDataType map, Block block, Iterator<ColumnChunkWriter> leaves)
    {
        ColumnarMap maps = ColumnarMap.toColumnarMap(block);
        NestingLevels entries = belowRepeated(maps::getOffset, maps::getEntryCount);
        entries.descend(map.key().withNullable(false), maps.getKeysBlock(), leaves);
        entries.descend(map.value(), maps.getValuesBlock(), leaves);
    }

    private NestingLevels belowOptional(Block block)
    {
        int[] newPositions = new int[positions.length];
        int[] newDefinitions = new int[positions.length];
        for (int entry = 0; entry < positions.length; entry++) {
            boolean present = positions[entry] != ABSENT && !block.isNull(positions[entry]);
            newPositions[entry] = present ? positions[entry] : ABSENT;
            newDefinitions[entry] = definitions[entry] + (present ? 1 : 0);
        }
        return new NestingLevels(newPositions, newDefinitions, repetitions, repetitionDepth);
    }

    private NestingLevels belowRepeated(IntUnaryOperator offsets, IntUnaryOperator lengths)
    {
        int count = 0;
        for (int position : positions) {
            count += position == ABSENT ? 1 : Math.max(1, lengths.applyAsInt(position));
        }
        NestingLevels items = new NestingLevels(new int[count], new int[count], new int[count], repetitionDepth + 1);
        int target = 0;
        for (int entry = 0; entry < positions.length; entry++) {
            int length = positions[entry] == ABSENT ? 0 : lengths.applyAsInt(positions[entry]);
            int offset = length == 0 ? ABSENT : offsets.applyAsInt(positions[entry]);
            for (int item = 0; item < Math.max(1, length); item++, target++) {
                items.positions[target] = offset + item;
                items.definitions[target] = definitions[entry] + (length == 0 ? 0 : 1);
                items.repetitions[target] = item == 0 ? repetitions[entry] : items.repetitionDepth;
            }
        }
        return items;
    }
}

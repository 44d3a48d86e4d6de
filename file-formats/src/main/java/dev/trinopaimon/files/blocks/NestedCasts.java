package dev.trinopaimon.files.blocks;

import io.trino.spi.TrinoException;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.Block;
import io.trino.spi.block.ColumnarArray;
import io.trino.spi.block.ColumnarMap;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.MapType;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/**
 * Applies casts to the parts of arrays, maps and rows.
 */
public final class NestedCasts
{
    private NestedCasts() {}

    public static BlockCast array(BlockCast element)
    {
        if (element == BlockCast.IDENTITY) {
            return BlockCast.IDENTITY;
        }
        return BlockCast.ofValues(block -> {
            ColumnarArray array = ColumnarArray.toColumnarArray(block);
            return ArrayBlock.fromElementBlock(block.getPositionCount(), Blocks.validity(block), offsets(block, array::getLength), element.apply(array.getElementsBlock()));
        });
    }

    public static BlockCast map(MapType target, BlockCast key, BlockCast value)
    {
        return BlockCast.ofValues(block -> {
            ColumnarMap map = ColumnarMap.toColumnarMap(block);
            return toMap(target, block, offsets(block, map::getEntryCount), key.apply(map.getKeysBlock()), value.apply(map.getValuesBlock()));
        });
    }

    /**
     * Makes maps of arrays of key-value rows.
     */
    public static BlockCast entriesToMap(MapType target, BlockCast key, BlockCast value)
    {
        return BlockCast.ofValues(block -> {
            ColumnarArray array = ColumnarArray.toColumnarArray(block);
            List<Block> entries = RowBlock.getRowFieldsFromBlock(array.getElementsBlock());
            return toMap(target, block, offsets(block, array::getLength), key.apply(entries.get(0)), value.apply(entries.get(1)));
        });
    }

    /**
     * @param fields each makes one field of the result from the fields of the source
     */
    public static BlockCast row(List<Function<RowBlock, Block>> fields)
    {
        return BlockCast.ofValues(block -> RowBlock.fromNotNullSuppressedFieldBlocks(
                block.getPositionCount(),
                Blocks.validity(block),
                fields.stream().map(field -> field.apply((RowBlock) block)).toArray(Block[]::new)));
    }

    /**
     * @param fields one for each field of the rows
     */
    public static BlockCast fieldByField(List<BlockCast> fields)
    {
        return row(IntStream.range(0, fields.size()).<Function<RowBlock, Block>>mapToObj(field -> rows -> fields.get(field).apply(RowBlock.getRowFieldsFromBlock(rows).get(field))).toList());
    }

    public static Function<RowBlock, Block> field(int index, BlockCast cast)
    {
        return row -> cast.apply(row.getFieldBlock(index));
    }

    public static Function<RowBlock, Block> nullField(Type type)
    {
        return row -> RunLengthEncodedBlock.create(type, null, row.getPositionCount());
    }

    public static TrinoException nullMapKey()
    {
        return new TrinoException(NOT_SUPPORTED, "a map has a null key, which Trino's maps cannot hold");
    }

    private static Block toMap(MapType type, Block source, int[] offsets, Block keys, Block values)
    {
        // A dictionary may hold a null that no position uses
        if (keys.mayHaveNull() && IntStream.range(0, keys.getPositionCount()).anyMatch(keys::isNull)) {
            throw nullMapKey();
        }
        return type.createBlockFromKeyValue(Blocks.validity(source), offsets, keys, values);
    }

    private static int[] offsets(Block block, IntUnaryOperator lengths)
    {
        int[] offsets = new int[block.getPositionCount() + 1];
        for (int position = 0; position < block.getPositionCount(); position++) {
            offsets[position + 1] = offsets[position] + lengths.applyAsInt(position);
        }
        return offsets;
    }
}

package dev.trinopaimon.reader.merge;

import dev.trinopaimon.files.blocks.BlockScatter;
import dev.trinopaimon.files.blocks.Blocks;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Optional;

/**
 * Gathered strings as numbers into their pages' joined dictionaries. A fold that only picks values can pick the numbers
 * instead, so no string is copied, and Trino groups and filters the result once per dictionary entry.
 *
 * @param codes null where the value is
 * @param dictionary ends with a null
 */
record CodedColumn(ValueBlock codes, ValueBlock dictionary)
{
    /**
     * Returns empty unless the parts have much fewer values than rows.
     */
    static Optional<CodedColumn> of(Type type, List<BlockScatter.Part> parts, int size)
    {
        int entryCount = parts.stream().mapToInt(part -> part.values().getPositionCount()).sum();
        if (type.getValueBlockType() != VariableWidthBlock.class || entryCount > size / 2) {
            return Optional.empty();
        }
        BlockBuilder entries = type.createBlockBuilder(null, entryCount + 1);
        int[] codes = new int[size];
        for (BlockScatter.Part part : parts) {
            int firstCode = entries.getPositionCount();
            entries.appendRange(part.values(), 0, part.values().getPositionCount());
            for (int index = 0; index < part.count(); index++) {
                codes[part.rows()[index]] = firstCode + part.positions()[index];
            }
        }
        return Optional.of(new CodedColumn(BlockScatter.ofInts(codes, parts), entries.appendNull().buildValueBlock()));
    }

    Block decode(Block pickedCodes)
    {
        IntArrayBlock picked = (IntArrayBlock) Blocks.flatten(pickedCodes);
        int nullCode = dictionary.getPositionCount() - 1;
        int[] ids = new int[picked.getPositionCount()];
        for (int position = 0; position < ids.length; position++) {
            ids[position] = picked.isNull(position) ? nullCode : picked.getInt(position);
        }
        return DictionaryBlock.create(ids.length, dictionary, ids);
    }
}

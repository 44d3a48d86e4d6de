package dev.trinopaimon.files.blocks;

import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.Type;

import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;

import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.TypeUtils.writeNativeValue;

/**
 * Turns a block of one type into a block of another, position for position.
 */
public interface BlockCast
{
    BlockCast IDENTITY = block -> block;

    Block apply(Block block);

    /**
     * Lifts a cast of flat blocks to all blocks. It sees only values in use, since an unused one might fail.
     */
    static BlockCast ofValues(Function<ValueBlock, Block> cast)
    {
        return block -> switch (block) {
            case ValueBlock values -> cast.apply(values);
            case RunLengthEncodedBlock repeated -> RunLengthEncodedBlock.create(cast.apply(repeated.getValue()), repeated.getPositionCount());
            case DictionaryBlock _ -> cast.apply(Blocks.flatten(block));
        };
    }

    static BlockCast ofLongs(Type source, Type target, LongUnaryOperator cast)
    {
        return ofValues(block -> {
            BlockBuilder result = target.createBlockBuilder(null, block.getPositionCount());
            for (int position = 0; position < block.getPositionCount(); position++) {
                if (block.isNull(position)) {
                    result.appendNull();
                }
                else {
                    target.writeLong(result, cast.applyAsLong(source.getLong(block, position)));
                }
            }
            return result.build();
        });
    }

    /**
     * @param cast maps native values other than null, and may return null
     */
    static BlockCast ofNativeValues(Type source, Type target, UnaryOperator<Object> cast)
    {
        return ofValues(block -> {
            BlockBuilder result = target.createBlockBuilder(null, block.getPositionCount());
            for (int position = 0; position < block.getPositionCount(); position++) {
                writeNativeValue(target, result, block.isNull(position) ? null : cast.apply(readNativeValue(source, block, position)));
            }
            return result.build();
        });
    }
}

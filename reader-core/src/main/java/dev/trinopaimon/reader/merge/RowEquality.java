package dev.trinopaimon.reader.merge;

import com.google.common.base.Throwables;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import io.trino.spi.block.Block;

import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.function.IntFunction;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.function.InvocationConvention.InvocationArgumentConvention.BLOCK_POSITION;
import static io.trino.spi.function.InvocationConvention.InvocationReturnConvention.FAIL_ON_NULL;
import static io.trino.spi.function.InvocationConvention.simpleConvention;

/**
 * Tells whether two rows hold the same values, as {@code IS NOT DISTINCT FROM} does.
 */
public final class RowEquality
{
    private final int[] channels;
    private final List<MethodHandle> operators;

    /**
     * @param fields the leading channels of the rows
     * @param compared those of the fields that count
     */
    public RowEquality(List<DataField> fields, List<DataField> compared)
    {
        this.channels = Pages.channels(fields, compared);
        this.operators = compared.stream()
                .map(field -> StorageTypes.TYPE_OPERATORS.getIdenticalOperator(field.storageType(), simpleConvention(FAIL_ON_NULL, BLOCK_POSITION, BLOCK_POSITION)))
                .collect(toImmutableList());
    }

    /**
     * Each row is given by the block of each channel and a position. No block after the first difference is asked for.
     */
    public boolean identical(IntFunction<Block> left, int leftPosition, IntFunction<Block> right, int rightPosition)
    {
        try {
            for (int column = 0; column < channels.length; column++) {
                Block leftBlock = left.apply(channels[column]);
                Block rightBlock = right.apply(channels[column]);
                if (!(boolean) operators.get(column).invokeExact(leftBlock, leftPosition, rightBlock, rightPosition)) {
                    return false;
                }
            }
            return true;
        }
        catch (Throwable e) {
            Throwables.throwIfUnchecked(e);
            throw new IllegalStateException(e);
        }
    }
}

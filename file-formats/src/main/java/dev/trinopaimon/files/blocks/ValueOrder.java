package dev.trinopaimon.files.blocks;

import io.trino.spi.block.Block;
import io.trino.spi.block.Fixed12Block;
import io.trino.spi.block.Int128ArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * The order of {@link dev.trinopaimon.format.row.NativeOrder} for values that lie in blocks.
 */
@FunctionalInterface
public interface ValueOrder
{
    /**
     * Compares two values that are not null.
     */
    int compare(ValueBlock left, int leftPosition, ValueBlock right, int rightPosition);

    default int compareNullsFirst(Block left, int leftPosition, Block right, int rightPosition)
    {
        boolean leftNull = left.isNull(leftPosition);
        boolean rightNull = right.isNull(rightPosition);
        if (leftNull || rightNull) {
            return Boolean.compare(rightNull, leftNull);
        }
        return compare(left.getUnderlyingValueBlock(), left.getUnderlyingValuePosition(leftPosition), right.getUnderlyingValueBlock(), right.getUnderlyingValuePosition(rightPosition));
    }

    static ValueOrder of(Type type)
    {
        if (type instanceof RealType) {
            return (left, leftPosition, right, rightPosition) -> Float.compare(RealType.REAL.getFloat(left, leftPosition), RealType.REAL.getFloat(right, rightPosition));
        }
        if (type instanceof DoubleType) {
            return (left, leftPosition, right, rightPosition) -> Double.compare(DoubleType.DOUBLE.getDouble(left, leftPosition), DoubleType.DOUBLE.getDouble(right, rightPosition));
        }
        if (type instanceof BooleanType) {
            return (left, leftPosition, right, rightPosition) -> Boolean.compare(type.getBoolean(left, leftPosition), type.getBoolean(right, rightPosition));
        }
        if (type.getValueBlockType() == VariableWidthBlock.class) {
            return (left, leftPosition, right, rightPosition) -> compareBytes((VariableWidthBlock) left, leftPosition, (VariableWidthBlock) right, rightPosition);
        }
        if (type.getValueBlockType() == LongArrayBlock.class) {
            return (left, leftPosition, right, rightPosition) -> Long.compare(((LongArrayBlock) left).getLong(leftPosition), ((LongArrayBlock) right).getLong(rightPosition));
        }
        if (type.getJavaType() == long.class) {
            return (left, leftPosition, right, rightPosition) -> Long.compare(type.getLong(left, leftPosition), type.getLong(right, rightPosition));
        }
        if (type.getValueBlockType() == Int128ArrayBlock.class) {
            return (left, leftPosition, right, rightPosition) -> compareInt128((Int128ArrayBlock) left, leftPosition, (Int128ArrayBlock) right, rightPosition);
        }
        checkArgument(type.getValueBlockType() == Fixed12Block.class, "Type has no order: %s", type);
        return (left, leftPosition, right, rightPosition) -> compareFixed12((Fixed12Block) left, leftPosition, (Fixed12Block) right, rightPosition);
    }

    private static int compareBytes(VariableWidthBlock left, int leftPosition, VariableWidthBlock right, int rightPosition)
    {
        return left.getRawSlice().compareTo(left.getRawSliceOffset(leftPosition), left.getSliceLength(leftPosition), right.getRawSlice(), right.getRawSliceOffset(rightPosition), right.getSliceLength(rightPosition));
    }

    private static int compareInt128(Int128ArrayBlock left, int leftPosition, Int128ArrayBlock right, int rightPosition)
    {
        return Int128.compare(left.getInt128High(leftPosition), left.getInt128Low(leftPosition), right.getInt128High(rightPosition), right.getInt128Low(rightPosition));
    }

    private static int compareFixed12(Fixed12Block left, int leftPosition, Fixed12Block right, int rightPosition)
    {
        int order = Long.compare(left.getFixed12First(leftPosition), right.getFixed12First(rightPosition));
        return order != 0 ? order : Integer.compare(left.getFixed12Second(leftPosition), right.getFixed12Second(rightPosition));
    }
}

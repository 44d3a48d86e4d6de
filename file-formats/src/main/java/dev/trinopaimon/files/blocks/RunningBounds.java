package dev.trinopaimon.files.blocks;

import io.airlift.slice.Slice;
import io.trino.spi.block.Block;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;

import java.util.Optional;

import static io.trino.spi.type.TypeUtils.readNativeValue;

/**
 * The null count and the least and greatest value of a column, in Paimon's order.
 */
public final class RunningBounds
{
    private final Type type;
    private final Optional<ValueOrder> order;

    private long nullCount;
    // Copies of one position each, so that no input is retained
    private Optional<ValueBlock> min = Optional.empty();
    private Optional<ValueBlock> max = Optional.empty();

    public RunningBounds(Type type, boolean tracksValues)
    {
        this.type = type;
        this.order = tracksValues ? Optional.of(ValueOrder.of(type)) : Optional.empty();
    }

    public void add(Block block)
    {
        int[] positions = ValuePositions.nonNull(block);
        add(block.getUnderlyingValueBlock(), positions, block.getPositionCount() - positions.length);
    }

    /**
     * @param positions of the values that are not null
     */
    public void add(ValueBlock values, int[] positions, int nulls)
    {
        nullCount += nulls;
        if (order.isPresent() && positions.length > 0) {
            Extremes extremes = Extremes.find(type, values, positions, values.getPositionCount() == 1 ? 1 : positions.length);
            include(values, extremes.minPosition());
            include(values, extremes.maxPosition());
        }
    }

    public void add(RunningBounds other)
    {
        nullCount += other.nullCount;
        other.min.ifPresent(value -> include(value, 0));
        other.max.ifPresent(value -> include(value, 0));
    }

    private void include(ValueBlock values, int position)
    {
        if (min.isEmpty() || order.orElseThrow().compare(values, position, min.orElseThrow(), 0) < 0) {
            min = Optional.of(values.getSingleValueBlock(position));
        }
        if (max.isEmpty() || order.orElseThrow().compare(values, position, max.orElseThrow(), 0) > 0) {
            max = Optional.of(values.getSingleValueBlock(position));
        }
    }

    public long nullCount()
    {
        return nullCount;
    }

    /**
     * There is one whenever there is an upper bound.
     */
    public Object lowerBound(int length)
    {
        Object value = readNativeValue(type, min.orElseThrow(), 0);
        return switch (value) {
            case Slice bytes -> TruncatedBounds.lower(bytes, length, type instanceof VarcharType);
            // Readers disagree on whether the zeros are equal, so a bound at one covers both
            case Double number when number == 0 -> -0.0;
            case Long bits when type instanceof RealType && bits == 0 -> (long) Float.floatToIntBits(-0.0f);
            default -> value;
        };
    }

    /**
     * For manifests, where NaN is the greatest value. Paimon takes a file without bounds for one without values when it seeks extremes.
     */
    public Optional<Object> upperBoundOrNaN(int length)
    {
        return upperBound(length).or(() -> max.filter(_ -> type instanceof DoubleType || type instanceof RealType).map(value -> readNativeValue(type, value, 0)));
    }

    /**
     * There is none with NaN, whose place in the order the readers of data files disagree on.
     */
    public Optional<Object> upperBound(int length)
    {
        if (max.isEmpty()) {
            return Optional.empty();
        }
        Object value = readNativeValue(type, max.orElseThrow(), 0);
        return switch (value) {
            case Slice bytes -> TruncatedBounds.upper(bytes, length, type instanceof VarcharType).map(Object.class::cast);
            case Double number -> number.isNaN() ? Optional.empty() : Optional.of(number + 0.0);
            case Long bits when type instanceof RealType -> {
                float number = Float.intBitsToFloat(bits.intValue());
                yield Float.isNaN(number) ? Optional.empty() : Optional.of((long) Float.floatToIntBits(number + 0.0f));
            }
            default -> Optional.of(value);
        };
    }
}

package dev.trinopaimon.reader.engine;

import com.google.common.collect.ImmutableList;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypes;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Random Paimon types, nested up to two levels.
 */
public final class RandomTypes
{
    private final Random random;
    private final List<DataType> scalars;
    private final List<DataType> opaque;

    public RandomTypes(Random random, List<DataType> scalars)
    {
        this(random, scalars, ImmutableList.of());
    }

    /**
     * @param opaque types that hold values but have no order, so that they can be no key
     */
    public RandomTypes(Random random, List<DataType> scalars, List<DataType> opaque)
    {
        this.opaque = ImmutableList.copyOf(opaque);
        this.random = random;
        this.scalars = ImmutableList.copyOf(scalars);
    }

    public DataType scalar()
    {
        return scalars.get(random.nextInt(scalars.size()));
    }

    public DataType any()
    {
        return any(2);
    }

    private DataType any(int depth)
    {
        return switch (depth == 0 ? -1 : random.nextInt(14)) {
            case 0 -> DataTypes.ARRAY(any(depth - 1));
            case 1 -> DataTypes.MAP(scalar(), any(depth - 1));
            case 2 -> DataTypes.MULTISET(scalar());
            case 3, 4 -> DataTypes.ROW(Stream.generate(() -> any(depth - 1)).limit(random.nextInt(1, 4)).toArray(DataType[]::new));
            default -> !opaque.isEmpty() && random.nextInt(4) == 0 ? opaque.get(random.nextInt(opaque.size())) : scalar();
        };
    }
}

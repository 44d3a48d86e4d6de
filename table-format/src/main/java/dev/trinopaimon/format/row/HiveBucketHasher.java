package dev.trinopaimon.format.row;

import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import io.airlift.slice.Slice;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MILLISECOND;

final class HiveBucketHasher
        implements BucketHasher
{
    private final List<ScalarKind> kinds;
    private final List<Type> types;

    HiveBucketHasher(List<DataField> keys)
    {
        this.kinds = keys.stream().map(key -> ((ScalarType) key.type()).kind()).collect(toImmutableList());
        this.types = StorageTypes.of(keys);
        checkArgument(!kinds.contains(ScalarKind.TIMESTAMP) && !kinds.contains(ScalarKind.TIMESTAMP_LTZ), "the hive bucket function does not take timestamps");
    }

    @Override
    public int bucket(Page keys, int position, int bucketCount)
    {
        int hash = 0;
        for (int channel = 0; channel < types.size(); channel++) {
            Block block = keys.getBlock(channel);
            hash = 31 * hash + (block.isNull(position) ? 0 : hash(kinds.get(channel), types.get(channel), block, position));
        }
        return (hash & Integer.MAX_VALUE) % bucketCount;
    }

    private static int hash(ScalarKind kind, Type type, Block block, int position)
    {
        // Adding 0.0 turns -0.0 into 0.0
        return switch (kind) {
            case BOOLEAN -> type.getBoolean(block, position) ? 1 : 0;
            case TINYINT, SMALLINT, INT, DATE -> (int) type.getLong(block, position);
            case TIME -> (int) (type.getLong(block, position) / PICOSECONDS_PER_MILLISECOND);
            case BIGINT -> Long.hashCode(type.getLong(block, position));
            case FLOAT -> Float.hashCode(RealType.REAL.getFloat(block, position) + 0.0f);
            case DOUBLE -> Double.hashCode(type.getDouble(block, position) + 0.0);
            case DECIMAL -> hashDecimal(Decimals.readBigDecimal((DecimalType) type, block, position));
            case CHAR, VARCHAR, BINARY, VARBINARY -> hashBytes(type.getSlice(block, position));
            case TIMESTAMP, TIMESTAMP_LTZ -> throw new IllegalStateException("Timestamps have no Hive hash");
        };
    }

    private static int hashDecimal(BigDecimal value)
    {
        BigDecimal stripped = value.stripTrailingZeros();
        return stripped.setScale(Math.max(0, stripped.scale()), RoundingMode.UNNECESSARY).hashCode();
    }

    private static int hashBytes(Slice value)
    {
        int hash = 0;
        for (int index = 0; index < value.length(); index++) {
            hash = 31 * hash + value.getByte(index);
        }
        return hash;
    }
}

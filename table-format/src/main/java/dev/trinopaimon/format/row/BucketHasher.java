package dev.trinopaimon.format.row;

import dev.trinopaimon.format.options.BucketFunctionType;
import dev.trinopaimon.format.type.DataField;
import io.trino.spi.Page;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.Type;

import java.util.List;

import static com.google.common.base.Preconditions.checkArgument;
import static java.lang.Math.floorMod;

/**
 * Assigns bucket keys to fixed buckets. Not thread-safe.
 */
@FunctionalInterface
public interface BucketHasher
{
    /**
     * @param keys has one channel per bucket key, in storage types
     */
    int bucket(Page keys, int position, int bucketCount);

    /**
     * @throws IllegalArgumentException if the function does not take keys of these types
     */
    static BucketHasher create(BucketFunctionType function, List<DataField> keys)
    {
        return switch (function) {
            case DEFAULT -> {
                RowEncoder encoder = new RowEncoder(keys);
                yield (page, position, bucketCount) -> Math.abs(encoder.hash(page, position) % bucketCount);
            }
            case MOD -> {
                Type type = keys.getFirst().storageType();
                checkArgument(keys.size() == 1 && (type instanceof IntegerType || type instanceof BigintType), "the mod bucket function needs one INT or BIGINT bucket key");
                // Paimon reads the zeroed slot of a null key
                yield (page, position, bucketCount) -> page.getBlock(0).isNull(position) ? 0 : floorMod(type.getLong(page.getBlock(0), position), bucketCount);
            }
            case HIVE -> new HiveBucketHasher(keys);
        };
    }
}

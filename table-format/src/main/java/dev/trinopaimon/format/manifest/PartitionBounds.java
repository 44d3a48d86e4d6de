package dev.trinopaimon.format.manifest;

import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.NativeOrder;
import dev.trinopaimon.format.row.RowCodec;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;

import java.util.Optional;

public final class PartitionBounds
{
    private PartitionBounds() {}

    /**
     * Whether the bounds that a manifest list records leave room for a partition.
     */
    public static boolean mayHold(RowCodec codec, ManifestFileMeta manifest, BinaryRow partition)
    {
        SimpleStats bounds = manifest.partitionStats();
        for (int field = 0; field < Math.min(bounds.minValues().fieldCount(), bounds.maxValues().fieldCount()); field++) {
            Type type = codec.fields().get(field).storageType();
            Optional<Object> value = codec.value(partition, field);
            // Releases disagree on the order of NaN and of the zeros
            if (!(type instanceof RealType || type instanceof DoubleType)
                    && (isBelow(type, value, codec.value(bounds.minValues(), field)) || isBelow(type, codec.value(bounds.maxValues(), field), value))) {
                return false;
            }
        }
        return true;
    }

    private static boolean isBelow(Type type, Optional<Object> left, Optional<Object> right)
    {
        return left.isPresent() && right.isPresent() && NativeOrder.compare(type, left.orElseThrow(), right.orElseThrow()) < 0;
    }
}

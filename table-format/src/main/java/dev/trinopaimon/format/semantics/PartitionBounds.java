package dev.trinopaimon.format.semantics;

import com.google.common.primitives.Ints;
import dev.trinopaimon.format.model.ManifestFileMeta;
import dev.trinopaimon.format.model.SimpleStats;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.NativeOrder;
import dev.trinopaimon.format.row.RowCodec;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;

import java.util.ArrayList;
import java.util.List;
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
            if (hasAgreedOrder(type) && (isBelow(type, value, codec.value(bounds.minValues(), field)) || isBelow(type, codec.value(bounds.maxValues(), field), value))) {
                return false;
            }
        }
        return true;
    }

    /**
     * A row that no partition of the manifest sorts before. A field is null where the manifest may hold a null or its bounds tell nothing.
     */
    public static BinaryRow lowest(RowCodec codec, ManifestFileMeta manifest)
    {
        SimpleStats bounds = manifest.partitionStats();
        int knownFields = Ints.min(bounds.minValues().fieldCount(), bounds.maxValues().fieldCount(), bounds.nullCounts().size());
        List<Optional<Object>> values = new ArrayList<>();
        for (int field = 0; field < codec.fields().size(); field++) {
            Type type = codec.fields().get(field).storageType();
            try {
                boolean known = field < knownFields && hasAgreedOrder(type) && bounds.nullCounts().get(field).orElse(1) == 0
                        && !isBelow(type, codec.value(bounds.maxValues(), field), codec.value(bounds.minValues(), field));
                values.add(known ? codec.value(bounds.minValues(), field) : Optional.empty());
            }
            catch (IllegalArgumentException _) {
// A bound that cannot be decoded tells nothing
                values.add(Optional.empty());
            }
        }
        return codec.encode(values);
    }

    /**
     * Paimon releases disagree on the order of NaN and of the two zeros.
     */
    private static boolean hasAgreedOrder(Type type)
    {
        return !(type instanceof RealType || type instanceof DoubleType);
    }

    private static boolean isBelow(Type type, Optional<Object> left, Optional<Object> right)
    {
        return left.isPresent() && right.isPresent() && NativeOrder.compare(type, left.orElseThrow(), right.orElseThrow()) < 0;
    }
}

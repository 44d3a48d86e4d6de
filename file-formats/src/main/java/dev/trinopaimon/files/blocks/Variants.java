package dev.trinopaimon.files.blocks;

import com.google.common.collect.Sets;
import dev.trinopaimon.format.Limits;
import io.trino.spi.block.Block;
import io.trino.spi.type.VariantType;
import io.trino.spi.variant.Header;
import io.trino.spi.variant.Variant;
import io.trino.spi.variant.VariantDecoder;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * Checks variant values, which Trino decodes lazily and takes on trust.
 */
public final class Variants
{
    // Valid in Parquet's encoding, but Paimon's readers fail on them
    private static final Set<Header.PrimitiveType> UNKNOWN_TO_PAIMON = Sets.immutableEnumSet(Header.PrimitiveType.TIME_NTZ_MICROS, Header.PrimitiveType.TIMESTAMP_UTC_NANOS, Header.PrimitiveType.TIMESTAMP_NTZ_NANOS);

    private Variants() {}

    /**
     * Throws a runtime exception unless the value is well formed. Its metadata must have been checked.
     */
    public static void checkWellFormed(Variant value)
    {
        forEachScalar(value, 0, scalar -> checkArgument(VariantDecoder.valueSize(scalar.data(), 0) <= scalar.data().length(), "a variant is cut short"));
    }

    /**
     * Names a type within the values that Paimon cannot read.
     */
    public static Optional<String> findUnknownToPaimon(Block block)
    {
        Set<Header.PrimitiveType> found = EnumSet.noneOf(Header.PrimitiveType.class);
        for (int position = 0; position < block.getPositionCount(); position++) {
            if (!block.isNull(position)) {
                forEachScalar(VariantType.VARIANT.getObject(block, position), 0, scalar -> {
                    if (scalar.basicType() == Header.BasicType.PRIMITIVE) {
                        found.add(scalar.primitiveType());
                    }
                });
            }
        }
        return Sets.intersection(found, UNKNOWN_TO_PAIMON).stream().findFirst().map(type -> type == Header.PrimitiveType.TIME_NTZ_MICROS ? "a time" : "a timestamp with more than 6 digits");
    }

    private static void forEachScalar(Variant value, int depth, Consumer<Variant> action)
    {
        checkArgument(depth <= Limits.MAX_VARIANT_NESTING, "a variant is nested deeper than the limit of %s", Limits.MAX_VARIANT_NESTING);
        List<Variant> parts = new ArrayList<>();
        switch (value.basicType()) {
            case PRIMITIVE, SHORT_STRING -> action.accept(value);
            case ARRAY -> {
                checkArgument(value.getArrayLength() >= 0 && value.getArrayLength() < value.data().length(), "a variant has more elements than bytes");
                value.arrayElements().forEach(parts::add);
            }
            case OBJECT -> {
                checkArgument(value.getObjectFieldCount() >= 0 && value.getObjectFieldCount() < value.data().length(), "a variant has more fields than bytes");
                value.objectFields().forEach(field -> {
                    checkArgument(field.fieldId() >= 0 && field.fieldId() < value.metadata().dictionarySize(), "a variant has a field without a name");
                    parts.add(field.value());
                });
            }
        }
        // Parts that share bytes could make a small value take very long to walk
        long partBytes = 0;
        for (Variant part : parts) {
            partBytes += VariantDecoder.valueSize(part.data(), 0);
            checkArgument(partBytes < value.data().length(), "the parts of a variant overlap");
            forEachScalar(part, depth + 1, action);
        }
    }
}

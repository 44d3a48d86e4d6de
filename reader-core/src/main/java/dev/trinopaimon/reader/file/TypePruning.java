package dev.trinopaimon.reader.file;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.MultisetDataType;
import dev.trinopaimon.format.type.OpaqueType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.format.type.VariantDataType;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Comparator.comparing;

/**
 * Drops the nested fields of a stored type that a read does not need.
 */
final class TypePruning
{
    private TypePruning() {}

    /**
     * @param wanted the types to be made from the stored one; a column is decoded once for all of them
     */
    static DataType prune(DataType stored, List<DataType> wanted)
    {
        if (!wanted.stream().allMatch(stored.getClass()::isInstance)) {
            return stored;
        }
        return switch (stored) {
            case ScalarType _, VariantDataType _, BlobDataType _, OpaqueType _, MultisetDataType _ -> stored;
            case ArrayDataType array -> new ArrayDataType(prune(array.element(), Lists.transform(wanted, type -> ((ArrayDataType) type).element())), array.nullable());
            case MapDataType map -> new MapDataType(map.key(), prune(map.value(), Lists.transform(wanted, type -> ((MapDataType) type).value())), map.nullable());
            case RowDataType row -> pruneRow(row, wanted);
        };
    }

    /**
     * Paimon reads a row of which no stored field is left as null, and so the array or map around it.
     * Returns the stored type without those parts, or empty if it is one itself.
     */
    static Optional<DataType> surviving(DataType stored, DataType current)
    {
        if (stored.equals(current)) {
            return Optional.of(stored);
        }
        return switch (stored) {
            case ArrayDataType array when current instanceof ArrayDataType now -> surviving(array.element(), now.element()).map(element -> new ArrayDataType(element, array.nullable()));
            case MapDataType map when current instanceof MapDataType now -> surviving(map.value(), now.value()).map(value -> new MapDataType(map.key(), value, map.nullable()));
            case RowDataType row when current instanceof RowDataType now -> {
                List<DataField> fields = row.fields().stream()
                        .flatMap(field -> now.fields().stream().filter(kept -> kept.id() == field.id()).flatMap(kept -> surviving(field.type(), kept.type()).stream()).map(field::withType))
                        .collect(toImmutableList());
                yield fields.isEmpty() ? Optional.empty() : Optional.of(new RowDataType(fields, row.nullable()));
            }
            default -> Optional.of(stored);
        };
    }

    private static RowDataType pruneRow(RowDataType stored, List<DataType> wanted)
    {
        List<DataField> kept = new ArrayList<>();
        for (DataField field : stored.fields()) {
            List<DataType> uses = wanted.stream()
                    .flatMap(type -> ((RowDataType) type).fields().stream())
                    .filter(use -> use.id() == field.id())
                    .map(DataField::type)
                    .collect(toImmutableList());
            if (!uses.isEmpty()) {
                kept.add(field.withType(prune(field.type(), uses)));
            }
        }
        if (kept.isEmpty()) {
            // Only a field tells whether the row itself is null; scalars are cheapest and cannot fail
            stored.fields().stream()
                    .map(field -> field.withType(prune(field.type(), ImmutableList.of())))
                    .min(comparing((DataField field) -> StorageTypes.findUnsupported(field.type()).isPresent()).thenComparing(field -> !(field.type() instanceof ScalarType)))
                    .ifPresent(kept::add);
        }
        return new RowDataType(kept, stored.nullable());
    }
}

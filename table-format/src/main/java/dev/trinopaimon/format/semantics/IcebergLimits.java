package dev.trinopaimon.format.semantics;

import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.ColumnFileOptions;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.IcebergOptions;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.MultisetDataType;
import dev.trinopaimon.format.type.OpaqueType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.VariantDataType;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What keeps the connector from writing right Iceberg metadata for a table.
 */
public final class IcebergLimits
{
    private IcebergLimits() {}

    public static Optional<String> find(TableSchema schema, TableOptions options)
    {
        if (!IcebergOptions.isMirrored(options)) {
            return Optional.empty();
        }
        return findInOptions(schema, options)
                .or(() -> describe(schema.fields(), field -> field.type().withNestedTypes().allMatch(IcebergLimits::hasIcebergType), "column '%s' of type %s"))
                .or(() -> describe(schema.partitionFields(), field -> field.type() instanceof ScalarType type && isPartitionType(type), "the partition column '%s' of type %s"))
                .map(cause -> "the Iceberg metadata of option '%s' cannot be written with %s. Write with Flink or Spark, or set it to 'disabled'".formatted(IcebergOptions.STORAGE.key(), cause));
    }

    private static Optional<String> findInOptions(TableSchema schema, TableOptions options)
    {
        if (options.get(IcebergOptions.FORMAT_VERSION) != 2) {
            return Optional.of("option '%s' = '3'".formatted(IcebergOptions.FORMAT_VERSION.key()));
        }
        // Iceberg's readers would show the deleted rows of an append table, and take each file of a row range for whole rows
        return Stream.of(IcebergOptions.LEGACY_MANIFESTS, ColumnFileOptions.DATA_EVOLUTION, CoreOptions.DELETION_VECTORS)
                .filter(option -> options.get(option) && !(option.equals(CoreOptions.DELETION_VECTORS) && schema.hasPrimaryKey()))
                .findFirst()
                .map(option -> "option '%s'".formatted(option.key()));
    }

    private static Optional<String> describe(List<DataField> fields, Predicate<DataField> allowed, String text)
    {
        return fields.stream().filter(allowed.negate()).findFirst().map(field -> text.formatted(field.name(), field.type()));
    }

    private static boolean hasIcebergType(DataType type)
    {
        return switch (type) {
            case ScalarType scalar when scalar.kind() == ScalarKind.TIME -> scalar.precision() <= 3;
            case ScalarType scalar when scalar.kind() == ScalarKind.TIMESTAMP || scalar.kind() == ScalarKind.TIMESTAMP_LTZ -> scalar.precision() >= 3 && scalar.precision() <= 6;
            case ScalarType _, MapDataType _, MultisetDataType _, RowDataType _ -> true;
            case ArrayDataType array -> array.length().isEmpty();
            case VariantDataType _, BlobDataType _, OpaqueType _ -> false;
        };
    }

    /**
     * For the other types, Paimon and Iceberg store a partition value in different forms, and both must read the manifests.
     */
    private static boolean isPartitionType(ScalarType type)
    {
        return switch (type.kind()) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, CHAR, VARCHAR, DATE -> true;
            case TIMESTAMP, TIMESTAMP_LTZ -> type.precision() > 3;
            case FLOAT, DOUBLE, DECIMAL, BINARY, VARBINARY, TIME -> false;
        };
    }
}

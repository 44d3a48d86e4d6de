package dev.trinopaimon.format.semantics;

import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.ColumnFileOptions;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.options.Operation;
import dev.trinopaimon.format.options.RefusedOptions;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;

import java.util.Optional;
import java.util.stream.Stream;

/**
 * The reasons in a table's schema and options for which an operation is refused.
 */
final class Refusals
{
    private Refusals() {}

    static Optional<String> find(TableSchema schema, TableOptions options, Operation operation)
    {
        if (schema.version() > TableSchema.CURRENT_VERSION) {
            return Optional.of("its schema %s has the newer format version %s. Use the engine that wrote it".formatted(schema.id(), schema.version()));
        }
        return options.findRefusal(operation).or(() -> hiddenByCatalog(schema, options, operation)).or(() -> switch (operation) {
            case READ -> unreadableType(options).or(() -> unreadableRecords(schema, options));
            case WRITE_ROWS, COMPACT -> hiddenColumn(schema, "Write with Flink or Spark").or(() -> unreadableRecords(schema, options)).or(() -> unwritableBlob(schema, options)).or(() -> IcebergLimits.find(schema, options));
            case REPLACE -> hiddenColumn(schema, "Trino cannot show it, so it would be lost unseen. Drop that column in Flink or Spark, or drop the table first");
            case CHANGE_FILES -> IcebergLimits.find(schema, options);
            case CHANGE_TAGS, DELETE_FILES, ALTER_COLUMNS -> Optional.empty();
        });
    }

    private static Optional<String> hiddenByCatalog(TableSchema schema, TableOptions options, Operation operation)
    {
        boolean touchesHiddenRows = switch (operation) {
            case READ, CHANGE_TAGS, DELETE_FILES -> false;
            // A new row of a primary-key table may replace a hidden one
            case WRITE_ROWS -> schema.hasPrimaryKey();
            // The rules name columns
            case COMPACT, CHANGE_FILES, REPLACE, ALTER_COLUMNS -> true;
        };
        return Optional.of("with option 'query-auth.enabled', the REST catalog hides some of its rows or values from Trino. Use a catalog whose token sees them all")
                .filter(_ -> touchesHiddenRows && CatalogRules.restrict(options));
    }

    private static Optional<String> unreadableRecords(TableSchema schema, TableOptions options)
    {
        if (!schema.hasPrimaryKey() && options.get(CoreOptions.WRITE_MODE).equalsIgnoreCase("change-log")) {
            return Optional.of("with option 'write-mode' = 'change-log', Paimon 0.5 stored each distinct row with the number of its copies. Copy the rows to a new table with that release");
        }
        return Stream.concat(schema.partitionFields().stream(), schema.keyFields().stream())
                .filter(field -> !(field.type() instanceof ScalarType))
                .findFirst()
                .map(field -> "key or partition column '%s' has type %s. Use Flink or Spark".formatted(field.name(), field.type()));
    }

    private static Optional<String> hiddenColumn(TableSchema schema, String wayOut)
    {
        return schema.fields().stream()
                .flatMap(field -> StorageTypes.findUnsupported(field.type()).map(type -> "column '%s' has the unsupported type %s. %s".formatted(field.name(), type, wayOut)).stream())
                .findFirst();
    }

    private static Optional<String> unreadableType(TableOptions options)
    {
        Optional<TableKind> kind = TableKind.of(options.values());
        if (kind.isEmpty()) {
            return Optional.of("option 'type' = '%s' is not supported. Use Flink or Spark".formatted(options.values().get(RefusedOptions.TYPE.key())));
        }
        if (kind.orElseThrow() == TableKind.USER_FILES && !ImmutableSet.of("parquet", "orc").contains(options.get(FileOptions.FILE_FORMAT))) {
            return Optional.of("option 'file.format' = '%s' is not supported in a format table, only parquet and orc. Use Trino's Hive connector".formatted(options.get(FileOptions.FILE_FORMAT)));
        }
        return Optional.empty();
    }

    private static Optional<String> unwritableBlob(TableSchema schema, TableOptions options)
    {
        return schema.fields().stream()
                .filter(field -> field.type() instanceof BlobDataType && (schema.hasPrimaryKey() || !options.get(ColumnFileOptions.DATA_EVOLUTION)))
                .findFirst()
                .map(field -> "column '%s' is a BLOB, which the connector writes only with option 'data-evolution.enabled' and no primary key. Write with Flink or Spark".formatted(field.name()));
    }
}

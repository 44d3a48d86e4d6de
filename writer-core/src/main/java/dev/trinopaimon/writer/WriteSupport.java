package dev.trinopaimon.writer;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.catalog.PartitionRegistry;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.options.TableType;
import dev.trinopaimon.format.schema.TableSchema;
import dev.trinopaimon.format.snapshot.Snapshot;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.reader.engine.MergeEngines;
import dev.trinopaimon.reader.scan.ReadSupport;
import dev.trinopaimon.writer.file.RollingFileWriter;
import io.trino.spi.TrinoException;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Refuses tables that a write would damage, because they expect something of their writers that this one does not do.
 */
public final class WriteSupport
{
    private static final List<String> UNSUPPORTED_FLAGS = ImmutableList.of(
            "row-tracking.enabled",
            "data-evolution.enabled",
            "pk-clustering-override",
            "sequence.snapshot-ordering",
            "chain-table.enabled",
            "postpone.merge-on-read",
            "primary-key.nullable",
            "query-auth.enabled");
    private static final Pattern UNSUPPORTED_KEYS = Pattern.compile(
            "pk-.*\\.index\\.columns|blob-(.*-)?field|vector-field|metastore\\.tag-to-partition|(commit|tag)\\.callbacks|data-file\\.external-paths|upsert-key|parquet\\.(crypto|encryption)\\..*");
    private static final Map<String, Predicate<String>> SUPPORTED_VALUES = ImmutableMap.of(
            TableType.OPTION, TableType::isSupported,
            "write.sequence-number-init-mode", "scan"::equalsIgnoreCase,
            "metadata.iceberg.storage", "disabled"::equalsIgnoreCase);

    private WriteSupport() {}

    /**
     * Checks a table for any change of its files.
     */
    public static void checkChangeable(Table table)
    {
        if (table.schema().version() > TableSchema.CURRENT_VERSION) {
            throw refusal(table, "its schema has version %s".formatted(table.schema().version()));
        }
        if (table.options().isEnabled(PartitionRegistry.OPTION) && table.environment().services().partitions().isEmpty()) {
            throw refusal(table, "with option '%s', it must be written through its metastore (metastore=hive)".formatted(PartitionRegistry.OPTION));
        }
        for (Map.Entry<String, String> option : table.options().values().entrySet()) {
            if (!isSupported(table.options(), option.getKey(), option.getValue())) {
                throw refusal(table, "option '%s' = '%s' is not supported".formatted(option.getKey(), option.getValue()));
            }
        }
    }

    /**
     * Checks a table for writing rows.
     */
    public static void checkWritable(Table table)
    {
        checkChangeable(table);
        for (DataField field : table.schema().fields()) {
            StorageTypes.findOpaque(field.type()).ifPresent(type -> {
                throw refusal(table, "column '%s' has the unsupported type %s".formatted(field.name(), type.name()));
            });
        }
        table.options().values().forEach((key, value) -> {
            if (key.endsWith(".map.storage-layout") && !value.equalsIgnoreCase("default")) {
                throw refusal(table, "option '%s' = '%s' is not supported".formatted(key, value));
            }
        });
        ReadSupport.check(table);
        RollingFileWriter.checkWritable(table);
        if (table.schema().hasPrimaryKey()) {
            // Fails for an aggregate function that a flush could not apply
            MergeEngines.create(table, table.schema().fields());
        }
    }

    public static void checkBase(Table table, Snapshot base)
    {
        if (base.version() > Snapshot.CURRENT_VERSION) {
            throw refusal(table, "snapshot %s has version %s".formatted(base.id(), base.version()));
        }
    }

    private static TrinoException refusal(Table table, String reason)
    {
        return TableErrors.unsupported(table.name(), "write", reason);
    }

    private static boolean isSupported(TableOptions options, String key, String value)
    {
        if (UNSUPPORTED_FLAGS.contains(key)) {
            return !options.isEnabled(key);
        }
        if (SUPPORTED_VALUES.containsKey(key)) {
            return SUPPORTED_VALUES.get(key).test(value);
        }
        return value.isBlank() || !UNSUPPORTED_KEYS.matcher(key).matches();
    }
}

package dev.trinopaimon.reader.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.manifest.DataFileMeta;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.options.TableType;
import dev.trinopaimon.format.schema.TableSchema;
import dev.trinopaimon.format.snapshot.Snapshot;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.reader.engine.MergeEngines;
import dev.trinopaimon.reader.merge.Merger;

import java.util.List;
import java.util.function.Predicate;

/**
 * Refuses, by the name of the option, the tables whose rows this connector would get wrong.
 */
public final class ReadSupport
{
    private static final List<String> UNSUPPORTED_SWITCHES = ImmutableList.of(
            "query-auth.enabled",
            "data-evolution.enabled",
            "chain-table.enabled",
            "pk-clustering-override",
            "postpone.merge-on-read");

    // Stored in a table, these make Paimon's plain read select something other than the latest snapshot
    private static final List<String> STORED_SELECTIONS = ImmutableList.of(
            "scan.snapshot-id",
            "scan.timestamp",
            "scan.timestamp-millis",
            "scan.watermark",
            "scan.tag-name",
            "scan.version",
            "scan.file-creation-time-millis",
            "scan.creation-time-millis",
            "scan.bucket",
            "log.scan.timestamp-millis",
            "incremental-between",
            "incremental-between-timestamp",
            "incremental-to-auto-tag");

    private ReadSupport() {}

    public static void check(Table table)
    {
        TableOptions options = table.options();
        if (table.schema().version() > TableSchema.CURRENT_VERSION) {
            throw TableErrors.unsupported(table.name(), "read", "schema version %s is not supported".formatted(table.schema().version()));
        }
        refuseUnless(table, TableType.OPTION, TableType::isSupported);
        refuseUnless(table, "manifest.format", value -> value.equalsIgnoreCase("avro") || value.equalsIgnoreCase("orc"));
        refuseUnless(table, "branch", value -> value.equals(table.paths().branch()));
        refuseUnless(table, "scan.mode", value -> !value.equalsIgnoreCase("compacted-full"));
        UNSUPPORTED_SWITCHES.forEach(key -> refuseUnless(table, key, _ -> !options.isEnabled(key)));
        STORED_SELECTIONS.forEach(key -> refuseUnless(table, key, _ -> false));
        for (DataField field : Iterables.concat(table.schema().partitionFields(), table.schema().keyFields())) {
            if (!(field.type() instanceof ScalarType)) {
                throw TableErrors.unsupported(table.name(), "read", "key or partition column '%s' has type %s".formatted(field.name(), field.type()));
            }
        }
        if (table.schema().hasPrimaryKey()) {
            // Fails for an engine or function that is not known, even if no key happens to need merging
            MergeEngines.create(table, new Merger(table, ImmutableList.of()).layout().fields());
        }
    }

    static void check(Table table, Snapshot snapshot)
    {
        if (snapshot.version() > Snapshot.CURRENT_VERSION) {
            throw TableErrors.unsupported(table.name(), "read", "snapshot %s has version %s, which is not supported".formatted(snapshot.id(), snapshot.version()));
        }
    }

    static void check(Table table, DataFileMeta file)
    {
        if (file.writeColumns().isPresent() && !file.writeColumns().orElseThrow().containsAll(Lists.transform(table.schema(file.schemaId()).fields(), DataField::name))) {
            throw TableErrors.unsupported(table.name(), "read", "file %s holds only some columns of its rows ('data-evolution.enabled')".formatted(file.fileName()));
        }
    }

    private static void refuseUnless(Table table, String key, Predicate<String> supported)
    {
        table.options().find(key, OptionValues::parseText).filter(supported.negate()).ifPresent(value -> {
            throw TableErrors.unsupported(table.name(), "read", "option '%s' = '%s' is not supported".formatted(key, value));
        });
    }
}

package dev.trinopaimon.reader.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.manifest.DataFileMeta;
import dev.trinopaimon.format.manifest.ManifestStore;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.Operation;
import dev.trinopaimon.format.schema.TableSchema;
import dev.trinopaimon.format.snapshot.Snapshot;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.reader.engine.MergeEngines;
import dev.trinopaimon.reader.file.DataFiles;
import dev.trinopaimon.reader.merge.Merger;

/**
 * Refuses the tables, snapshots and files whose rows this connector would get wrong.
 */
public final class ReadSupport
{
    private ReadSupport() {}

    public static void check(Table table)
    {
        if (table.schema().version() > TableSchema.CURRENT_VERSION) {
            throw TableErrors.unsupported(table.name(), "read", "schema version %s is not supported".formatted(table.schema().version()));
        }
        table.options().checkAllows(Operation.READ);
        for (DataField field : Iterables.concat(table.schema().partitionFields(), table.schema().keyFields())) {
            if (!(field.type() instanceof ScalarType)) {
                throw TableErrors.unsupported(table.name(), "read", "key or partition column '%s' has type %s".formatted(field.name(), field.type()));
            }
        }
        if (!table.schema().hasPrimaryKey() && table.options().get(CoreOptions.WRITE_MODE).equalsIgnoreCase("change-log")) {
            throw TableErrors.unsupported(table.name(), "read", "with option 'write-mode' = 'change-log', Paimon 0.5 stored each distinct row with the number of its copies. Copy the rows to a new table with that release");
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
        DataFiles.checkLayout(table, file);
        if (file.schemaId() != table.schema().id()) {
            ManifestStore manifests = table.manifests();
            manifests.keys().checkComparable(file);
            if (!manifests.hasCurrentPartitions(file.schemaId())) {
                throw TableErrors.unsupported(table.name(), "read", "data file %s has partition columns of other types. Read its snapshot with FOR VERSION AS OF".formatted(file.fileName()));
            }
        }
        if (file.writeColumns().isPresent() && !file.writeColumns().orElseThrow().containsAll(Lists.transform(table.schema(file.schemaId()).fields(), DataField::name))) {
            throw TableErrors.unsupported(table.name(), "read", "file %s holds only some columns of its rows ('data-evolution.enabled')".formatted(file.fileName()));
        }
    }
}

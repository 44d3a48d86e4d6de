package dev.trinopaimon.reader.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.Operation;
import dev.trinopaimon.format.semantics.Structure;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.SystemFields;
import dev.trinopaimon.reader.engine.MergeEngines;
import dev.trinopaimon.reader.file.DataFiles;
import dev.trinopaimon.reader.merge.Merger;

import java.util.List;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Refuses the tables, snapshots and files whose rows this connector would get wrong.
 */
public final class ReadSupport
{
    private ReadSupport() {}

    public static void check(TableFiles table)
    {
        table.semantics().checkAllows(Operation.READ);
        if (table.semantics().isKeyed()) {
            // Fails for an engine or function that is not known, even if no key happens to need merging
            MergeEngines.create(table.semantics(), new Merger(table, ImmutableList.of()).layout().fields());
        }
    }

    static void check(TableSemantics table, Snapshot snapshot)
    {
        if (snapshot.version() > Snapshot.CURRENT_VERSION) {
            throw TableErrors.unsupported(table.name(), "read", "snapshot %s has version %s, which is not supported".formatted(snapshot.id(), snapshot.version()));
        }
    }

    public static void check(TableFiles table, DataFileMeta file)
    {
        DataFiles.checkLayout(table.semantics(), file);
        if (file.schemaId() != table.schema().id()) {
            table.keys().checkComparable(file);
            if (!table.hasCurrentPartitions(file.schemaId())) {
                throw TableErrors.unsupported(table.name(), "read", "data file %s has partition columns of other types. Read its snapshot with FOR VERSION AS OF".formatted(file.fileName()));
            }
        }
        file.writeColumns().ifPresent(written -> checkWrittenColumns(table, file, written));
    }

    private static void checkWrittenColumns(TableFiles table, DataFileMeta file, List<String> written)
    {
        List<String> columns = Lists.transform(table.schema(file.schemaId()).fields(), DataField::name);
        if (table.semantics().structure() != Structure.COLUMN_FILES && !written.containsAll(columns)) {
            throw TableErrors.unsupported(table.name(), "read", "file %s holds only some columns of its rows, but option 'data-evolution.enabled' is not set".formatted(file.fileName()));
        }
        Set<String> tracking = SystemFields.ROW_TRACKING.stream().map(DataField::name).collect(toImmutableSet());
        written.stream().filter(name -> !columns.contains(name) && !tracking.contains(name)).findFirst().ifPresent(name -> {
            throw TableErrors.unsupported(table.name(), "read", "file %s holds the nested field '%s' alone (option 'data-evolution.nested-field.enabled'). Compact the table in Flink or Spark".formatted(file.fileName(), name));
        });
    }
}

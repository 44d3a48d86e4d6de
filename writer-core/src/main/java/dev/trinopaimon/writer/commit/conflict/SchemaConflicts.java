package dev.trinopaimon.writer.commit.conflict;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.options.TableOption;
import dev.trinopaimon.format.row.TypeWidening;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.SchemaStore;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.table.SnapshotHistory;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.writer.WriteSupport;
import dev.trinopaimon.writer.commit.CommitErrors;
import io.trino.spi.TrinoException;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Fails a statement if the table's definition changed in a way that invalidates its files. Adding, dropping, renaming and retyping
 * columns does not, because each file names its schema.
 */
public final class SchemaConflicts
{
    private static final List<TableOption<?>> OPTIONS_THAT_SHAPE_WRITES = ImmutableList.of(
            CoreOptions.BUCKET_FUNCTION,
            CoreOptions.MERGE_ENGINE,
            CoreOptions.SEQUENCE_ORDER,
            CoreOptions.IGNORE_DELETE,
            CoreOptions.CHANGELOG_PRODUCER,
            CoreOptions.FORCE_LOOKUP,
            CoreOptions.DELETION_VECTORS,
            CoreOptions.DELETION_VECTORS_MERGE_ON_READ,
            FileOptions.ORC_LEGACY_ZONED_TIMESTAMPS,
            CoreOptions.PARTITION_DEFAULT_NAME,
            CoreOptions.PARTITION_LEGACY_NAME,
            CoreOptions.DATA_DIRECTORY,
            CoreOptions.INDEX_IN_DATA_DIRECTORY);

    private SchemaConflicts() {}

    /**
     * Returns the latest schema, if files written for the given table fit it.
     */
    public static TableSchema checkLatestSchema(Table table)
    {
        // A new store, because the table's own caches schemas and would not notice a drop
        SchemaStore schemas = new SchemaStore(table.name(), table.location().storage(), table.paths());
        TableSemantics own = table.withSchema(checkNotDropped(table.semantics(), schemas)).semantics();
        Table latest = table.withSchema(settledLatest(table, schemas));
        WriteSupport.checkChangeable(latest);
        if (latest.schema().id() != own.schema().id()) {
            if (new SnapshotHistory(latest).isReplacedSince(own.schema().id())) {
                throw dropped(table.semantics());
            }
            checkSameKeys(own, latest.semantics());
            checkSameOptions(own, latest.semantics());
            checkNoNewNotNull(own, latest.semantics());
        }
        return latest.schema();
    }

    /**
     * Rows that were read with fewer columns than their files have would lose values when written back.
     */
    public static void checkReadAllColumns(TableFiles table, Optional<Snapshot> base)
    {
        long baseSchemaId = base.map(Snapshot::schemaId).orElse(0L);
        if (baseSchemaId > table.schema().id() && !table.schema(baseSchemaId).fields().equals(table.schema().fields())) {
            throw CommitErrors.conflict(table.semantics(), "its columns changed while the statement started");
        }
    }

    /**
     * Calls off an unfinished replacement of the table, unless this commit is the one that finishes it.
     */
    private static TableSchema settledLatest(Table table, SchemaStore schemas)
    {
        while (true) {
            TableSchema latest = schemas.latest().orElseThrow(() -> dropped(table.semantics()));
            Optional<TableSchema> restoration = latest.id() == table.schema().id() ? Optional.empty() : schemas.findRestoration(latest, table.snapshots()::schemaOfRows);
            if (restoration.isEmpty() || schemas.publish(restoration.orElseThrow())) {
                return restoration.orElse(latest);
            }
        }
    }

    private static TableSchema checkNotDropped(TableSemantics table, SchemaStore schemas)
    {
        try {
            TableSchema stored = schemas.read(table.schema().id());
            if (stored.timeMillis() != table.schema().timeMillis() || !stored.fields().equals(table.schema().fields())) {
                throw dropped(table);
            }
            return stored;
        }
        catch (TrinoException e) {
            throw TableErrors.isMissingFile(e) ? dropped(table) : e;
        }
    }

    private static void checkSameKeys(TableSemantics own, TableSemantics latest)
    {
        if (own.layout() != latest.layout() || !keyFieldIds(own).equals(keyFieldIds(latest)) || !TypeWidening.isSameEncoding(own.schema().keyFields(), latest.schema().keyFields())) {
            throw CommitErrors.conflict(own, "its keys, sequence field or bucket mode changed during the statement");
        }
    }

    private static void checkSameOptions(TableSemantics own, TableSemantics latest)
    {
        for (TableOption<?> option : OPTIONS_THAT_SHAPE_WRITES) {
            if (!value(own, option).equals(value(latest, option))) {
                throw CommitErrors.conflict(own, "option '%s' changed during the statement".formatted(option.key()));
            }
        }
    }

    private static void checkNoNewNotNull(TableSemantics own, TableSemantics latest)
    {
        for (DataField field : latest.schema().fields()) {
            if (!field.type().nullable() && own.schema().findField(field.id()).map(before -> before.type().nullable()).orElse(true)) {
                throw CommitErrors.conflict(own, "column '%s' became NOT NULL during the statement".formatted(field.name()));
            }
        }
    }

    private static List<List<Integer>> keyFieldIds(TableSemantics table)
    {
        TableSchema schema = table.schema();
        return Stream.of(schema.partitionFields(), schema.keyFields(), table.bucketKeyFields(), table.fieldsListedIn(CoreOptions.SEQUENCE_FIELD))
                .map(fields -> Lists.transform(fields, DataField::id))
                .collect(toImmutableList());
    }

    private static <T> Optional<T> value(TableSemantics table, TableOption<T> option)
    {
        return table.options().find(option).or(option::defaultValue);
    }

    private static TrinoException dropped(TableSemantics table)
    {
        return CommitErrors.conflict(table, "it was dropped, renamed or replaced during the statement");
    }
}

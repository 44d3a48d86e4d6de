package dev.trinopaimon.plugin.ddl;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.model.FieldIds;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.Operation;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.row.TypeWidening;
import dev.trinopaimon.format.semantics.PartitionNames;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.SnapshotHistory;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.CommitQueue;
import dev.trinopaimon.writer.commit.CommitResult;
import dev.trinopaimon.writer.commit.publish.Committer;
import io.trino.spi.TrinoException;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_METADATA;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_UNKNOWN;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static java.util.Objects.requireNonNull;

/**
 * CREATE OR REPLACE of a table that keeps its history: a new schema, and then an overwrite. Earlier snapshots and tags
 * name their own schemas. {@code SchemaStore.inEffect} makes the two steps look like one.
 */
final class TableReplacement
{
    private final Catalog catalog;

    TableReplacement(Catalog catalog)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
    }

    /**
     * Returns the existing table if the given definition can continue its history.
     */
    Optional<Table> findContinued(TableSemantics wanted)
    {
        try {
            Optional<Table> existing = catalog.loadForChange(wanted.name());
            existing.ifPresent(table -> table.semantics().checkAllows(Operation.REPLACE));
            existing.ifPresent(table -> table.snapshots().latest());
            return existing.filter(table -> hasSameFolders(table.semantics(), wanted));
        }
        catch (TrinoException e) {
            // A broken table is replaced whole, but a read that failed says nothing about the table
            if (e.getErrorCode().equals(PAIMON_BAD_METADATA.toErrorCode())) {
                return Optional.empty();
            }
            throw e;
        }
    }

    static boolean isSameDefinition(TableSchema existing, TableSchema wanted)
    {
        return new FieldIds(-1).assign(existing.fields()).equals(wanted.fields())
                && existing.primaryKeys().equals(wanted.primaryKeys())
                && existing.partitionKeys().equals(wanted.partitionKeys())
                && existing.options().equals(wanted.options())
                && existing.comment().equals(wanted.comment());
    }

    /**
     * @param next the table at the schema that the changes were written with, which is not published yet
     */
    void commit(Table old, Table next, CommitHooks hooks, List<BucketChange> changes)
    {
        AtomicBoolean handedOver = new AtomicBoolean();
        try {
            // One turn for both steps, or a write in between would call the replacement off
            CommitQueue.inTurn(old.files(), () -> {
                Optional<Snapshot> base = old.snapshots().latest();
                // Between two empty tables there is no snapshot to wait for
                boolean overwrites = base.stream().anyMatch(snapshot -> !SnapshotFiles.partitions(old, snapshot, _ -> true).isEmpty())
                        || changes.stream().anyMatch(change -> !change.write().added().isEmpty());
                try {
                    Table replaced = catalog.replaceSchema(old, overwrites ? next.schema().asReplacement() : next.schema()).orElseThrow(() -> conflict(old.semantics()));
                    handedOver.set(true);
                    CommitResult result = new Committer(replaced, hooks).overwrite(_ -> true, changes);
                    if (result.snapshots().isEmpty() && !catalog.isLatest(replaced)) {
                        throw conflict(old.semantics());
                    }
                    return result;
                }
                catch (RuntimeException e) {
                    throw explain(old, base, e);
                }
            });
        }
        finally {
            if (!handedOver.get()) {
                new Committer(next, hooks).discard(changes);
            }
        }
    }

    /**
     * Puts the old schema back if it can, and otherwise says what is left.
     */
    private RuntimeException explain(Table old, Optional<Snapshot> base, RuntimeException failure)
    {
        Optional<Table> left;
        try {
            left = catalog.loadForChange(old.name());
        }
        catch (RuntimeException e) {
            failure.addSuppressed(e);
            String state = old.snapshotServer().isPresent()
                    ? "The table is the old one, the new one, or empty, and its old rows are in its history"
                    : "Trino reads either the old table or the new one. If it is the old one, Flink and Spark may see the new columns without values until Trino next changes the table";
            return new TrinoException(PAIMON_COMMIT_UNKNOWN, "The replacement of table %s was cut short: %s. %s. Run the statement again".formatted(old.name(), failure.getMessage(), state), failure);
        }
        Optional<Snapshot> emptied = left.flatMap(table -> table.snapshots().latest()).filter(SnapshotHistory::emptiesForReplacement);
        if (emptied.isPresent() && base.isPresent() && !emptied.equals(base)) {
            return new TrinoException(PAIMON_COMMIT_UNKNOWN, "The catalog has emptied table %s, but its new rows were not committed: %s. Its old rows are in snapshot %s. Run the statement again"
                    .formatted(old.name(), failure.getMessage(), base.orElseThrow().id()), failure);
        }
        return failure;
    }

    /**
     * Paimon decodes the partitions of all manifests, and finds the files to expire, by the latest schema alone.
     */
    private static boolean hasSameFolders(TableSemantics existing, TableSemantics wanted)
    {
        return TypeWidening.isSameEncoding(existing.schema().partitionFields(), wanted.schema().partitionFields()) && folderRules(existing).equals(folderRules(wanted));
    }

    private static List<Object> folderRules(TableSemantics table)
    {
        TableOptions options = table.options();
        List<Object> rules = new ArrayList<>(ImmutableList.of(table.schema().partitionKeys(), options.find(CoreOptions.DATA_DIRECTORY), options.get(CoreOptions.INDEX_IN_DATA_DIRECTORY)));
        for (DataField field : table.schema().partitionFields()) {
            rules.add(options.get(CoreOptions.PARTITION_DEFAULT_NAME));
            if (field.type() instanceof ScalarType type && PartitionNames.hasLegacyName(type)) {
                rules.add(options.get(CoreOptions.PARTITION_LEGACY_NAME));
            }
        }
        return rules;
    }

    private static TrinoException conflict(TableSemantics table)
    {
        return new TrinoException(TRANSACTION_CONFLICT, "Cannot replace table %s: it was altered, dropped or replaced during the statement. Run the statement again".formatted(table.name()));
    }
}

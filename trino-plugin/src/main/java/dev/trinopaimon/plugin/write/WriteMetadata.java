package dev.trinopaimon.plugin.write;

import com.google.common.base.Suppliers;
import com.google.common.collect.Collections2;
import com.google.common.collect.Lists;
import com.google.inject.Inject;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.SnapshotProperties.RowOperation;
import dev.trinopaimon.format.options.WriteOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.semantics.Structure;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableEnvironment;
import dev.trinopaimon.maintenance.compaction.BucketAssignment;
import dev.trinopaimon.maintenance.expire.PartitionTimes;
import dev.trinopaimon.plugin.config.PaimonSessionProperties;
import dev.trinopaimon.plugin.config.QueryStamps;
import dev.trinopaimon.plugin.ddl.PendingTable;
import dev.trinopaimon.plugin.ddl.TableCreation;
import dev.trinopaimon.plugin.handle.PaimonColumnHandle;
import dev.trinopaimon.plugin.handle.PaimonTableHandle;
import dev.trinopaimon.plugin.handle.PartitionFilter;
import dev.trinopaimon.plugin.handle.PlannedStatement;
import dev.trinopaimon.reader.scan.TableScan;
import dev.trinopaimon.writer.PostponedRows;
import dev.trinopaimon.writer.WriteMode;
import dev.trinopaimon.writer.WriteSupport;
import dev.trinopaimon.writer.change.ChangeRequest;
import dev.trinopaimon.writer.change.KeyRowChanges;
import dev.trinopaimon.writer.change.OrcKeys;
import dev.trinopaimon.writer.change.RangeRowChanges;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.CommitBudget;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.publish.Committer;
import io.airlift.slice.Slice;
import io.trino.spi.NodeManager;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorMergeTableHandle;
import io.trino.spi.connector.ConnectorOutputTableHandle;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableLayout;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.RowChangeParadigm;

import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/**
 * Plans and commits the statements that write rows. There is one instance per transaction.
 */
public final class WriteMetadata
{
    private static final int MIN_UNPARTITIONED_LANES = 4;
    private static final int MAX_PARTITIONED_LANES = 4;

    private final TableEnvironment environment;
    private final TableCreation creation;
    private final PartitionDeletes partitionDeletes;
    private final CommitHooks hooks;
    private final Path spillDirectory;
    // Fixed at first use, because a statement's layouts and writers must agree on what depends on it
    private final Supplier<Integer> workerCount;

    @Inject
    WriteMetadata(TableEnvironment environment, TableCreation creation, PartitionDeletes partitionDeletes, CommitHooks hooks, NodeManager nodes, WriteConfig config)
    {
        this.spillDirectory = Path.of(config.getSpillDirectory());
        this.environment = requireNonNull(environment, "environment is null");
        this.creation = requireNonNull(creation, "creation is null");
        this.partitionDeletes = requireNonNull(partitionDeletes, "partitionDeletes is null");
        this.hooks = requireNonNull(hooks, "hooks is null");
        this.workerCount = Suppliers.memoize(() -> Math.max(1, nodes.getWorkerNodes().size()));
    }

    public Optional<ConnectorTableLayout> getNewTableLayout(ConnectorSession session, ConnectorTableMetadata metadata)
    {
        Table table = creation.define(session, metadata);
        return layout(table.semantics(), target(table, Optional.empty(), WriteMode.OVERWRITE));
    }

    public ConnectorOutputTableHandle beginCreateTable(ConnectorSession session, ConnectorTableMetadata metadata, boolean replace)
    {
        PendingTable pending = creation.begin(session, metadata, replace);
        return new NewTableHandle(pending, target(pending.table().open(environment), Optional.empty(), replace ? WriteMode.OVERWRITE : WriteMode.APPEND));
    }

    public void finishCreateTable(ConnectorSession session, ConnectorOutputTableHandle handle, Collection<Slice> fragments)
    {
        RowOperation operation = ((NewTableHandle) handle).table().replace() ? RowOperation.CREATE_OR_REPLACE_TABLE_AS_SELECT : RowOperation.CREATE_TABLE_AS_SELECT;
        creation.finish(((NewTableHandle) handle).table(), QueryStamps.stamped(hooks, session, operation), table -> changes(table, ((NewTableHandle) handle).target(), fragments));
    }

    /**
     * The engine also asks this for UPDATE, DELETE and MERGE.
     */
    public Optional<ConnectorTableLayout> getInsertLayout(ConnectorSession session, PlannedStatement statement, PaimonTableHandle handle)
    {
        Table table = handle.table().open(environment);
        return layout(table.semantics(), target(table, handle.snapshot(), statement instanceof PlannedStatement.RowChange ? WriteMode.CHANGE_ROWS : insertMode(session)));
    }

    public ConnectorInsertTableHandle beginInsert(ConnectorSession session, PaimonTableHandle handle)
    {
        return beginWrite(handle, insertMode(session));
    }

    public WriteTarget beginWrite(PaimonTableHandle handle, WriteMode mode)
    {
        Table table = openToCommit(handle);
        if (mode == WriteMode.OVERWRITE) {
            WriteSupport.checkChangeable(table);
        }
        return target(table, handle.snapshot(), mode);
    }

    public void finishInsert(ConnectorSession session, ConnectorInsertTableHandle handle, Collection<Slice> fragments)
    {
        WriteTarget target = (WriteTarget) handle;
        Table table = target.table().open(environment);
        List<BucketChange> changes = changes(table, target, fragments);
        Committer committer = new Committer(table, QueryStamps.stamped(hooks, session, target.mode() == WriteMode.OVERWRITE ? RowOperation.OVERWRITE : RowOperation.WRITE));
        switch (target.mode()) {
            case APPEND -> {
                assignWaitingRows(session, table, target.base(), changes, _ -> true);
                committer.insert(target.base(), changes);
            }
            case NEW_PARTITIONS_ONLY -> committer.insertIntoEmptyPartitions(target.base(), changes);
            case OVERWRITE -> {
                Set<BinaryRow> written = changes.stream().map(change -> change.bucket().partition()).collect(toImmutableSet());
                committer.overwrite(overwritesWholeTable(table.semantics()) ? _ -> true : written::contains, changes);
            }
            case CHANGE_ROWS -> throw new IllegalArgumentException("An INSERT changes no rows");
        }
    }

    public ColumnHandle getMergeRowIdColumnHandle(PaimonTableHandle handle)
    {
        Table table = handle.table().open(environment);
        checkShowsOwnRows(table.files());
        WriteSupport.checkWritable(table);
        WriteSupport.checkChangeable(table);
        return PaimonColumnHandle.rowId(RoutingColumns.rowId(table.semantics()));
    }

    /**
     * An update that may move its row is sent as a delete and an insert, each to its own writer. In a data-evolution table it
     * stays in place.
     */
    public RowChangeParadigm getRowChangeParadigm(PaimonTableHandle handle)
    {
        return switch (handle.table().open(environment).semantics().structure()) {
            case LSM_TREE, APPENDED_FILES -> RowChangeParadigm.DELETE_ROW_AND_INSERT_ROW;
            case COLUMN_FILES -> RowChangeParadigm.CHANGE_ONLY_UPDATED_COLUMNS;
        };
    }

    /**
     * Whether the table's rows must not be joined where they are read. For a MERGE, Trino 483 numbers the rows of the target
     * and of the source, and both counts start alike if they run in one stage. It then takes two rows with the same number for a
     * double match (https://github.com/trinodb/trino/issues/30639). An exchange after the target's scan keeps the stages apart.
     */
    public static boolean mustBeShuffled(PlannedStatement statement, PaimonTableHandle handle)
    {
        return statement.equals(new PlannedStatement.RowChange(handle.table().name()));
    }

    public Optional<ConnectorPartitioningHandle> getUpdateLayout(PaimonTableHandle handle)
    {
        return Optional.of(new WritePartitioning(target(handle.table().open(environment), handle.snapshot(), WriteMode.CHANGE_ROWS), true));
    }

    public ConnectorMergeTableHandle beginMerge(ConnectorSession session, PaimonTableHandle planned, Map<Integer, Collection<ColumnHandle>> updateCaseColumns)
    {
        Table table = openToCommit(planned);
        List<Set<Integer>> assigned = updateCaseColumns.values().stream()
                .filter(columns -> !columns.isEmpty())
                .map(columns -> columns.stream().map(column -> ((PaimonColumnHandle) column).id()).collect(toImmutableSet()))
                .collect(toImmutableList());
        if (!assigned.isEmpty() && table.semantics().isKeyed()) {
            KeyRowChanges.checkUpdatable(table.semantics(), new ChangeRequest(PaimonMergeHandle.union(assigned), PaimonSessionProperties.mayBypassChangelog(session)));
        }
        KeyRowChanges.checkPartitionsAreKnown(table.semantics());
        if (table.semantics().structure() == Structure.COLUMN_FILES) {
            RangeRowChanges.checkAssignable(table.semantics(), PaimonMergeHandle.union(assigned));
        }
        // The statement must see the rows that have waited since before it, so it starts from the snapshot that shows them
        boolean assignedRows = BucketAssignment.beforeStatement(table, QueryStamps.stamped(hooks, session), planned.snapshot(), PartitionFilter.of(table.semantics(), planned), CommitBudget.MAX_BYTES, spillDirectory);
        PaimonTableHandle handle = assignedRows ? planned.at(table.snapshots().latest()) : planned;
        handle.snapshot().ifPresent(snapshot -> OrcKeys.checkAddressable(table, snapshot));
        return new PaimonMergeHandle(handle, target(table, handle.snapshot(), WriteMode.CHANGE_ROWS), assigned);
    }

    public void finishMerge(ConnectorSession session, ConnectorMergeTableHandle handle, Collection<Slice> reports)
    {
        Collection<Slice> fragments = Collections2.filter(reports, fragment -> !MergeEffects.isEffects(fragment));
        WriteTarget target = ((PaimonMergeHandle) handle).target();
        Table table = target.table().open(environment);
        Refusal.throwIfAny(table, fragments);
        List<BucketChange> changes = changes(table, target, fragments);
        // An update can move rows into a partition that the statement did not read
        Predicate<BinaryRow> read = PartitionFilter.of(table.semantics(), ((PaimonMergeHandle) handle).table());
        assignWaitingRows(session, table, target.base(), changes, read.negate());
        new Committer(table, QueryStamps.stamped(hooks, session, MergeEffects.operationOf(reports))).changeRows(target.base(), changes);
    }

    public Optional<ConnectorTableHandle> applyDelete(PaimonTableHandle handle)
    {
        return partitionDeletes.appliesTo(handle) ? Optional.of(handle) : Optional.empty();
    }

    /**
     * Also truncates, as a handle without a filter has all partitions.
     */
    public OptionalLong executeDelete(ConnectorSession session, PaimonTableHandle handle, RowOperation operation)
    {
        return partitionDeletes.delete(handle, QueryStamps.stamped(hooks, session, operation));
    }

    static void checkShowsOwnRows(TableFiles table)
    {
        TableScan.otherBranchOption(table).ifPresent(option -> {
            throw TableErrors.unsupported(table.name(), "change rows of", "option '%s' makes it show rows of another branch".formatted(option));
        });
    }

    /**
     * A store that cannot take the commit is reported before the rows are written.
     */
    private Table openToCommit(PaimonTableHandle handle)
    {
        Table table = handle.table().open(environment);
        table.location().storage().checkCanPublish(table.paths().snapshotDirectory());
        return table;
    }

    /**
     * Commits the rows that wait in the written partitions, so that the statement's own are newer.
     */
    private void assignWaitingRows(ConnectorSession session, Table table, Optional<Snapshot> base, List<BucketChange> changes, Predicate<BinaryRow> candidates)
    {
        Set<BinaryRow> written = changes.stream().map(change -> change.bucket().partition()).collect(toImmutableSet());
        try {
            BucketAssignment.beforeStatement(table, QueryStamps.stamped(hooks, session), base, candidates.and(written::contains), Long.MAX_VALUE, spillDirectory);
        }
        catch (RuntimeException e) {
            new Committer(table, CommitHooks.NONE).discard(changes);
            throw e;
        }
    }

    private WriteTarget target(Table table, Optional<Snapshot> snapshot, WriteMode mode)
    {
        WriteSupport.checkWritable(table);
        snapshot.ifPresent(base -> WriteSupport.checkBase(table.semantics(), base));
        if (mode == WriteMode.OVERWRITE && snapshot.isPresent() && table.semantics().layout().movesKeys() && !overwritesWholeTable(table.semantics())) {
            throw TableErrors.unsupported(table.name(), "overwrite partitions of", "its primary key lacks a partition column, so a key could end up in two partitions");
        }
        return new WriteTarget(table.reference(), mode == WriteMode.OVERWRITE ? Optional.empty() : snapshot, mode, lanes(table.semantics()));
    }

    /**
     * Every lane leaves a file in each partition, so a partitioned table gets few and runs in parallel by partition.
     */
    private int lanes(TableSemantics table)
    {
        if (!table.layout().hasHashIndex()) {
            return 1;
        }
        return table.options().find(WriteOptions.DYNAMIC_INITIAL_BUCKETS).orElseGet(() -> table.schema().partitionKeys().isEmpty()
                ? Math.max(workerCount.get(), MIN_UNPARTITIONED_LANES)
                : Math.min(workerCount.get(), MAX_PARTITIONED_LANES));
    }

    private static Optional<ConnectorTableLayout> layout(TableSemantics table, WriteTarget target)
    {
        List<String> columns = RoutingColumns.of(table).stream().map(field -> field.name().toLowerCase(ENGLISH)).collect(toImmutableList());
        if (columns.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new ConnectorTableLayout(new WritePartitioning(target, false), columns, !table.layout().hasBuckets()));
    }

    private static WriteMode insertMode(ConnectorSession session)
    {
        return switch (PaimonSessionProperties.insertExistingPartitionsBehavior(session)) {
            case APPEND -> WriteMode.APPEND;
            case OVERWRITE -> WriteMode.OVERWRITE;
            case ERROR -> WriteMode.NEW_PARTITIONS_ONLY;
        };
    }

    private static boolean overwritesWholeTable(TableSemantics table)
    {
        return table.schema().partitionKeys().isEmpty() || !table.options().get(WriteOptions.DYNAMIC_PARTITION_OVERWRITE);
    }

    private static List<BucketChange> changes(Table table, WriteTarget target, Collection<Slice> fragments)
    {
        List<BucketChange> changes = BucketChange.fromFragments(fragments);
        try {
            PartitionTimes.checkStrict(table.semantics(), Lists.transform(changes, change -> change.bucket().partition()));
            PostponedRows.checkWritten(table, target.base(), changes);
        }
        catch (TrinoException e) {
            new Committer(table, CommitHooks.NONE).discard(changes);
            throw e;
        }
        return changes;
    }
}

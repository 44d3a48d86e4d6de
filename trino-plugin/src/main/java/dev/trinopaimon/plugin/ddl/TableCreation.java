package dev.trinopaimon.plugin.ddl;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.inject.Inject;
import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.catalog.NewRows;
import dev.trinopaimon.format.model.FieldIds;
import dev.trinopaimon.format.model.SnapshotProperties;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.IcebergOptions;
import dev.trinopaimon.format.options.OptionTable;
import dev.trinopaimon.format.schema.ColumnDirectives;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableEnvironment;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.maintenance.iceberg.IcebergMirror;
import dev.trinopaimon.maintenance.upkeep.Upkeep;
import dev.trinopaimon.plugin.config.QueryStamps;
import dev.trinopaimon.plugin.config.TableDefaults;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.publish.Committer;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.SaveMode;
import io.trino.spi.connector.SchemaNotFoundException;
import io.trino.spi.connector.SchemaTableName;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.StandardErrorCode.TABLE_ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static java.util.Objects.requireNonNull;

/**
 * CREATE TABLE in all its forms. A new table that comes with data is filled out of sight and then published. So is
 * one that replaces a table whose history it cannot continue; for all others see {@link TableReplacement}.
 */
public final class TableCreation
{
    // The time is all that tells the schemas of two equal statements apart
    private static final AtomicLong LAST_CREATION_MILLIS = new AtomicLong();

    private final Catalog catalog;
    private final TableEnvironment environment;
    private final CommitHooks emptyingHooks;
    private final TableDefaults defaults;
    private final TableReplacement replacement;
    // Whoever removes an entry owns the staged table, so that a cancellation cannot delete what is being published
    private final Map<String, Table> stagedByQuery = new ConcurrentHashMap<>();

    @Inject
    public TableCreation(Catalog catalog, TableEnvironment environment, CommitHooks hooks, TableDefaults defaults)
    {
        this.emptyingHooks = Upkeep.withoutUpkeep(hooks);
        this.defaults = requireNonNull(defaults, "defaults is null");
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.replacement = new TableReplacement(catalog);
        this.environment = requireNonNull(environment, "environment is null");
    }

    public void createTable(ConnectorSession session, ConnectorTableMetadata metadata, SaveMode saveMode)
    {
        if (saveMode == SaveMode.REPLACE) {
            finish(begin(session, metadata, true), QueryStamps.stamped(emptyingHooks, session, SnapshotProperties.RowOperation.TRUNCATE), _ -> ImmutableList.of());
            return;
        }
        TableSemantics table = define(session, metadata).semantics();
        if (!catalog.createTable(table.name(), table.schema()) && saveMode == SaveMode.FAIL) {
            throw alreadyExists(table.name());
        }
    }

    /**
     * Returns the validated table that a statement describes, and changes nothing.
     */
    public Table define(ConnectorSession session, ConnectorTableMetadata metadata)
    {
        Table table = catalog.planTable(storedName(metadata.getTable()), toSchema(session, metadata));
        Definitions.checkNew(table);
        return table;
    }

    public PendingTable begin(ConnectorSession session, ConnectorTableMetadata metadata, boolean replace)
    {
        TableSemantics table = define(session, metadata).semantics();
        Optional<Table> continued = replace ? replacement.findContinued(table) : Optional.empty();
        if (continued.isPresent()) {
            Table old = continued.orElseThrow();
            old.location().storage().checkCanPublish(old.paths().snapshotDirectory());
            if (TableReplacement.isSameDefinition(old.schema(), table.schema())) {
                return new PendingTable(old.reference(), Optional.empty(), true, Optional.empty());
            }
            Table next = old.withSchema(catalog.planReplacement(old, table.schema()));
            return new PendingTable(next.reference(), Optional.empty(), true, Optional.of(old.reference()));
        }
        Table staged = catalog.stageTable(table.name(), table.schema(), replace);
        stagedByQuery.put(session.getQueryId(), staged);
        return new PendingTable(staged.reference(), Optional.of(session.getQueryId()), replace, Optional.empty());
    }

    /**
     * @param changes the files that were written for the table
     */
    public void finish(PendingTable pending, CommitHooks hooks, Function<Table, List<BucketChange>> changes)
    {
        Table table = pending.table().open(environment);
        if (pending.replaced().isPresent()) {
            replacement.commit(pending.replaced().orElseThrow().open(environment), table, hooks, changes.apply(table));
            return;
        }
        NewRows rows = new WrittenRows(hooks, changes, pending.replace());
        if (pending.stagingQuery().isEmpty()) {
            rows.commit(table);
            return;
        }
        if (pending.stagingQuery().map(stagedByQuery::remove).isEmpty()) {
            throw new TrinoException(StandardErrorCode.USER_CANCELED, "The creation of table %s was cancelled".formatted(table.name()));
        }
        if (!catalog.publishTable(table, rows, pending.replace())) {
            throw pending.replace() ? new TrinoException(TRANSACTION_CONFLICT, "Cannot replace table %s: another statement has just replaced it".formatted(table.name())) : alreadyExists(table.name());
        }
        if (IcebergOptions.isMirrored(table.options())) {
            catalog.loadTable(table.name()).ifPresent(IcebergMirror::update);
        }
    }

    /**
     * Deletes what a query has staged and not published.
     */
    public void cleanUp(ConnectorSession session)
    {
        Optional.ofNullable(stagedByQuery.remove(session.getQueryId())).ifPresent(catalog::discardTable);
    }

    private TableName storedName(SchemaTableName name)
    {
        CatalogNames.checkNewTable(name.getTableName());
        String database = catalog.findDatabase(name.getSchemaName()).orElseThrow(() -> new SchemaNotFoundException(name.getSchemaName()));
        return catalog.findTable(database, name.getTableName()).orElse(new TableName(database, name.getTableName()));
    }

    private TableSchema toSchema(ConnectorSession session, ConnectorTableMetadata metadata)
    {
        Map<String, Optional<Object>> properties = Maps.transformValues(metadata.getProperties(), Optional::of);
        FieldIds ids = new FieldIds(-1);
        List<DataField> columns = ids.assign(metadata.getColumns().stream().map(column -> Columns.toField(session, column, environment.zone())).collect(toImmutableList()));
        List<String> primaryKeys = TableProperties.columns(TableProperties.PRIMARY_KEY, properties.getOrDefault(TableProperties.PRIMARY_KEY, Optional.empty()), columns);
        List<String> partitionKeys = TableProperties.columns(TableProperties.PARTITIONED_BY, properties.getOrDefault(TableProperties.PARTITIONED_BY, Optional.empty()), columns);
        Map<String, String> options = new TreeMap<>(TableProperties.apply(properties, Maps.transformEntries(defaults.options(), OptionTable::spellValue), columns));
        TableName name = new TableName(metadata.getTable().getSchemaName(), metadata.getTable().getTableName());
        List<DataField> fields = columns.stream()
                .map(field -> primaryKeys.contains(field.name()) ? field.withType(field.type().withNullable(false)) : field)
                .map(field -> ColumnDirectives.apply(name, field, options))
                .collect(toImmutableList());
        if (fields.stream().anyMatch(field -> partitionKeys.contains(field.name()) && field.type().withNullable(true).equals(ScalarType.BYTES))) {
            // The legacy folder name of a binary value is the identity of a Java array
            options.putIfAbsent(CoreOptions.PARTITION_LEGACY_NAME.key(), "false");
        }
        return new TableSchema(TableSchema.CURRENT_VERSION, 0, fields, ids.highest(), partitionKeys, primaryKeys, options, metadata.getComment(), LAST_CREATION_MILLIS.updateAndGet(last -> Math.max(last + 1, System.currentTimeMillis())));
    }

    private record WrittenRows(CommitHooks hooks, Function<Table, List<BucketChange>> changes, boolean replace)
            implements NewRows
    {
        @Override
        public void commit(Table table)
        {
            if (replace) {
                new Committer(table, hooks).overwrite(_ -> true, changes.apply(table));
                return;
            }
            // Streaming readers and table_changes would pass over an overwrite
            new Committer(table, hooks).insert(Optional.empty(), changes.apply(table));
        }

        @Override
        public void discard(Table table)
        {
            new Committer(table, hooks).discard(changes.apply(table));
        }
    }

    private static TrinoException alreadyExists(TableName name)
    {
        return new TrinoException(TABLE_ALREADY_EXISTS, "Table %s already exists".formatted(name));
    }
}

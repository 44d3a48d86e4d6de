package dev.trinopaimon.plugin;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.inject.Inject;
import dev.trinopaimon.format.model.SnapshotProperties;
import dev.trinopaimon.plugin.ddl.CatalogListing;
import dev.trinopaimon.plugin.ddl.SchemaStatements;
import dev.trinopaimon.plugin.ddl.TableCreation;
import dev.trinopaimon.plugin.ddl.TableDescriptions;
import dev.trinopaimon.plugin.ddl.TableStatements;
import dev.trinopaimon.plugin.handle.PaimonExecuteHandle;
import dev.trinopaimon.plugin.handle.PaimonTableHandle;
import dev.trinopaimon.plugin.handle.PlannedStatement;
import dev.trinopaimon.plugin.handle.SqlDomains;
import dev.trinopaimon.plugin.handle.TableHandles;
import dev.trinopaimon.plugin.history.BranchStatements;
import dev.trinopaimon.plugin.history.TableChangesFunction;
import dev.trinopaimon.plugin.history.TableViews;
import dev.trinopaimon.plugin.materialized.MaterializedViews;
import dev.trinopaimon.plugin.materialized.Refreshes;
import dev.trinopaimon.plugin.metastore.TableRedirects;
import dev.trinopaimon.plugin.procedure.ProcedureMetadata;
import dev.trinopaimon.plugin.scan.OrderPushdown;
import dev.trinopaimon.plugin.scan.PartitionConditions;
import dev.trinopaimon.plugin.scan.ScanMetadata;
import dev.trinopaimon.plugin.statistics.AnalyzeStatement;
import dev.trinopaimon.plugin.statistics.TableEstimates;
import dev.trinopaimon.plugin.system.SystemTables;
import dev.trinopaimon.plugin.type.SupportedTypes;
import dev.trinopaimon.plugin.view.ViewStatements;
import dev.trinopaimon.plugin.write.WriteMetadata;
import dev.trinopaimon.plugin.write.WriteTarget;
import io.airlift.slice.Slice;
import io.trino.spi.RefreshType;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.BeginTableExecuteResult;
import io.trino.spi.connector.CatalogSchemaTableName;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ColumnPosition;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorAnalyzeMetadata;
import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorMaterializedViewDefinition;
import io.trino.spi.connector.ConnectorMergeTableHandle;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorOutputMetadata;
import io.trino.spi.connector.ConnectorOutputTableHandle;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableExecuteHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableLayout;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTableProperties;
import io.trino.spi.connector.ConnectorTableVersion;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.LimitApplicationResult;
import io.trino.spi.connector.MaterializedViewFreshness;
import io.trino.spi.connector.MaterializedViewNotFoundException;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.connector.RelationColumnsMetadata;
import io.trino.spi.connector.RelationCommentMetadata;
import io.trino.spi.connector.RelationType;
import io.trino.spi.connector.RetryMode;
import io.trino.spi.connector.RowChangeParadigm;
import io.trino.spi.connector.SaveMode;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SortItem;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.connector.TableFunctionApplicationResult;
import io.trino.spi.connector.TopNApplicationResult;
import io.trino.spi.connector.WriterScalingOptions;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import io.trino.spi.security.RoleGrant;
import io.trino.spi.security.TrinoPrincipal;
import io.trino.spi.statistics.ComputedStatistics;
import io.trino.spi.statistics.TableStatistics;
import io.trino.spi.type.Type;

import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

import static dev.trinopaimon.plugin.handle.TableHandles.changeable;
import static dev.trinopaimon.plugin.handle.TableHandles.readable;
import static java.util.Objects.requireNonNull;

/**
 * Hands each call to the class that does the work. There is one instance per transaction.
 */
public final class PaimonMetadata
        implements ConnectorMetadata
{
    private final CatalogListing listing;
    private final TableHandles handles;
    private final TableDescriptions descriptions;
    private final SchemaStatements schemas;
    private final TableCreation creation;
    private final TableStatements tables;
    private final SystemTables systemTables;
    private final ScanMetadata scans;
    private final OrderPushdown order;
    private final WriteMetadata writes;
    private final ProcedureMetadata procedures;
    private final TableEstimates estimates;
    private final AnalyzeStatement analyze;
    private final TableViews tableViews;
    private final PartitionConditions partitionConditions;
    private final ViewStatements views;
    private final MaterializedViews materializedViews;
    private final Refreshes refreshes;
    private final BranchStatements branches;
    private final TableRedirects redirects;
    private final Map<String, PlannedStatement> statementsByQuery = new ConcurrentHashMap<>();

    @Inject
    PaimonMetadata(
            CatalogListing listing,
            TableHandles handles,
            TableDescriptions descriptions,
            SchemaStatements schemas,
            TableCreation creation,
            TableStatements tables,
            SystemTables systemTables,
            ScanMetadata scans,
            OrderPushdown order,
            WriteMetadata writes,
            ProcedureMetadata procedures,
            TableEstimates estimates,
            AnalyzeStatement analyze,
            TableViews tableViews,
            PartitionConditions partitionConditions,
            ViewStatements views,
            MaterializedViews materializedViews,
            Refreshes refreshes,
            BranchStatements branches,
            TableRedirects redirects)
    {
        this.listing = requireNonNull(listing, "listing is null");
        this.handles = requireNonNull(handles, "handles is null");
        this.descriptions = requireNonNull(descriptions, "descriptions is null");
        this.schemas = requireNonNull(schemas, "schemas is null");
        this.creation = requireNonNull(creation, "creation is null");
        this.tables = requireNonNull(tables, "tables is null");
        this.systemTables = requireNonNull(systemTables, "systemTables is null");
        this.scans = requireNonNull(scans, "scans is null");
        this.order = requireNonNull(order, "order is null");
        this.writes = requireNonNull(writes, "writes is null");
        this.procedures = requireNonNull(procedures, "procedures is null");
        this.estimates = requireNonNull(estimates, "estimates is null");
        this.analyze = requireNonNull(analyze, "analyze is null");
        this.tableViews = requireNonNull(tableViews, "tableViews is null");
        this.partitionConditions = requireNonNull(partitionConditions, "partitionConditions is null");
        this.views = requireNonNull(views, "views is null");
        this.materializedViews = requireNonNull(materializedViews, "materializedViews is null");
        this.refreshes = requireNonNull(refreshes, "refreshes is null");
        this.branches = requireNonNull(branches, "branches is null");
        this.redirects = requireNonNull(redirects, "redirects is null");
    }

    @Override
    public void cleanupQuery(ConnectorSession session)
    {
        statementsByQuery.remove(session.getQueryId());
        handles.cleanUp(session);
        creation.cleanUp(session);
        refreshes.cleanUp(session);
    }

    @Override
    public List<String> listSchemaNames(ConnectorSession session)
    {
        return listing.listSchemaNames();
    }

    /**
     * A catalog has no roles. By default the tables of roles in {@code information_schema} would fail.
     */
    @Override
    public Set<String> listRoles(ConnectorSession session)
    {
        return ImmutableSet.of();
    }

    @Override
    public Set<String> listEnabledRoles(ConnectorSession session)
    {
        return ImmutableSet.of();
    }

    @Override
    public Set<RoleGrant> listApplicableRoles(ConnectorSession session, TrinoPrincipal principal)
    {
        return ImmutableSet.of();
    }

    @Override
    public boolean schemaExists(ConnectorSession session, String schemaName)
    {
        return listing.schemaExists(schemaName);
    }

    @Override
    public List<SchemaTableName> listTables(ConnectorSession session, Optional<String> schemaName)
    {
        return ImmutableList.copyOf(listing.relationTypes(schemaName).keySet());
    }

    @Override
    public Map<SchemaTableName, RelationType> getRelationTypes(ConnectorSession session, Optional<String> schemaName)
    {
        return listing.relationTypes(schemaName);
    }

    @Override
    public Iterator<RelationColumnsMetadata> streamRelationColumns(ConnectorSession session, Optional<String> schemaName, UnaryOperator<Set<SchemaTableName>> filter)
    {
        return listing.columns(schemaName, filter);
    }

    @Override
    public Iterator<RelationCommentMetadata> streamRelationComments(ConnectorSession session, Optional<String> schemaName, UnaryOperator<Set<SchemaTableName>> filter)
    {
        return listing.comments(schemaName, filter);
    }

    @Override
    public ConnectorTableHandle getTableHandle(ConnectorSession session, SchemaTableName name, Optional<ConnectorTableVersion> startVersion, Optional<ConnectorTableVersion> endVersion)
    {
        return handles.find(session, name, startVersion, endVersion).orElse(null);
    }

    @Override
    public Optional<CatalogSchemaTableName> redirectTable(ConnectorSession session, SchemaTableName name)
    {
        return redirects.find(name);
    }

    @Override
    public Optional<SystemTable> getSystemTable(ConnectorSession session, SchemaTableName name)
    {
        return systemTables.find(session, name);
    }

    @Override
    public Optional<ConnectorViewDefinition> getView(ConnectorSession session, SchemaTableName name)
    {
        return tableViews.find(session, name).or(() -> isStoredView(session, name) ? handles.readingAhead(session, name, () -> views.find(name)) : Optional.empty());
    }

    @Override
    public boolean isView(ConnectorSession session, SchemaTableName name)
    {
        return tableViews.find(session, name).isPresent() || isStoredView(session, name);
    }

    @Override
    public List<SchemaTableName> listViews(ConnectorSession session, Optional<String> schemaName)
    {
        return listing.listViews(schemaName);
    }

    @Override
    public Map<SchemaTableName, ConnectorViewDefinition> getViews(ConnectorSession session, Optional<String> schemaName)
    {
        return listing.views(schemaName);
    }

    @Override
    public void createView(ConnectorSession session, SchemaTableName name, ConnectorViewDefinition definition, Map<String, Object> properties, boolean replace)
    {
        views.create(name, definition, replace);
    }

    @Override
    public void renameView(ConnectorSession session, SchemaTableName source, SchemaTableName target)
    {
        views.rename(source, target);
    }

    @Override
    public void refreshView(ConnectorSession session, SchemaTableName name, ConnectorViewDefinition definition)
    {
        views.refresh(name, definition);
    }

    @Override
    public void setViewAuthorization(ConnectorSession session, SchemaTableName name, TrinoPrincipal owner)
    {
        views.setOwner(name, owner);
    }

    @Override
    public void setViewComment(ConnectorSession session, SchemaTableName name, Optional<String> comment)
    {
        views.setComment(name, comment);
    }

    @Override
    public void setViewColumnComment(ConnectorSession session, SchemaTableName name, String column, Optional<String> comment)
    {
        views.setColumnComment(name, column, comment);
    }

    @Override
    public void dropView(ConnectorSession session, SchemaTableName name)
    {
        views.drop(name);
    }

    @Override
    public Optional<ConnectorMaterializedViewDefinition> getMaterializedView(ConnectorSession session, SchemaTableName name)
    {
        // Views first, since a commit to the table would void the answers that were read ahead for them
        return isStoredView(session, name) ? Optional.empty() : handles.findMaterializedView(session, name).map(materializedViews::definition);
    }

    @Override
    public List<SchemaTableName> listMaterializedViews(ConnectorSession session, Optional<String> schemaName)
    {
        return ImmutableList.copyOf(materializedViews.list(schemaName).keySet());
    }

    @Override
    public Map<SchemaTableName, ConnectorMaterializedViewDefinition> getMaterializedViews(ConnectorSession session, Optional<String> schemaName)
    {
        return materializedViews.list(schemaName);
    }

    @Override
    public Map<String, Object> getMaterializedViewProperties(ConnectorSession session, SchemaTableName name, ConnectorMaterializedViewDefinition definition)
    {
        return materializedViews.properties(materializedView(session, name));
    }

    @Override
    public MaterializedViewFreshness getMaterializedViewFreshness(ConnectorSession session, SchemaTableName name, boolean considerGracePeriod)
    {
        return refreshes.freshness(materializedView(session, name));
    }

    @Override
    public void createMaterializedView(ConnectorSession session, SchemaTableName name, ConnectorMaterializedViewDefinition definition, Map<String, Object> properties, boolean replace, boolean ignoreExisting)
    {
        SaveMode saveMode = replace ? SaveMode.REPLACE : (ignoreExisting ? SaveMode.IGNORE : SaveMode.FAIL);
        materializedViews.create(session, name, definition, properties, saveMode, handles.findMaterializedView(session, name));
    }

    @Override
    public void renameMaterializedView(ConnectorSession session, SchemaTableName source, SchemaTableName target)
    {
        renameTable(session, materializedView(session, source), target);
    }

    @Override
    public void setMaterializedViewProperties(ConnectorSession session, SchemaTableName name, Map<String, Optional<Object>> properties)
    {
        tables.setProperties(materializedView(session, name), properties);
    }

    @Override
    public void setMaterializedViewColumnComment(ConnectorSession session, SchemaTableName name, String column, Optional<String> comment)
    {
        materializedViews.setColumnComment(materializedView(session, name), column, comment);
    }

    @Override
    public void setMaterializedViewAuthorization(ConnectorSession session, SchemaTableName name, TrinoPrincipal owner)
    {
        materializedViews.setOwner(materializedView(session, name), owner);
    }

    @Override
    public void dropMaterializedView(ConnectorSession session, SchemaTableName name)
    {
        dropTable(session, materializedView(session, name));
    }

    @Override
    @SuppressWarnings("removal") // The engine still asks, and the default fails
    public boolean delegateMaterializedViewRefreshToConnector(ConnectorSession session, SchemaTableName name)
    {
        return false;
    }

    @Override
    public ConnectorInsertTableHandle beginRefreshMaterializedView(ConnectorSession session, ConnectorTableHandle view, List<ConnectorTableHandle> sources, boolean hasForeignSources, RetryMode retryMode, RefreshType type)
    {
        return writes.beginWrite(changeable(view), refreshes.begin(session, changeable(view), sources, type == RefreshType.INCREMENTAL && !hasForeignSources));
    }

    @Override
    public Optional<ConnectorOutputMetadata> finishRefreshMaterializedView(
            ConnectorSession session,
            ConnectorTableHandle view,
            ConnectorInsertTableHandle insert,
            Collection<Slice> fragments,
            Collection<ComputedStatistics> statistics,
            List<ConnectorTableHandle> sources,
            boolean hasForeignSources,
            boolean hasTableFunctions,
            boolean hasNonDeterministicFunctions)
    {
        refreshes.finish(session, (WriteTarget) insert, fragments, sources, hasForeignSources || hasTableFunctions || hasNonDeterministicFunctions);
        return Optional.empty();
    }

    @Override
    public Optional<TableFunctionApplicationResult<ConnectorTableHandle>> applyTableFunction(ConnectorSession session, ConnectorTableFunctionHandle function)
    {
        return Optional.of(((TableChangesFunction.Call) function).toScan());
    }

    @Override
    public Collection<String> listBranches(ConnectorSession session, SchemaTableName name)
    {
        return branches.list(name);
    }

    @Override
    public void createBranch(ConnectorSession session, ConnectorTableHandle table, String branch, Optional<String> fromBranch, SaveMode saveMode, Map<String, Object> properties)
    {
        branches.create(table, branch, fromBranch, saveMode, properties);
    }

    @Override
    public void dropBranch(ConnectorSession session, ConnectorTableHandle table, String branch)
    {
        branches.drop(table, branch);
    }

    @Override
    public void fastForwardBranch(ConnectorSession session, ConnectorTableHandle table, String sourceBranch, String targetBranch)
    {
        branches.fastForward(table, sourceBranch, targetBranch);
    }

    @Override
    public SchemaTableName getTableName(ConnectorSession session, ConnectorTableHandle table)
    {
        return descriptions.tableName(table);
    }

    @Override
    public ConnectorTableMetadata getTableMetadata(ConnectorSession session, ConnectorTableHandle table)
    {
        return descriptions.tableMetadata(table);
    }

    @Override
    public Map<String, ColumnHandle> getColumnHandles(ConnectorSession session, ConnectorTableHandle table)
    {
        return scans.getColumnHandles(session, descriptions.withUnambiguousColumns(table));
    }

    @Override
    public ColumnMetadata getColumnMetadata(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column)
    {
        return descriptions.columnMetadata(table, column);
    }

    @Override
    public void createSchema(ConnectorSession session, String schemaName, Map<String, Object> properties, TrinoPrincipal owner)
    {
        schemas.createSchema(schemaName);
    }

    @Override
    public void renameSchema(ConnectorSession session, String source, String target)
    {
        schemas.renameSchema(source, target);
    }

    @Override
    public void dropSchema(ConnectorSession session, String schemaName, boolean cascade)
    {
        schemas.dropSchema(schemaName, cascade);
    }

    @Override
    public Optional<Type> getSupportedType(ConnectorSession session, Map<String, Object> tableProperties, Type type)
    {
        return SupportedTypes.replacement(type);
    }

    @Override
    public void createTable(ConnectorSession session, ConnectorTableMetadata metadata, SaveMode saveMode)
    {
        TableHandles.checkWholeTable(session, "create", metadata.getTable());
        checkNoView(session, metadata.getTable());
        creation.createTable(session, metadata, saveMode);
    }

    @Override
    public void dropTable(ConnectorSession session, ConnectorTableHandle table)
    {
        TableHandles.checkWholeTable(session, "drop", descriptions.tableName(table));
        tables.dropTable(table);
    }

    @Override
    public void renameTable(ConnectorSession session, ConnectorTableHandle table, SchemaTableName newName)
    {
        TableHandles.checkWholeTable(session, "rename", descriptions.tableName(table));
        checkNoView(session, newName);
        tables.renameTable(table, newName);
    }

    @Override
    public void setTableProperties(ConnectorSession session, ConnectorTableHandle table, Map<String, Optional<Object>> properties)
    {
        tables.setProperties(table, properties);
    }

    @Override
    public void setTableComment(ConnectorSession session, ConnectorTableHandle table, Optional<String> comment)
    {
        tables.setTableComment(table, comment);
    }

    @Override
    public void setColumnComment(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column, Optional<String> comment)
    {
        tables.setColumnComment(table, column, comment);
    }

    @Override
    public void addColumn(ConnectorSession session, ConnectorTableHandle table, ColumnMetadata column, ColumnPosition position)
    {
        tables.addColumn(session, table, column, position);
    }

    @Override
    public void addField(ConnectorSession session, ConnectorTableHandle table, List<String> parentPath, String name, Type type, boolean ignoreExisting)
    {
        tables.addField(table, parentPath, name, type, ignoreExisting);
    }

    @Override
    public void dropColumn(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column)
    {
        tables.dropField(table, column, ImmutableList.of());
    }

    @Override
    public void dropField(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column, List<String> path)
    {
        tables.dropField(table, column, path);
    }

    @Override
    public void renameColumn(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column, String newName)
    {
        tables.renameColumn(table, column, newName);
    }

    @Override
    public void renameField(ConnectorSession session, ConnectorTableHandle table, List<String> path, String newName)
    {
        tables.renameField(table, path, newName);
    }

    @Override
    public void setColumnType(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column, Type type)
    {
        tables.setColumnType(table, column, type);
    }

    @Override
    public void setFieldType(ConnectorSession session, ConnectorTableHandle table, List<String> path, Type type)
    {
        tables.setFieldType(table, path, type);
    }

    @Override
    public void setDefaultValue(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column, String literal)
    {
        tables.setDefaultValue(session, table, column, literal);
    }

    @Override
    public void dropDefaultValue(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column)
    {
        tables.dropDefaultValue(table, column);
    }

    @Override
    public void dropNotNullConstraint(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column)
    {
        tables.dropNotNull(table, column);
    }

    @Override
    public ConnectorTableProperties getTableProperties(ConnectorSession session, ConnectorTableHandle table)
    {
        return scans.getTableProperties(session, readable(table));
    }

    @Override
    public Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(ConnectorSession session, ConnectorTableHandle table, Constraint constraint)
    {
        if (!SqlDomains.arePrintable(constraint.getSummary())) {
            PartitionConditions.checkMayKeepFilter(statement(session));
            return Optional.empty();
        }
        return partitionConditions.apply(session, statement(session), (PaimonTableHandle) table, constraint).or(() -> scans.applyFilter(session, table, constraint));
    }

    @Override
    public Optional<LimitApplicationResult<ConnectorTableHandle>> applyLimit(ConnectorSession session, ConnectorTableHandle table, long limit)
    {
        return scans.applyLimit(session, table, limit);
    }

    @Override
    public Optional<TopNApplicationResult<ConnectorTableHandle>> applyTopN(ConnectorSession session, ConnectorTableHandle table, long count, List<SortItem> sortItems, Map<String, ColumnHandle> assignments)
    {
        return order.applyTopN((PaimonTableHandle) table, count, sortItems, assignments);
    }

    @Override
    public Optional<AggregationApplicationResult<ConnectorTableHandle>> applyAggregation(
            ConnectorSession session,
            ConnectorTableHandle table,
            List<AggregateFunction> aggregates,
            Map<String, ColumnHandle> assignments,
            List<List<ColumnHandle>> groupingSets)
    {
        return order.applyAggregation((PaimonTableHandle) table, aggregates, assignments, groupingSets);
    }

    @Override
    public Optional<ProjectionApplicationResult<ConnectorTableHandle>> applyProjection(ConnectorSession session, ConnectorTableHandle table, List<ConnectorExpression> projections, Map<String, ColumnHandle> assignments)
    {
        return scans.applyProjection(session, table, projections, assignments);
    }

    @Override
    public Optional<ConnectorTableHandle> applyPartitioning(ConnectorSession session, ConnectorTableHandle table, Optional<ConnectorPartitioningHandle> partitioning, List<ColumnHandle> columns)
    {
        return WriteMetadata.mustBeShuffled(statement(session), (PaimonTableHandle) table) ? Optional.empty() : scans.applyPartitioning(session, table, partitioning, columns);
    }

    @Override
    public void validateScan(ConnectorSession session, ConnectorTableHandle table)
    {
        scans.validateScan(session, readable(table));
    }

    @Override
    public TableStatistics getTableStatistics(ConnectorSession session, ConnectorTableHandle table)
    {
        return estimates.of(readable(table));
    }

    @Override
    public ConnectorAnalyzeMetadata getStatisticsCollectionMetadata(ConnectorSession session, ConnectorTableHandle table, Map<String, Object> properties)
    {
        return analyze.plan(changeable(table), properties);
    }

    @Override
    public ConnectorTableHandle beginStatisticsCollection(ConnectorSession session, ConnectorTableHandle table)
    {
        return table;
    }

    @Override
    public void finishStatisticsCollection(ConnectorSession session, ConnectorTableHandle table, Collection<ComputedStatistics> statistics)
    {
        analyze.finish(session, changeable(table), statistics);
    }

    @Override
    public Optional<ConnectorTableLayout> getNewTableLayout(ConnectorSession session, ConnectorTableMetadata metadata)
    {
        return writes.getNewTableLayout(session, metadata);
    }

    @Override
    public WriterScalingOptions getNewTableWriterScalingOptions(ConnectorSession session, SchemaTableName name, Map<String, Object> properties)
    {
        return WriterScalingOptions.ENABLED;
    }

    @Override
    public ConnectorOutputTableHandle beginCreateTable(ConnectorSession session, ConnectorTableMetadata metadata, Optional<ConnectorTableLayout> layout, RetryMode retryMode, boolean replace)
    {
        TableHandles.checkWholeTable(session, "create", metadata.getTable());
        checkNoView(session, metadata.getTable());
        return writes.beginCreateTable(session, metadata, replace);
    }

    @Override
    public Optional<ConnectorOutputMetadata> finishCreateTable(ConnectorSession session, ConnectorOutputTableHandle table, Collection<Slice> fragments, Collection<ComputedStatistics> statistics)
    {
        writes.finishCreateTable(session, table, fragments);
        return Optional.empty();
    }

    @Override
    public Optional<ConnectorTableLayout> getInsertLayout(ConnectorSession session, ConnectorTableHandle table)
    {
        return writes.getInsertLayout(session, statement(session), changeable(table));
    }

    @Override
    public WriterScalingOptions getInsertWriterScalingOptions(ConnectorSession session, ConnectorTableHandle table)
    {
        return WriterScalingOptions.ENABLED;
    }

    @Override
    public ConnectorInsertTableHandle beginInsert(ConnectorSession session, ConnectorTableHandle table, List<ColumnHandle> columns, RetryMode retryMode)
    {
        return writes.beginInsert(session, changeable(table));
    }

    @Override
    public Optional<ConnectorOutputMetadata> finishInsert(ConnectorSession session, ConnectorInsertTableHandle insert, List<ConnectorTableHandle> sources, Collection<Slice> fragments, Collection<ComputedStatistics> statistics)
    {
        writes.finishInsert(session, insert, fragments);
        return Optional.empty();
    }

    @Override
    public RowChangeParadigm getRowChangeParadigm(ConnectorSession session, ConnectorTableHandle table)
    {
        return writes.getRowChangeParadigm(readable(table));
    }

    @Override
    public ColumnHandle getMergeRowIdColumnHandle(ConnectorSession session, ConnectorTableHandle table)
    {
        statementsByQuery.put(session.getQueryId(), new PlannedStatement.RowChange(TableHandles.storedName(table)));
        return writes.getMergeRowIdColumnHandle(changeable(table));
    }

    @Override
    public Optional<ConnectorPartitioningHandle> getUpdateLayout(ConnectorSession session, ConnectorTableHandle table)
    {
        return writes.getUpdateLayout(changeable(table));
    }

    @Override
    public ConnectorMergeTableHandle beginMerge(ConnectorSession session, ConnectorTableHandle table, Map<Integer, Collection<ColumnHandle>> updateCaseColumns, RetryMode retryMode)
    {
        return writes.beginMerge(session, changeable(table), updateCaseColumns);
    }

    @Override
    public void finishMerge(ConnectorSession session, ConnectorMergeTableHandle merge, List<ConnectorTableHandle> sources, Collection<Slice> fragments, Collection<ComputedStatistics> statistics)
    {
        writes.finishMerge(session, merge, fragments);
    }

    @Override
    public Optional<ConnectorTableHandle> applyDelete(ConnectorSession session, ConnectorTableHandle table)
    {
        return writes.applyDelete(changeable(table));
    }

    @Override
    public OptionalLong executeDelete(ConnectorSession session, ConnectorTableHandle table)
    {
        return writes.executeDelete(session, changeable(table), SnapshotProperties.RowOperation.DELETE);
    }

    @Override
    public void truncateTable(ConnectorSession session, ConnectorTableHandle table)
    {
        writes.executeDelete(session, changeable(table), SnapshotProperties.RowOperation.TRUNCATE);
    }

    @Override
    public Optional<ConnectorTableExecuteHandle> getTableHandleForExecute(ConnectorSession session, ConnectorAccessControl accessControl, ConnectorTableHandle table, String procedureName, Map<String, Object> properties, RetryMode retryMode)
    {
        PaimonExecuteHandle call = procedures.getTableHandleForExecute(accessControl, changeable(table), procedureName, properties);
        statementsByQuery.put(session.getQueryId(), new PlannedStatement.Execute(call));
        return Optional.of(call);
    }

    @Override
    public Map<String, Long> executeTableExecute(ConnectorSession session, ConnectorTableExecuteHandle execution)
    {
        return procedures.executeTableExecute(session, execution);
    }

    @Override
    public Set<ColumnHandle> getColumnHandlesForTableExecute(ConnectorSession session, ConnectorTableHandle table, ConnectorTableExecuteHandle execution)
    {
        return procedures.getColumnHandlesForTableExecute();
    }

    @Override
    public BeginTableExecuteResult<ConnectorTableExecuteHandle, ConnectorTableHandle> beginTableExecute(ConnectorSession session, ConnectorTableExecuteHandle execution, ConnectorTableHandle source)
    {
        return procedures.beginTableExecute(execution, source);
    }

    @Override
    public Map<String, Long> finishTableExecute(ConnectorSession session, ConnectorTableExecuteHandle execution, Collection<Slice> fragments, List<Object> splitsInfo)
    {
        return procedures.finishTableExecute(fragments, splitsInfo);
    }

    private PlannedStatement statement(ConnectorSession session)
    {
        return statementsByQuery.getOrDefault(session.getQueryId(), new PlannedStatement.Plain());
    }

    private PaimonTableHandle materializedView(ConnectorSession session, SchemaTableName name)
    {
        return handles.findMaterializedView(session, name).orElseThrow(() -> new MaterializedViewNotFoundException(name));
    }

    /**
     * The engine leaves it to the connector to keep a table from taking the name of either kind of view.
     */
    private void checkNoView(ConnectorSession session, SchemaTableName name)
    {
        views.checkNoView(name);
        if (handles.findMaterializedView(session, name).isPresent()) {
            throw MaterializedViews.alreadyExists(name);
        }
    }

    private boolean isStoredView(ConnectorSession session, SchemaTableName name)
    {
        return handles.isView(session, name, views::exists);
    }
}

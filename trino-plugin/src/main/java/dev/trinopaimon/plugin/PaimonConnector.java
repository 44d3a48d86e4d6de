package dev.trinopaimon.plugin;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import com.google.inject.Inject;
import com.google.inject.Provider;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.plugin.config.PaimonSessionProperties;
import dev.trinopaimon.plugin.ddl.TableProperties;
import dev.trinopaimon.plugin.handle.PaimonTransactionHandle;
import dev.trinopaimon.plugin.history.BranchStatements;
import dev.trinopaimon.plugin.history.TableChangesFunction;
import dev.trinopaimon.plugin.materialized.MaterializedViews;
import dev.trinopaimon.plugin.procedure.Procedures;
import dev.trinopaimon.plugin.procedure.RegistrationProcedures;
import dev.trinopaimon.plugin.security.CatalogRuleControl;
import dev.trinopaimon.plugin.security.TableRules;
import dev.trinopaimon.plugin.statistics.AnalyzeStatement;
import dev.trinopaimon.plugin.system.SystemTables;
import dev.trinopaimon.plugin.view.ViewStatements;
import io.airlift.bootstrap.LifeCycleManager;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorAccessControl;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorMetadata;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorPageSinkProvider;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorPageSourceProvider;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorSplitManager;
import io.trino.plugin.base.classloader.ClassLoaderSafeNodePartitioningProvider;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorCapabilities;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorNodePartitioningProvider;
import io.trino.spi.connector.ConnectorPageSinkProvider;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorPageSourceProviderFactory;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.connector.TableProcedureMetadata;
import io.trino.spi.function.table.ConnectorTableFunction;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.transaction.IsolationLevel;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import static io.trino.spi.transaction.IsolationLevel.READ_COMMITTED;
import static io.trino.spi.transaction.IsolationLevel.checkConnectorSupports;
import static java.util.Objects.requireNonNull;
import static java.util.UUID.randomUUID;

public final class PaimonConnector
        implements Connector
{
    private final ClassLoader classLoader = getClass().getClassLoader();
    private final Map<ConnectorTransactionHandle, PaimonMetadata> transactions = new ConcurrentHashMap<>();
    private final LifeCycleManager lifeCycleManager;
    private final Provider<PaimonMetadata> metadata;
    private final ConnectorSplitManager splitManager;
    private final ConnectorPageSourceProviderFactory pageSourceProviders;
    private final ConnectorPageSinkProvider pageSinkProvider;
    private final ConnectorNodePartitioningProvider partitioningProvider;
    private final Procedures procedures;
    private final RegistrationProcedures registration;
    private final SystemTables systemTables;
    private final TableChangesFunction tableChanges;
    private final ConnectorAccessControl accessControl;

    @Inject
    PaimonConnector(
            LifeCycleManager lifeCycleManager,
            Provider<PaimonMetadata> metadata,
            ConnectorSplitManager splitManager,
            Provider<ConnectorPageSourceProvider> pageSourceProvider,
            ConnectorPageSinkProvider pageSinkProvider,
            ConnectorNodePartitioningProvider partitioningProvider,
            Procedures procedures,
            RegistrationProcedures registration,
            TableChangesFunction tableChanges,
            ConnectorAccessControl accessControl,
            Catalog catalog,
            SystemTables systemTables,
            ViewStatements views)
    {
        this.lifeCycleManager = requireNonNull(lifeCycleManager, "lifeCycleManager is null");
        this.metadata = requireNonNull(metadata, "metadata is null");
        this.splitManager = new ClassLoaderSafeConnectorSplitManager(splitManager, classLoader);
        this.pageSourceProviders = () -> new ClassLoaderSafeConnectorPageSourceProvider(pageSourceProvider.get(), classLoader);
        this.pageSinkProvider = new ClassLoaderSafeConnectorPageSinkProvider(pageSinkProvider, classLoader);
        this.partitioningProvider = new ClassLoaderSafeNodePartitioningProvider(partitioningProvider, classLoader);
        this.procedures = requireNonNull(procedures, "procedures is null");
        this.registration = requireNonNull(registration, "registration is null");
        this.systemTables = requireNonNull(systemTables, "systemTables is null");
        this.tableChanges = requireNonNull(tableChanges, "tableChanges is null");
        this.accessControl = new ClassLoaderSafeConnectorAccessControl(new TableRules(CatalogRuleControl.around(accessControl, catalog), systemTables, views::exists), classLoader);
    }

    @Override
    public ConnectorTransactionHandle beginTransaction(IsolationLevel isolationLevel, boolean readOnly, boolean autoCommit)
    {
        checkConnectorSupports(READ_COMMITTED, isolationLevel);
        ConnectorTransactionHandle transaction = new PaimonTransactionHandle(randomUUID());
        transactions.put(transaction, metadata.get());
        return transaction;
    }

    @Override
    public ConnectorMetadata getMetadata(ConnectorSession session, ConnectorTransactionHandle transaction)
    {
        return new ClassLoaderSafeConnectorMetadata(transactions.get(transaction), classLoader);
    }

    @Override
    public void commit(ConnectorTransactionHandle transaction)
    {
        // Each statement has committed by itself
        transactions.remove(transaction);
    }

    @Override
    public void rollback(ConnectorTransactionHandle transaction)
    {
        transactions.remove(transaction);
    }

    @Override
    public ConnectorSplitManager getSplitManager()
    {
        return splitManager;
    }

    @Override
    public ConnectorPageSourceProviderFactory getPageSourceProviderFactory()
    {
        return pageSourceProviders;
    }

    @Override
    public ConnectorPageSinkProvider getPageSinkProvider()
    {
        return pageSinkProvider;
    }

    @Override
    public ConnectorNodePartitioningProvider getNodePartitioningProvider()
    {
        return partitioningProvider;
    }

    @Override
    public Set<TableProcedureMetadata> getTableProcedures()
    {
        return procedures.metadata();
    }

    @Override
    public Set<Procedure> getProcedures()
    {
        return registration.all();
    }

    @Override
    public Set<SystemTable> getSystemTables()
    {
        return systemTables.ofCatalog();
    }

    @Override
    public Set<ConnectorTableFunction> getTableFunctions()
    {
        return ImmutableSet.of(tableChanges);
    }

    @Override
    public ConnectorAccessControl getAccessControl()
    {
        return accessControl;
    }

    @Override
    public List<PropertyMetadata<?>> getSessionProperties()
    {
        return PaimonSessionProperties.ALL;
    }

    @Override
    public List<PropertyMetadata<?>> getTableProperties()
    {
        return TableProperties.ALL;
    }

    @Override
    public List<PropertyMetadata<?>> getMaterializedViewProperties()
    {
        return MaterializedViews.PROPERTIES;
    }

    @Override
    public List<PropertyMetadata<?>> getAnalyzeProperties()
    {
        return AnalyzeStatement.PROPERTIES;
    }

    @Override
    public List<PropertyMetadata<?>> getBranchProperties()
    {
        return BranchStatements.PROPERTIES;
    }

    @Override
    public Set<ConnectorCapabilities> getCapabilities()
    {
        return Sets.immutableEnumSet(ConnectorCapabilities.NOT_NULL_COLUMN_CONSTRAINT, ConnectorCapabilities.DEFAULT_COLUMN_VALUE, ConnectorCapabilities.MATERIALIZED_VIEW_GRACE_PERIOD, ConnectorCapabilities.MATERIALIZED_VIEW_WHEN_STALE_BEHAVIOR);
    }

    @Override
    public void shutdown()
    {
        lifeCycleManager.stop();
    }
}

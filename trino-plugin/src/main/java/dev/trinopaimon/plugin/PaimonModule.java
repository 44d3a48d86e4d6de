package dev.trinopaimon.plugin;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import dev.trinopaimon.plugin.ddl.CatalogListing;
import dev.trinopaimon.plugin.ddl.SchemaStatements;
import dev.trinopaimon.plugin.ddl.TableCreation;
import dev.trinopaimon.plugin.ddl.TableDescriptions;
import dev.trinopaimon.plugin.ddl.TableStatements;
import dev.trinopaimon.plugin.handle.TableHandles;
import dev.trinopaimon.plugin.history.HistoryModule;
import dev.trinopaimon.plugin.materialized.MaterializedViews;
import dev.trinopaimon.plugin.materialized.Refreshes;
import dev.trinopaimon.plugin.metrics.MetricsModule;
import dev.trinopaimon.plugin.procedure.ProcedureModule;
import dev.trinopaimon.plugin.retention.RetentionModule;
import dev.trinopaimon.plugin.scan.PartitionConditions;
import dev.trinopaimon.plugin.scan.ScanModule;
import dev.trinopaimon.plugin.statistics.AnalyzeStatement;
import dev.trinopaimon.plugin.statistics.TableEstimates;
import dev.trinopaimon.plugin.system.SystemModule;
import dev.trinopaimon.plugin.view.ViewDefinitions;
import dev.trinopaimon.plugin.view.ViewStatements;
import dev.trinopaimon.plugin.write.WriteModule;
import io.trino.spi.catalog.CatalogName;
import io.trino.spi.connector.ConnectorPageSinkProvider;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSplitManager;

import java.util.concurrent.ExecutorService;

import static com.google.inject.Scopes.SINGLETON;
import static io.airlift.bootstrap.ClosingBinder.closingBinder;
import static io.airlift.concurrent.Threads.daemonThreadsNamed;
import static java.util.concurrent.Executors.newCachedThreadPool;

final class PaimonModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        binder.install(new ScanModule());
        binder.install(new WriteModule());
        binder.install(new ProcedureModule());
        binder.install(new RetentionModule());
        binder.install(new SystemModule());
        binder.install(new HistoryModule());
        binder.install(new MetricsModule());

        binder.bind(PaimonConnector.class).in(SINGLETON);
        binder.bind(ConnectorSplitManager.class).to(PaimonSplitManager.class).in(SINGLETON);
        binder.bind(ConnectorPageSourceProvider.class).to(PaimonPageSourceProvider.class);
        binder.bind(ConnectorPageSinkProvider.class).to(PaimonPageSinkProvider.class).in(SINGLETON);
        binder.bind(PaimonMetadata.class);
        binder.bind(CatalogListing.class).in(SINGLETON);
        binder.bind(SchemaStatements.class).in(SINGLETON);
        binder.bind(ViewDefinitions.class).in(SINGLETON);
        binder.bind(ViewStatements.class).in(SINGLETON);
        binder.bind(MaterializedViews.class).in(SINGLETON);
        binder.bind(Refreshes.class).in(SINGLETON);
        binder.bind(TableCreation.class).in(SINGLETON);
        binder.bind(TableStatements.class).in(SINGLETON);
        binder.bind(TableEstimates.class).in(SINGLETON);
        binder.bind(AnalyzeStatement.class).in(SINGLETON);
        binder.bind(TableHandles.class);
        binder.bind(PartitionConditions.class);
        binder.bind(TableDescriptions.class);
        closingBinder(binder).registerExecutor(ExecutorService.class);
    }

    /**
     * Unbounded: each user limits its own share.
     */
    @Provides
    @Singleton
    static ExecutorService createExecutor(CatalogName catalogName)
    {
        return newCachedThreadPool(daemonThreadsNamed("paimon-" + catalogName.toString().replace("%", "%%") + "-%s"));
    }
}

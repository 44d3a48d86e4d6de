package dev.trinopaimon.product.guarantees;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.plugin.PaimonConnectorFactory;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.writer.testing.WatchedStorage;
import io.trino.Session;
import io.trino.execution.QueryInfo;
import io.trino.spi.ErrorCode;
import io.trino.spi.Plugin;
import io.trino.spi.QueryId;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorFactory;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.QueryFailedException;
import io.trino.testing.QueryRunner.MaterializedResultWithPlan;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;

/**
 * A second catalog on the shared cluster's warehouse, whose I/O on all nodes passes through a test's hands.
 */
final class WatchedCatalog
{
    private static final String NAME = "watched";
    private static final WatchedStorage.Watcher IDLE = (_, operation) -> operation.run();
    private static final Supplier<WatchedCatalog> INSTANCE = Suppliers.memoize(WatchedCatalog::new);

    private final DistributedQueryRunner runner = SharedCluster.get().runner();
    private final Path spillDirectory = SharedCluster.get().oracle().warehouse().resolveSibling("spill");
    private final ReadWriteLock pause = new ReentrantReadWriteLock();
    private volatile WatchedStorage.Watcher watcher = IDLE;

    /**
     * @param rows empty after an error
     */
    record Result(QueryId query, List<String> rows, Optional<ErrorCode> error, String message) {}

    static WatchedCatalog get()
    {
        return INSTANCE.get();
    }

    private WatchedCatalog()
    {
        ConnectorFactory paimon = new PaimonConnectorFactory(storage -> WatchedStorage.watch(storage, (name, operation) -> watcher.around(name, () -> unlessPaused(operation))));
        ConnectorFactory renamed = new ConnectorFactory()
        {
            @Override
            public String getName()
            {
                return NAME;
            }

            @Override
            public Connector create(String catalogName, Map<String, String> config, ConnectorContext context)
            {
                return paimon.create(catalogName, config, context);
            }
        };
        runner.installPlugin(new Plugin()
        {
            @Override
            public Iterable<ConnectorFactory> getConnectorFactories()
            {
                return ImmutableList.of(renamed);
            }
        });
        runner.createCatalog(NAME, NAME, ImmutableMap.of(
                "warehouse", "file://" + SharedCluster.get().oracle().warehouse(),
                "cache-enabled", "false",
                "paimon.write.spill-directory", spillDirectory.toString()));
    }

    Path spillDirectory()
    {
        return spillDirectory;
    }

    /**
     * Returns once no task of the statement runs any more.
     */
    Result run(String schema, String sql, WatchedStorage.Watcher statementWatcher)
    {
        // So that the writers of a small statement do not wait for the end of its scan
        Session session = Session.builder(runner.getDefaultSession()).setCatalog(NAME).setSchema(schema).setSystemProperty("execution_policy", "all-at-once").build();
        watcher = statementWatcher;
        try {
            MaterializedResultWithPlan result = runner.executeWithPlan(session, sql);
            awaitEnd(result.queryId());
            return new Result(result.queryId(), TextRows.of(SharedCluster.rows(result.result())), Optional.empty(), "");
        }
        catch (QueryFailedException e) {
            return new Result(e.getQueryId(), ImmutableList.of(), Optional.of(awaitEnd(e.getQueryId()).getErrorCode()), Throwables.getStackTraceAsString(e));
        }
        finally {
            watcher = IDLE;
        }
    }

    /**
     * Holds back all I/O of the catalog, also that of writers which clean up after their statement has ended.
     */
    void whilePaused(Runnable action)
    {
        pause.writeLock().lock();
        try {
            action.run();
        }
        finally {
            pause.writeLock().unlock();
        }
    }

    private Object unlessPaused(WatchedStorage.Operation operation)
            throws Throwable
    {
        pause.readLock().lock();
        try {
            return operation.run();
        }
        finally {
            pause.readLock().unlock();
        }
    }

    private QueryInfo awaitEnd(QueryId query)
    {
        Supplier<QueryInfo> info = () -> runner.getCoordinator().getDispatchManager().getFullQueryInfo(query).orElseThrow();
        Waiting.until("the tasks of the statement end", () -> info.get().isFinalQueryInfo());
        return info.get();
    }
}

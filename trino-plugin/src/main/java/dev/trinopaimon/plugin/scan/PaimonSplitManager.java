package dev.trinopaimon.plugin.scan;

import com.google.inject.Inject;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.TableEnvironment;
import dev.trinopaimon.plugin.PaimonSessionProperties;
import dev.trinopaimon.plugin.PaimonTableHandle;
import dev.trinopaimon.plugin.procedure.JobRouter;
import io.trino.filesystem.cache.SplitAffinityProvider;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorExpressionEvaluator;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;

import java.util.Set;
import java.util.concurrent.ExecutorService;

import static java.util.Objects.requireNonNull;

final class PaimonSplitManager
        implements ConnectorSplitManager
{
    private final TableEnvironment environment;
    private final ExecutorService executor;
    private final JobRouter jobs;
    private final ConnectorExpressionEvaluator evaluator;
    private final SplitAffinityProvider affinity;
    private final long dynamicFilterWaitMillis;

    @Inject
    PaimonSplitManager(TableEnvironment environment, ExecutorService executor, JobRouter jobs, ConnectorExpressionEvaluator evaluator, SplitAffinityProvider affinity, ScanConfig config)
    {
        this.environment = requireNonNull(environment, "environment is null");
        this.executor = requireNonNull(executor, "executor is null");
        this.jobs = requireNonNull(jobs, "jobs is null");
        this.evaluator = requireNonNull(evaluator, "evaluator is null");
        this.affinity = requireNonNull(affinity, "affinity is null");
        this.dynamicFilterWaitMillis = config.getDynamicFilteringWaitTimeout().toMillis();
    }

    @Override
    public ConnectorSplitSource getSplits(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableHandle table, Set<ColumnHandle> dynamicFilterColumns, Constraint constraint)
    {
        PaimonTableHandle handle = (PaimonTableHandle) table;
        if (handle.execution().isPresent()) {
            return jobs.splits(handle);
        }
        Table opened = handle.table().open(environment);
        if (handle.selection().showsRowKinds()) {
            return ChangeScans.splits(opened, handle, executor);
        }
        return new PaimonSplitSource(opened, handle, PartitionFilter.of(opened, constraint, evaluator, session), executor, affinity, dynamicFilterWaitMillis, PaimonSessionProperties.minimumSplitWeight(session));
    }
}

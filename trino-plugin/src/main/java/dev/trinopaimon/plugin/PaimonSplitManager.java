package dev.trinopaimon.plugin;

import com.google.inject.Inject;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableEnvironment;
import dev.trinopaimon.plugin.config.PaimonSessionProperties;
import dev.trinopaimon.plugin.handle.PaimonColumnHandle;
import dev.trinopaimon.plugin.handle.PaimonTableHandle;
import dev.trinopaimon.plugin.handle.PartitionFilter;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.plugin.handle.Selection;
import dev.trinopaimon.plugin.materialized.Refreshes;
import dev.trinopaimon.plugin.procedure.JobRouter;
import dev.trinopaimon.plugin.scan.ChangeScans;
import dev.trinopaimon.plugin.scan.PaimonSplitSource;
import dev.trinopaimon.plugin.scan.ScanConfig;
import dev.trinopaimon.plugin.scan.SummaryScans;
import io.trino.filesystem.cache.SplitAffinityProvider;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorExpressionEvaluator;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.FixedSplitSource;

import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.function.Predicate;

import static java.util.Objects.requireNonNull;

final class PaimonSplitManager
        implements ConnectorSplitManager
{
    private static final int KEY_FILTER_PATIENCE = 10;

    private final TableEnvironment environment;
    private final ExecutorService executor;
    private final JobRouter jobs;
    private final Refreshes refreshes;
    private final ConnectorExpressionEvaluator evaluator;
    private final SplitAffinityProvider affinity;
    private final long dynamicFilterWaitMillis;

    @Inject
    PaimonSplitManager(TableEnvironment environment, ExecutorService executor, JobRouter jobs, Refreshes refreshes, ConnectorExpressionEvaluator evaluator, SplitAffinityProvider affinity, ScanConfig config)
    {
        this.environment = requireNonNull(environment, "environment is null");
        this.executor = requireNonNull(executor, "executor is null");
        this.jobs = requireNonNull(jobs, "jobs is null");
        this.refreshes = requireNonNull(refreshes, "refreshes is null");
        this.evaluator = requireNonNull(evaluator, "evaluator is null");
        this.affinity = requireNonNull(affinity, "affinity is null");
        this.dynamicFilterWaitMillis = config.getDynamicFilteringWaitTimeout().toMillis();
    }

    @Override
    public ConnectorSplitSource getSplits(ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableHandle table, Set<ColumnHandle> dynamicFilterColumns, Constraint constraint)
    {
        PaimonTableHandle handle = refreshes.narrow(session, (PaimonTableHandle) table);
        Table opened = handle.table().open(environment);
        return switch (handle.selection()) {
            case Selection.Rows _ -> {
                Predicate<BinaryRow> partitions = PartitionFilter.of(opened.semantics(), constraint, evaluator, session);
                yield new PaimonSplitSource(opened, handle, partitions, executor, affinity, waitMillis(opened, dynamicFilterColumns), PaimonSessionProperties.minimumSplitWeight(session));
            }
            case Selection.Changes changes -> ChangeScans.splits(opened, handle, changes, executor);
            case Selection.Summary _ -> new FixedSplitSource(new SummaryScans.SummarySplit());
            case Selection.Jobs(ProcedureArguments arguments) -> jobs.splits(session, opened, arguments, PartitionFilter.of(opened.semantics(), handle));
            case Selection.DefinitionOnly _ -> throw new IllegalArgumentException("The handle has no rows: " + handle);
        };
    }

    /**
     * A filter on the first key column can spare nearly all of a merge, as when MERGE changes a few keys. That is worth a longer
     * wait.
     */
    private long waitMillis(Table table, Set<ColumnHandle> dynamicFilterColumns)
    {
        boolean filtersKey = table.schema().keyFields().stream().limit(1).map(PaimonColumnHandle::of).anyMatch(dynamicFilterColumns::contains);
        return dynamicFilterWaitMillis * (filtersKey ? KEY_FILTER_PATIENCE : 1);
    }
}

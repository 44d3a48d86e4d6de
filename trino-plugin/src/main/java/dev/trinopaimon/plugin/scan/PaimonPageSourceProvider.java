package dev.trinopaimon.plugin.scan;

import com.google.common.collect.Lists;
import com.google.inject.Inject;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.TableEnvironment;
import dev.trinopaimon.format.TableReference;
import dev.trinopaimon.plugin.PaimonColumnHandle;
import dev.trinopaimon.plugin.PaimonSessionProperties;
import dev.trinopaimon.plugin.PaimonTableHandle;
import dev.trinopaimon.plugin.procedure.JobRouter;
import dev.trinopaimon.plugin.procedure.JobSplit;
import dev.trinopaimon.plugin.type.SqlDomains;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.connector.EmptyPageSource;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

import static java.util.Objects.requireNonNull;

/**
 * There is one instance for each scan of a task, so that its splits share the table's parsed schemas.
 */
final class PaimonPageSourceProvider
        implements ConnectorPageSourceProvider
{
    private final TableEnvironment environment;
    private final JobRouter jobs;
    private final Map<TableReference, Table> tables = new ConcurrentHashMap<>();

    @Inject
    PaimonPageSourceProvider(TableEnvironment environment, JobRouter jobs)
    {
        this.environment = requireNonNull(environment, "environment is null");
        this.jobs = requireNonNull(jobs, "jobs is null");
    }

    @Override
    public ConnectorPageSource createPageSource(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorSplit connectorSplit,
            ConnectorTableHandle connectorTable,
            Optional<ConnectorTableCredentials> tableCredentials,
            List<ColumnHandle> columns,
            DynamicFilter dynamicFilter,
            MemoryContext memory)
    {
        PaimonTableHandle handle = (PaimonTableHandle) connectorTable;
        if (connectorSplit instanceof JobSplit job) {
            return jobs.pageSource(job, handle, memory);
        }
        ReadContext context = ReadContext.reportingTo(memory).withSmallFileBytes(PaimonSessionProperties.smallFileThreshold(session).toBytes());
        if (connectorSplit instanceof ChangeSplit changes) {
            return new PaimonPageSource(ChangeScans.open(open(handle.table()), changes.task(), Lists.transform(columns, PaimonColumnHandle.class::cast), context), context, memory);
        }
        PaimonSplit split = (PaimonSplit) connectorSplit;
        Table table = open(split.branch().orElse(handle.table()));
        TupleDomain<PaimonColumnHandle> filter = handle.rowFilter().intersect(dynamicFilter.getCurrentPredicate().transformKeys(PaimonColumnHandle.class::cast));
        if (!PartitionFilter.of(table, filter).test(split.task().bucket().partition())) {
            return new EmptyPageSource();
        }

        ColumnProjection projection = new ColumnProjection(table, Lists.transform(columns, PaimonColumnHandle.class::cast), split.task());
        TupleDomain<Integer> rowFilter = SqlDomains.toStorage(filter.filter((column, _) -> !table.schema().partitionKeys().contains(column.name())));
        return new PaimonPageSource(split.task().open(table, projection.fields(), rowFilter, context).map(projection::apply), context, memory);
    }

    private Table open(TableReference table)
    {
        return tables.computeIfAbsent(table, _ -> table.open(environment));
    }
}

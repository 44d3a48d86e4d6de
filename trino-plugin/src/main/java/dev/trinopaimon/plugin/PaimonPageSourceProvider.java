package dev.trinopaimon.plugin;

import com.google.common.collect.Lists;
import com.google.inject.Inject;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.FileCache;
import dev.trinopaimon.files.io.FileTails;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableEnvironment;
import dev.trinopaimon.format.table.TableReference;
import dev.trinopaimon.plugin.config.PaimonSessionProperties;
import dev.trinopaimon.plugin.handle.PaimonColumnHandle;
import dev.trinopaimon.plugin.handle.PaimonTableHandle;
import dev.trinopaimon.plugin.handle.PartitionFilter;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.plugin.handle.Selection;
import dev.trinopaimon.plugin.handle.SqlDomains;
import dev.trinopaimon.plugin.procedure.JobRouter;
import dev.trinopaimon.plugin.procedure.JobSplit;
import dev.trinopaimon.plugin.scan.ChangeScans;
import dev.trinopaimon.plugin.scan.ChangeSplit;
import dev.trinopaimon.plugin.scan.ColumnProjection;
import dev.trinopaimon.plugin.scan.PaimonPageSource;
import dev.trinopaimon.plugin.scan.PaimonSplit;
import dev.trinopaimon.plugin.scan.SummaryScans;
import dev.trinopaimon.plugin.storage.ExternalLocations;
import dev.trinopaimon.reader.file.BlobContents;
import dev.trinopaimon.reader.merge.MergeCache;
import dev.trinopaimon.reader.scan.RowRequest;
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
import java.util.concurrent.ExecutorService;

import static java.util.Objects.requireNonNull;

/**
 * There is one instance for each scan of a task, so that its splits share the table's parsed schemas.
 */
final class PaimonPageSourceProvider
        implements ConnectorPageSourceProvider
{
    private final TableEnvironment environment;
    private final JobRouter jobs;
    private final FileCache fileCache;
    private final MergeCache mergeCache;
    private final ExecutorService executor;
    private final ExternalLocations external;
    private final Map<TableReference, Table> tables = new ConcurrentHashMap<>();

    @Inject
    PaimonPageSourceProvider(TableEnvironment environment, JobRouter jobs, FileCache fileCache, MergeCache mergeCache, ExecutorService executor, ExternalLocations external)
    {
        this.external = requireNonNull(external, "external is null");
        this.environment = requireNonNull(environment, "environment is null");
        this.jobs = requireNonNull(jobs, "jobs is null");
        this.fileCache = requireNonNull(fileCache, "fileCache is null");
        this.mergeCache = requireNonNull(mergeCache, "mergeCache is null");
        this.executor = requireNonNull(executor, "executor is null");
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
        ReadContext context = ReadContext.reportingTo(memory).withTails(new FileTails(fileCache, PaimonSessionProperties.smallFileThreshold(session)));
        List<PaimonColumnHandle> wanted = Lists.transform(columns, PaimonColumnHandle.class::cast);
        return switch (handle.selection()) {
            case Selection.Rows _ -> readRows(session, (PaimonSplit) connectorSplit, handle, wanted, dynamicFilter, context, memory);
            case Selection.Changes _ -> new PaimonPageSource(ChangeScans.open(open(handle.table()).files(), ((ChangeSplit) connectorSplit).task(), wanted, external::include, context), context, memory);
            case Selection.Summary summary -> new PaimonPageSource(SummaryScans.open(open(handle.table()), handle, summary, wanted, executor, context), context, memory);
            case Selection.Jobs(ProcedureArguments arguments) -> jobs.pageSource(open(handle.table()), arguments, (JobSplit) connectorSplit, memory);
            case Selection.DefinitionOnly _ -> throw new IllegalArgumentException("The handle has no rows: " + handle);
        };
    }

    private ConnectorPageSource readRows(ConnectorSession session, PaimonSplit split, PaimonTableHandle handle, List<PaimonColumnHandle> columns, DynamicFilter dynamicFilter, ReadContext context, MemoryContext memory)
    {
        TableFiles table = open(split.branch().orElse(handle.table())).files();
        TupleDomain<PaimonColumnHandle> filter = handle.rowFilter().intersect(dynamicFilter.getCurrentPredicate().transformKeys(PaimonColumnHandle.class::cast));
        if (!PartitionFilter.of(table.semantics(), filter).test(split.task().bucket().partition())) {
            return new EmptyPageSource();
        }

        ColumnProjection projection = new ColumnProjection(table, columns, split.task());
        TupleDomain<Integer> rowFilter = SqlDomains.toStorage(filter.filter((column, _) -> !table.schema().partitionKeys().contains(column.name())));
        RowRequest request = new RowRequest(projection.fields(), rowFilter, handle.limit().isPresent(), PaimonSessionProperties.mergeCacheEnabled(session) ? mergeCache : MergeCache.NONE);
        PageReader rows = BlobContents.forQuery(table, split.task().open(table, request, context), projection.fields(), external::include, context);
        return new PaimonPageSource(rows.map(projection::apply), context, memory);
    }

    private Table open(TableReference table)
    {
        return tables.computeIfAbsent(table, _ -> table.open(environment));
    }
}

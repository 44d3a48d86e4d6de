package dev.trinopaimon.plugin.procedure;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.inject.Inject;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableEnvironment;
import dev.trinopaimon.format.table.TableReference;
import dev.trinopaimon.maintenance.iceberg.IcebergMirror;
import dev.trinopaimon.maintenance.job.JobPlan;
import dev.trinopaimon.plugin.config.QueryStamps;
import dev.trinopaimon.plugin.handle.PaimonColumnHandle;
import dev.trinopaimon.plugin.handle.PaimonExecuteHandle;
import dev.trinopaimon.plugin.handle.PaimonTableHandle;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.plugin.handle.Selection;
import dev.trinopaimon.plugin.handle.TableVersions;
import dev.trinopaimon.plugin.system.TableAccess;
import dev.trinopaimon.writer.commit.CommitHooks;
import io.airlift.slice.Slice;
import io.trino.spi.connector.BeginTableExecuteResult;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableExecuteHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.predicate.TupleDomain;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

import static com.google.common.base.Verify.verify;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.Iterables.getOnlyElement;
import static java.util.Comparator.comparingInt;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/**
 * The coordinator's side of {@code ALTER TABLE ... EXECUTE}.
 * <p>
 * The engine plans a distributed procedure as a scan that feeds page sinks. Here the scan reads only
 * {@link PaimonColumnHandle#JOB_RESULT}: each split is a job, its one row is the job's result, and the sinks forward those rows.
 */
public final class ProcedureMetadata
{
    private final TableEnvironment environment;
    private final Procedures procedures;
    private final CommitHooks hooks;

    @Inject
    public ProcedureMetadata(TableEnvironment environment, Procedures procedures, CommitHooks hooks)
    {
        this.hooks = requireNonNull(hooks, "hooks is null");
        this.environment = requireNonNull(environment, "environment is null");
        this.procedures = requireNonNull(procedures, "procedures is null");
    }

    public PaimonExecuteHandle getTableHandleForExecute(ConnectorAccessControl accessControl, PaimonTableHandle table, String procedureName, Map<String, Object> properties)
    {
        ProcedureArguments arguments = ProcedureArguments.of(procedureName.toLowerCase(ENGLISH), properties);
        Optional<String> branch = arguments.find(Procedures.BRANCH, Function.identity());
        TableAccess.checkCanMaintain(accessControl, table.schemaTableName(), branch);
        TableReference subject = branch.map(name -> TableVersions.branch(table.table().open(environment), name).reference()).orElse(table.table());
        return new PaimonExecuteHandle(subject, arguments);
    }

    public Map<String, Long> executeTableExecute(ConnectorSession session, ConnectorTableExecuteHandle executeHandle)
    {
        PaimonExecuteHandle call = (PaimonExecuteHandle) executeHandle;
        Table table = call.table().open(environment);
        Map<String, Long> metrics = procedures.get(call.arguments(), CoordinatorProcedure.class).execute(table, call.arguments(), QueryStamps.stamped(hooks, session));
        // Tags, expiry and rollbacks change the history without a commit
        if (!call.arguments().flag("dry_run")) {
            IcebergMirror.update(table);
        }
        return metrics;
    }

    public Set<ColumnHandle> getColumnHandlesForTableExecute()
    {
        return ImmutableSet.of(PaimonColumnHandle.JOB_RESULT);
    }

    public BeginTableExecuteResult<ConnectorTableExecuteHandle, ConnectorTableHandle> beginTableExecute(ConnectorTableExecuteHandle executeHandle, ConnectorTableHandle source)
    {
        PaimonExecuteHandle call = (PaimonExecuteHandle) executeHandle;
        ProcedureArguments arguments = call.arguments();
        PaimonTableHandle table = (PaimonTableHandle) source;
        if (!table.rowFilter().isAll()) {
            throw call.unenforceableFilter();
        }
        if (!procedures.get(arguments, DistributedProcedure.class).takesFilter() && (!table.partitionFilter().isAll() || table.partitions().isPresent())) {
            throw TableErrors.unsupported(call.table().name(), "run %s on".formatted(arguments.procedure()), "it acts on the whole table, and takes no WHERE");
        }
        if (!call.table().branch().equals(table.table().branch())) {
            // The engine has planned a scan of main, whose partition columns every branch shares
            table = TableVersions.latest(call.table().open(environment)).withFilters(table.partitionFilter(), TupleDomain.all()).withPartitions(table.partitions());
        }
        return new BeginTableExecuteResult<>(executeHandle, table.withSelection(new Selection.Jobs(arguments)));
    }

    public Map<String, Long> finishTableExecute(Collection<Slice> fragments, List<Object> splitsInfo)
    {
        JobPlan plan = (JobPlan) getOnlyElement(splitsInfo);
        List<JobResult> results = fragments.stream().map(JobResult::fromSlice).sorted(comparingInt(JobResult::index)).collect(toImmutableList());
        int jobCount = plan.jobs().size();
        verify(results.size() == jobCount && IntStream.range(0, jobCount).allMatch(index -> results.get(index).index() == index), "expected one result for each of %s jobs", jobCount);
        return plan.finish(Lists.transform(results, JobResult::result));
    }
}

package dev.trinopaimon.plugin.procedure;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.TableEnvironment;
import dev.trinopaimon.maintenance.job.JobPlan;
import dev.trinopaimon.plugin.PaimonTableHandle;
import dev.trinopaimon.plugin.scan.PartitionFilter;
import io.trino.spi.NodeManager;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.FixedSplitSource;
import io.trino.spi.connector.MemoryContext;

import java.util.List;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

/**
 * Supplies the splits and page sources of a scan whose table handle has an execution.
 */
public final class JobRouter
{
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    private final JobSlots slots;
    private final TableEnvironment environment;
    private final Procedures procedures;
    private final NodeManager nodes;

    @Inject
    public JobRouter(TableEnvironment environment, Procedures procedures, NodeManager nodes)
    {
        this.environment = requireNonNull(environment, "environment is null");
        this.procedures = requireNonNull(procedures, "procedures is null");
        this.nodes = requireNonNull(nodes, "nodes is null");
// By default this is also what Trino lets one query have on a node
        this.slots = new JobSlots(CORES, environment.memory().limit());
    }

    public ConnectorSplitSource splits(PaimonTableHandle handle)
    {
        ProcedureArguments arguments = ProcedureArguments.fromJson(handle.execution().orElseThrow());
        Table table = handle.table().open(environment);
        int parallelism = Math.max(1, nodes.getWorkerNodes().size()) * CORES;
        JobPlan plan = procedures.get(arguments, DistributedProcedure.class).plan(table, arguments, PartitionFilter.of(table, handle), parallelism);
        List<String> jobs = plan.jobs();
        return new FixedSplitSource(IntStream.range(0, jobs.size()).mapToObj(index -> new JobSplit(index, jobs.get(index))).collect(toImmutableList()), ImmutableList.of(plan));
    }

    public ConnectorPageSource pageSource(JobSplit split, PaimonTableHandle handle, MemoryContext memory)
    {
        ProcedureArguments arguments = ProcedureArguments.fromJson(handle.execution().orElseThrow());
        DistributedProcedure procedure = procedures.get(arguments, DistributedProcedure.class);
        Table table = handle.table().open(environment);
        long expectedBytes = procedure.expectedJobMemory(table, arguments, split.description());
        return new JobPageSource(split.index(), expectedBytes, context -> procedure.startJob(table, arguments, split.description(), context), slots, memory);
    }
}

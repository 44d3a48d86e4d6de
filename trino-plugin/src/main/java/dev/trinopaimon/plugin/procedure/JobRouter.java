package dev.trinopaimon.plugin.procedure;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import dev.trinopaimon.format.memory.NodeMemory;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.job.JobPlan;
import dev.trinopaimon.plugin.config.QueryStamps;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.writer.commit.CommitHooks;
import io.trino.spi.NodeManager;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.FixedSplitSource;
import io.trino.spi.connector.MemoryContext;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

/**
 * Supplies the splits and page sources of a scan that runs the jobs of a procedure.
 */
public final class JobRouter
{
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    private final JobSlots slots;
    private final Procedures procedures;
    private final NodeManager nodes;
    private final CommitHooks hooks;

    @Inject
    public JobRouter(NodeMemory memory, Procedures procedures, NodeManager nodes, CommitHooks hooks)
    {
        this.hooks = requireNonNull(hooks, "hooks is null");
        this.procedures = requireNonNull(procedures, "procedures is null");
        this.nodes = requireNonNull(nodes, "nodes is null");
// By default this is also what Trino lets one query have on a node
        this.slots = new JobSlots(CORES, memory.limit());
    }

    public ConnectorSplitSource splits(ConnectorSession session, Table table, ProcedureArguments arguments, Predicate<BinaryRow> partitions)
    {
        int parallelism = Math.max(1, nodes.getWorkerNodes().size()) * CORES;
        JobPlan plan = procedures.get(arguments, DistributedProcedure.class).plan(table, arguments, partitions, QueryStamps.stamped(hooks, session), parallelism);
        List<String> jobs = plan.jobs();
        return new FixedSplitSource(IntStream.range(0, jobs.size()).mapToObj(index -> new JobSplit(index, jobs.get(index))).collect(toImmutableList()), ImmutableList.of(plan));
    }

    public ConnectorPageSource pageSource(Table table, ProcedureArguments arguments, JobSplit split, MemoryContext memory)
    {
        DistributedProcedure procedure = procedures.get(arguments, DistributedProcedure.class);
        long expectedBytes = procedure.expectedJobMemory(table, arguments, split.description());
        return new JobPageSource(split.index(), expectedBytes, context -> procedure.startJob(table, arguments, split.description(), context), slots, memory);
    }
}

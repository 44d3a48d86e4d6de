package dev.trinopaimon.plugin.procedure;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.job.Job;
import dev.trinopaimon.maintenance.job.JobPlan;
import dev.trinopaimon.maintenance.upkeep.DonePartitions;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.writer.commit.CommitHooks;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.function.Predicate;

/**
 * It runs no jobs, and is distributed only because that kind takes a WHERE clause.
 */
final class MarkPartitionDoneProcedure
        implements DistributedProcedure
{
    @Override
    public String name()
    {
        return "mark_partition_done";
    }

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return ImmutableList.of();
    }

    @Override
    public JobPlan plan(Table table, ProcedureArguments arguments, Predicate<BinaryRow> partitions, CommitHooks hooks, int parallelism)
    {
        return JobPlan.withoutJobs(() -> ImmutableMap.of("marked_partitions_count", new DonePartitions(table).markAmong(partitions)));
    }

    @Override
    public Job startJob(Table table, ProcedureArguments arguments, String description, ReadContext context)
    {
        throw new IllegalStateException("The procedure has no jobs");
    }
}

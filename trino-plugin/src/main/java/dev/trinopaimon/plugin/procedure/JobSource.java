package dev.trinopaimon.plugin.procedure;

import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.job.Job;
import dev.trinopaimon.maintenance.job.JobPlan;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.writer.commit.CommitHooks;

import java.util.function.Predicate;

/**
 * Turns a call of a procedure into jobs.
 */
public interface JobSource
{
    /**
     * Runs on the coordinator.
     *
     * @param partitions accepts the partitions that the WHERE clause selects
     * @param parallelism how many jobs the cluster runs at once
     */
    JobPlan plan(Table table, ProcedureArguments arguments, Predicate<BinaryRow> partitions, CommitHooks hooks, int parallelism);

    /**
     * Runs on a worker.
     *
     * @param description one of {@link JobPlan#jobs}
     * @param context what the job accounts here appears in the query's memory use and statistics
     */
    Job startJob(Table table, ProcedureArguments arguments, String description, ReadContext context);
}

package dev.trinopaimon.plugin.procedure;

import com.google.inject.Inject;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.compaction.BucketAssignment;
import dev.trinopaimon.maintenance.compaction.CompactionJob;
import dev.trinopaimon.maintenance.compaction.Strategy;
import dev.trinopaimon.maintenance.compaction.TableCompaction;
import dev.trinopaimon.maintenance.job.CombinedPlan;
import dev.trinopaimon.maintenance.job.Job;
import dev.trinopaimon.maintenance.job.JobPlan;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.plugin.write.WriteConfig;
import dev.trinopaimon.writer.commit.CommitHooks;

import java.nio.file.Path;
import java.util.Set;
import java.util.function.Predicate;

/**
 * {@code compact} on a postpone table. A partition with waiting rows is compacted by the jobs that assign those to buckets, and
 * any other as usual.
 */
public final class PostponedCompaction
        implements CompactAlternative
{
    private static final String ASSIGN = "assign";

    private final Path spillDirectory;

    @Inject
    public PostponedCompaction(WriteConfig config)
    {
        this.spillDirectory = Path.of(config.getSpillDirectory());
    }

    @Override
    public boolean appliesTo(Table table, ProcedureArguments arguments)
    {
        return table.semantics().layout().postponesRows() && arguments.array(ORDER_BY).isEmpty() && !arguments.values().containsKey(ORDER_STRATEGY);
    }

    @Override
    public JobPlan plan(Table table, ProcedureArguments arguments, Predicate<BinaryRow> partitions, CommitHooks hooks, int parallelism)
    {
        Strategy strategy = CompactProcedure.strategyOf(arguments);
        BucketAssignment assignment = new BucketAssignment(table, hooks, table.snapshots().latest(), partitions, strategy, parallelism);
        Set<BinaryRow> assigned = assignment.partitions();
        return CombinedPlan.of(ASSIGN, assignment, "compact", new TableCompaction(table, hooks, strategy, partitions.and(partition -> !assigned.contains(partition)), parallelism));
    }

    @Override
    public Job startJob(Table table, ProcedureArguments arguments, String job, ReadContext context)
    {
        String description = CombinedPlan.descriptionOf(job);
        return CombinedPlan.labelOf(job).equals(ASSIGN) ? BucketAssignment.start(table, description, spillDirectory, context) : CompactionJob.start(table.files(), description, context);
    }
}

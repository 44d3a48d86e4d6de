package dev.trinopaimon.plugin.procedure;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.inject.Inject;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.options.Operation;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.compaction.CompactionMetrics;
import dev.trinopaimon.maintenance.compaction.Strategy;
import dev.trinopaimon.maintenance.health.CompactionNeeds;
import dev.trinopaimon.maintenance.job.CombinedPlan;
import dev.trinopaimon.maintenance.job.Job;
import dev.trinopaimon.maintenance.job.JobPlan;
import dev.trinopaimon.maintenance.upkeep.Upkeep;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.writer.commit.CommitHooks;
import io.trino.spi.session.PropertyMetadata;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Predicate;

import static io.trino.spi.session.PropertyMetadata.booleanProperty;
import static java.util.Objects.requireNonNull;

/**
 * Compacts what needs it, and then does the rest of the table's upkeep.
 */
final class MaintainProcedure
        implements DistributedProcedure
{
    private final CompactProcedure compact;

    @Inject
    MaintainProcedure(CompactProcedure compact)
    {
        this.compact = requireNonNull(compact, "compact is null");
    }

    @Override
    public String name()
    {
        return "maintain";
    }

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return ImmutableList.of(booleanProperty("dry_run", "Only count what is due", null, false));
    }

    @Override
    public boolean takesFilter()
    {
        return false;
    }

    @Override
    public JobPlan plan(Table table, ProcedureArguments arguments, Predicate<BinaryRow> partitions, CommitHooks hooks, int parallelism)
    {
        table.semantics().checkAllows(Operation.DELETE_FILES);
        boolean dryRun = arguments.flag("dry_run");
        Map<BinaryRow, Strategy> needs = CompactionNeeds.of(table);
        SequencedMap<String, JobPlan> parts = new LinkedHashMap<>();
        parts.put("none", JobPlan.withoutJobs(() -> new CompactionMetrics().toMap(0, 0)));
        for (Strategy strategy : ImmutableSortedSet.copyOf(needs.values())) {
            JobPlan plan = compact.plan(table, CompactProcedure.callWith(strategy), partition -> needs.get(partition) == strategy, Upkeep.withoutUpkeep(hooks), parallelism);
            parts.put(strategy.name(), dryRun ? JobPlan.withoutJobs(() -> ImmutableMap.of("jobs_count", (long) plan.jobs().size())) : plan);
        }
        parts.put("upkeep", JobPlan.withoutJobs(() -> Upkeep.catchUp(table, hooks, dryRun)));
        return new CombinedPlan(parts);
    }

    @Override
    public Job startJob(Table table, ProcedureArguments arguments, String job, ReadContext context)
    {
        return compact.startJob(table, callOf(job), CombinedPlan.descriptionOf(job), context);
    }

    @Override
    public long expectedJobMemory(Table table, ProcedureArguments arguments, String job)
    {
        return compact.expectedJobMemory(table, callOf(job), CombinedPlan.descriptionOf(job));
    }

    private static ProcedureArguments callOf(String job)
    {
        return CompactProcedure.callWith(Strategy.valueOf(CombinedPlan.labelOf(job)));
    }
}

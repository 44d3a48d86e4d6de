package dev.trinopaimon.plugin.procedure;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.compaction.CompactionJob;
import dev.trinopaimon.maintenance.compaction.IdlePartitions;
import dev.trinopaimon.maintenance.compaction.MergeMemory;
import dev.trinopaimon.maintenance.compaction.Strategy;
import dev.trinopaimon.maintenance.compaction.TableCompaction;
import dev.trinopaimon.maintenance.job.Job;
import dev.trinopaimon.maintenance.job.JobPlan;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.writer.commit.CommitHooks;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

import static dev.trinopaimon.plugin.procedure.CompactAlternative.ORDER_BY;
import static dev.trinopaimon.plugin.procedure.CompactAlternative.ORDER_STRATEGY;
import static dev.trinopaimon.plugin.procedure.CompactAlternative.STRATEGY;
import static io.trino.spi.session.PropertyMetadata.stringProperty;

/**
 * Merges the files of a table, unless a {@link CompactAlternative} takes the call over.
 */
final class CompactProcedure
        implements DistributedProcedure
{
    private static final String IDLE_TIME = "partition_idle_time";

    private final Set<CompactAlternative> alternatives;

    CompactProcedure(Set<CompactAlternative> alternatives)
    {
        this.alternatives = ImmutableSet.copyOf(alternatives);
    }

    @Override
    public String name()
    {
        return "compact";
    }

    @Override
    public List<PropertyMetadata<?>> arguments()
    {
        return ImmutableList.of(
                stringProperty(STRATEGY, "'full' merges everything, 'minor' only what the table's triggers call for", null, false),
                stringProperty(IDLE_TIME, "Only partitions with no file younger than this, such as '1 h'", null, false),
                ProcedureArguments.arrayArgument(ORDER_BY, "Columns by which to cluster an append table"),
                stringProperty(ORDER_STRATEGY, "How to cluster: 'order', 'zorder' or 'hilbert'", null, false));
    }

    /**
     * The arguments of a call that another procedure makes.
     */
    static ProcedureArguments callWith(Strategy strategy)
    {
        return ProcedureArguments.of("compact", ImmutableMap.of(STRATEGY, OptionValues.spelling(strategy)));
    }

    @Override
    public JobPlan plan(Table table, ProcedureArguments arguments, Predicate<BinaryRow> partitions, CommitHooks hooks, int parallelism)
    {
        Strategy strategy = strategyOf(arguments);
        Predicate<BinaryRow> chosen = arguments.duration(IDLE_TIME).map(time -> IdlePartitions.among(table, partitions, time)).orElse(partitions);
        return alternative(table, arguments)
                .map(alternative -> alternative.plan(table, arguments, chosen, hooks, parallelism))
                .orElseGet(() -> new TableCompaction(table, hooks, strategy, chosen, parallelism));
    }

    @Override
    public Job startJob(Table table, ProcedureArguments arguments, String description, ReadContext context)
    {
        return alternative(table, arguments)
                .map(alternative -> alternative.startJob(table, arguments, description, context))
                .orElseGet(() -> CompactionJob.start(table.files(), description, context));
    }

    @Override
    public long expectedJobMemory(Table table, ProcedureArguments arguments, String description)
    {
        return alternative(table, arguments).isPresent() ? 0 : MergeMemory.ofJob(table.files(), description);
    }

    private Optional<CompactAlternative> alternative(Table table, ProcedureArguments arguments)
    {
        return alternatives.stream().filter(alternative -> alternative.appliesTo(table, arguments)).findFirst();
    }

    static Strategy strategyOf(ProcedureArguments arguments)
    {
        return arguments.find(STRATEGY, OptionValues.enumParser(Strategy.class)).orElse(Strategy.FULL);
    }
}

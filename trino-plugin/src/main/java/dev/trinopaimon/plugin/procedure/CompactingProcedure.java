package dev.trinopaimon.plugin.procedure;

import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.job.Job;
import dev.trinopaimon.plugin.handle.ProcedureArguments;

import static java.util.Objects.requireNonNull;

/**
 * A procedure whose jobs are those of {@code compact}.
 */
abstract class CompactingProcedure
        implements DistributedProcedure
{
    final CompactProcedure compact;

    CompactingProcedure(CompactProcedure compact)
    {
        this.compact = requireNonNull(compact, "compact is null");
    }

    /**
     * The arguments with which {@code compact} has planned the jobs.
     */
    abstract ProcedureArguments compactArguments(ProcedureArguments own);

    @Override
    public Job startJob(Table table, ProcedureArguments arguments, String description, ReadContext context)
    {
        return compact.startJob(table, compactArguments(arguments), description, context);
    }

    @Override
    public long expectedJobMemory(Table table, ProcedureArguments arguments, String description)
    {
        return compact.expectedJobMemory(table, compactArguments(arguments), description);
    }
}

package dev.trinopaimon.plugin.procedure;

import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.plugin.handle.ProcedureArguments;

/**
 * A procedure that runs jobs on the workers and takes a WHERE clause on partition columns.
 */
public non-sealed interface DistributedProcedure
        extends TableProcedure, JobSource
{
    /**
     * Decides how many jobs a node runs at once. It may be 0 for a job that keeps to its core's share of the write buffers.
     */
    default long expectedJobMemory(Table table, ProcedureArguments arguments, String description)
    {
        return 0;
    }

    /**
     * False for a procedure that always acts on the whole table.
     */
    default boolean takesFilter()
    {
        return true;
    }
}

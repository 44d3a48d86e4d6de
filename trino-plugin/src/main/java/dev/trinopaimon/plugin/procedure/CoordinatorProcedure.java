package dev.trinopaimon.plugin.procedure;

import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.plugin.handle.ProcedureArguments;
import dev.trinopaimon.writer.commit.CommitHooks;

import java.util.Map;

/**
 * A procedure that runs on the coordinator and takes no WHERE clause.
 */
public non-sealed interface CoordinatorProcedure
        extends TableProcedure
{
    /**
     * Returns metrics, in the order in which to show them.
     */
    Map<String, Long> execute(Table table, ProcedureArguments arguments, CommitHooks hooks);
}

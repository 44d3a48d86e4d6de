package dev.trinopaimon.plugin.procedure;

import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.plugin.handle.ProcedureArguments;

/**
 * Takes over those calls of {@code compact} that ask for more than merging files, such as clustering.
 * It is bound with {@link ProcedureModule#bindCompactAlternative}.
 */
public interface CompactAlternative
        extends JobSource
{
    String ORDER_BY = "order_by";
    String ORDER_STRATEGY = "order_strategy";
    String STRATEGY = "strategy";

    /**
     * Must give the same answer on every node.
     */
    boolean appliesTo(Table table, ProcedureArguments arguments);
}

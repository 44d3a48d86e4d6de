package dev.trinopaimon.plugin.handle;

import dev.trinopaimon.format.TableName;

/**
 * What kind of statement a query is. Trino passes the same table handle to the calls of a SELECT, an INSERT, a MERGE and a
 * procedure. It does ask first for the row id of a MERGE, or the handle of a procedure, and the transaction notes the kind at that
 * point.
 */
public sealed interface PlannedStatement
{
    /**
     * A query, an INSERT or DDL.
     */
    record Plain()
            implements PlannedStatement {}

    /**
     * An UPDATE, DELETE or MERGE.
     */
    record RowChange(TableName target)
            implements PlannedStatement {}

    record Execute(PaimonExecuteHandle call)
            implements PlannedStatement {}
}

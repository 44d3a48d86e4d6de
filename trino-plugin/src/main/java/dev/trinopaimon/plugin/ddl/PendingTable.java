package dev.trinopaimon.plugin.ddl;

import dev.trinopaimon.format.table.TableReference;

import java.util.Optional;

import static java.util.Objects.requireNonNull;

/**
 * The table that a CREATE TABLE AS writes to.
 *
 * @param stagingQuery absent if the statement keeps an existing table and replaces only its rows
 * @param replaced the existing table, if the statement gives it another schema too
 */
public record PendingTable(TableReference table, Optional<String> stagingQuery, boolean replace, Optional<TableReference> replaced)
{
    public PendingTable
    {
        requireNonNull(table, "table is null");
    }
}

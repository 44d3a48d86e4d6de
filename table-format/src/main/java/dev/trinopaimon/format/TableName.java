package dev.trinopaimon.format;

import static java.util.Objects.requireNonNull;

/**
 * A table's name in the letter case that the catalog stores.
 */
public record TableName(String database, String table)
{
    public static final String MAIN_BRANCH = "main";

    public TableName
    {
        requireNonNull(database, "database is null");
        requireNonNull(table, "table is null");
    }

    /**
     * Paimon's name for a branch of this table.
     */
    public TableName ofBranch(String branch)
    {
        return branch.equals(MAIN_BRANCH) ? this : new TableName(database, table + "$branch_" + branch);
    }

    @Override
    public String toString()
    {
        return database + "." + table;
    }
}

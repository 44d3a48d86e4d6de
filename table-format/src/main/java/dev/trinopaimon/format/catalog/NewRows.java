package dev.trinopaimon.format.catalog;

import dev.trinopaimon.format.table.Table;
import io.trino.spi.TrinoException;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_UNKNOWN;

/**
 * The files that a CREATE TABLE AS has written for its table.
 */
public interface NewRows
{
    /**
     * Deletes the files if it fails, unless the outcome is unknown.
     */
    void commit(Table table);

    void discard(Table table);

    /**
     * For a table that exists before its rows do.
     *
     * @param dropTable runs if the rows are certain not to be committed
     */
    default void commitOr(Table table, Runnable dropTable)
    {
        try {
            commit(table);
        }
        catch (RuntimeException e) {
            if (!(e instanceof TrinoException failure && failure.getErrorCode().equals(PAIMON_COMMIT_UNKNOWN.toErrorCode()))) {
                CatalogErrors.cleanUpAfter(e, dropTable);
            }
            throw e;
        }
    }
}

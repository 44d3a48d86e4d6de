package dev.trinopaimon.reader.engine;

import dev.trinopaimon.format.PaimonErrorCode;
import dev.trinopaimon.format.TableName;
import io.trino.spi.TrinoException;

import static java.util.Objects.requireNonNull;

/**
 * The oldest record stands for the key.
 */
final class FirstRowEngine
        implements MergeEngine
{
    private final TableName table;
    private final boolean ignoreDelete;

    FirstRowEngine(TableName table, boolean ignoreDelete)
    {
        this.table = requireNonNull(table, "table is null");
        this.ignoreDelete = ignoreDelete;
    }

    @Override
    public int choose(KeyRecords records)
    {
        int first = NONE;
        for (int index = records.count() - 1; index >= 0; index--) {
            if (!records.isRetraction(index)) {
                first = index;
            }
            else if (!ignoreDelete) {
                throw new TrinoException(PaimonErrorCode.PAIMON_MERGE_ERROR, "Cannot merge the records of table %s: the first-row engine takes no delete or update-before records; set 'ignore-delete' to skip them".formatted(table));
            }
        }
        return first;
    }
}

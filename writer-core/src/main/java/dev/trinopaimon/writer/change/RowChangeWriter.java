package dev.trinopaimon.writer.change;

import dev.trinopaimon.writer.TableWriter;
import dev.trinopaimon.writer.WriteContext;
import io.trino.spi.Page;

/**
 * Gives the rows of an UPDATE, DELETE or MERGE their exact SQL effect, or fails. Changes may come in any order. Rows
 * have one channel per field of the table, in storage types.
 */
public interface RowChangeWriter
{
    static RowChangeWriter create(WriteContext context)
    {
        return switch (context.table().semantics().structure()) {
            case LSM_TREE -> new KeyRowChanges(context);
            case APPENDED_FILES -> new AppendRowChanges(context);
        };
    }

    /**
     * @param rowIds has the {@link KeyRowChanges#rowIdFields} of a primary-key table. For an append table its channels
     *         are the serialized partition, the bucket, the file name and the position in the file.
     */
    void delete(Page rowIds);

    void insert(Page rows);

    /**
     * Replaces the existing rows that have the same key and partition. Only for primary-key tables.
     */
    void replace(Page rows);

    TableWriter<?> writer();
}

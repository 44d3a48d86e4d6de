package dev.trinopaimon.writer.change;

import dev.trinopaimon.writer.TableWriter;
import dev.trinopaimon.writer.WriteContext;
import io.trino.spi.Page;

/**
 * Gives the rows of an UPDATE, DELETE or MERGE their exact SQL effect, or fails. Changes may come in any order. Rows have one
 * channel per field of the table, in storage types.
 * <p>
 * Row ids have the {@link KeyRowChanges#rowIdFields} of a primary-key table, and else the channels of {@link FilePositions}.
 */
public interface RowChangeWriter
{
    static RowChangeWriter create(WriteContext context, ChangeRequest request)
    {
        return switch (context.table().semantics().structure()) {
            case LSM_TREE -> new KeyRowChanges(context, request);
            case APPENDED_FILES -> new AppendRowChanges(context);
            case COLUMN_FILES -> new RangeRowChanges(context, request.assigned());
        };
    }

    void delete(Page rowIds);

    void insert(Page rows);

    /**
     * Adds the new rows of an update whose old rows come through {@link #delete}.
     */
    default void insertUpdated(Page rows, Page oldRowIds)
    {
        insert(rows);
    }

    /**
     * Updates rows that stay where they are: with their key and partition, or at their position in a row range.
     */
    void replace(Page rows, Page rowIds);

    TableWriter<?> writer();
}

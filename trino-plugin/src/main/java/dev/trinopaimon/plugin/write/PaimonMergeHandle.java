package dev.trinopaimon.plugin.write;

import dev.trinopaimon.plugin.PaimonTableHandle;
import io.trino.spi.connector.ConnectorMergeTableHandle;
import io.trino.spi.connector.ConnectorTableHandle;

import java.util.Set;

/**
 * @param assignedFields the ids of the columns that any SET clause names
 */
public record PaimonMergeHandle(PaimonTableHandle table, WriteTarget target, Set<Integer> assignedFields)
        implements ConnectorMergeTableHandle
{
    @Override
    public ConnectorTableHandle getTableHandle()
    {
        return table;
    }
}

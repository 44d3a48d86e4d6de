package dev.trinopaimon.plugin.write;

import dev.trinopaimon.plugin.handle.PaimonTableHandle;
import io.trino.spi.connector.ConnectorMergeTableHandle;
import io.trino.spi.connector.ConnectorTableHandle;

import java.util.List;
import java.util.Set;

/**
 * @param assignedFields for each SET clause, the ids of the columns that it names
 */
public record PaimonMergeHandle(PaimonTableHandle table, WriteTarget target, List<Set<Integer>> assignedFields)
        implements ConnectorMergeTableHandle
{
    @Override
    public ConnectorTableHandle getTableHandle()
    {
        return table;
    }
}

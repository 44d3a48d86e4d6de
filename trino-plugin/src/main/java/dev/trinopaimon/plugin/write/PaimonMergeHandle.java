package dev.trinopaimon.plugin.write;

import dev.trinopaimon.plugin.PaimonTableHandle;
import io.trino.spi.connector.ConnectorMergeTableHandle;
import io.trino.spi.connector.ConnectorTableHandle;

/**
 * @param updatesKeepKey whether the delete half of an update can be dropped, because the insert half replaces the same row
 */
public record PaimonMergeHandle(PaimonTableHandle table, WriteTarget target, boolean updatesKeepKey)
        implements ConnectorMergeTableHandle
{
    @Override
    public ConnectorTableHandle getTableHandle()
    {
        return table;
    }
}

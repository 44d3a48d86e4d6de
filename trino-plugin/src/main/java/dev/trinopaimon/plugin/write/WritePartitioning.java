package dev.trinopaimon.plugin.write;

import io.trino.spi.connector.ConnectorPartitioningHandle;

/**
 * Sends all rows of a bucket to one writer.
 *
 * @param byRowId whether the input is the row id, rather than the {@link RoutingColumns#of routing columns}
 */
public record WritePartitioning(WriteTarget target, boolean byRowId)
        implements ConnectorPartitioningHandle
{
    @Override
    public String toString()
    {
        return "buckets of " + target;
    }
}

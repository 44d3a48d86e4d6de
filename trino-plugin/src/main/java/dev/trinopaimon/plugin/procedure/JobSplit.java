package dev.trinopaimon.plugin.procedure;

import io.trino.spi.connector.ConnectorSplit;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;
import static java.util.Objects.requireNonNull;

/**
 * @param index the job's place in its {@code JobPlan}
 */
public record JobSplit(int index, String description)
        implements ConnectorSplit
{
    private static final long INSTANCE_SIZE = instanceSize(JobSplit.class);

    public JobSplit
    {
        requireNonNull(description, "description is null");
    }

    @Override
    public long getRetainedSizeInBytes()
    {
        return INSTANCE_SIZE + estimatedSizeOf(description);
    }

    @Override
    public String toString()
    {
        return "job " + index;
    }
}

package dev.trinopaimon.plugin.scan;

import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.ReadCounter;
import io.trino.spi.connector.ConnectorPageSource;

import java.util.OptionalLong;

import static java.util.Objects.requireNonNull;

/**
 * Reports to the engine what its readers have read.
 */
public abstract class MeteredPageSource
        implements ConnectorPageSource
{
    protected final ReadContext context;

    protected MeteredPageSource(ReadContext context)
    {
        this.context = requireNonNull(context, "context is null");
    }

    @Override
    public final long getCompletedBytes()
    {
        return context.metrics().get(ReadCounter.BYTES_READ);
    }

    @Override
    public final OptionalLong getCompletedPositions()
    {
        return OptionalLong.of(context.metrics().get(ReadCounter.ROWS_READ));
    }

    @Override
    public final long getReadTimeNanos()
    {
        return context.metrics().get(ReadCounter.READ_NANOS);
    }
}

package dev.trinopaimon.plugin.procedure;

import com.google.common.collect.ImmutableList;
import io.airlift.slice.Slice;
import io.trino.spi.Page;
import io.trino.spi.connector.ConnectorPageSink;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;

import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static java.util.concurrent.CompletableFuture.completedFuture;

/**
 * Forwards the results of jobs to the coordinator. The jobs themselves run in page sources, because sinks never see splits.
 */
public final class JobResultSink
        implements ConnectorPageSink
{
    private final List<Slice> results = new ArrayList<>();
    private long retainedBytes;

    @Override
    public CompletableFuture<?> appendPage(Page page)
    {
        for (int position = 0; position < page.getPositionCount(); position++) {
            Slice result = VARBINARY.getSlice(page.getBlock(0), position).copy();
            results.add(result);
            retainedBytes += result.getRetainedSize();
        }
        return NOT_BLOCKED;
    }

    @Override
    public long getMemoryUsage()
    {
        return retainedBytes;
    }

    @Override
    public CompletableFuture<Collection<Slice>> finish()
    {
        return completedFuture(ImmutableList.copyOf(results));
    }

    @Override
    public void abort() {}
}

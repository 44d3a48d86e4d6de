package dev.trinopaimon.plugin.metrics;

import com.google.inject.Inject;
import dev.trinopaimon.reader.merge.MergeCache;
import org.weakref.jmx.Managed;

import static java.util.Objects.requireNonNull;

public final class MergeCacheStats
{
    private final MergeCache cache;

    @Inject
    MergeCacheStats(MergeCache cache)
    {
        this.cache = requireNonNull(cache, "cache is null");
    }

    @Managed
    public long getHits()
    {
        return cache.counts().hits();
    }

    @Managed
    public long getUpdates()
    {
        return cache.counts().updates();
    }

    @Managed
    public long getMisses()
    {
        return cache.counts().misses();
    }

    @Managed
    public double getHitRate()
    {
        MergeCache.Counts counts = cache.counts();
        return (double) counts.hits() / Math.max(1, counts.hits() + counts.updates() + counts.misses());
    }

    @Managed
    public long getSizeInBytes()
    {
        return cache.counts().sizeInBytes();
    }
}

package dev.trinopaimon.plugin.metrics;

import com.google.inject.Inject;
import dev.trinopaimon.files.io.FileCache;
import org.weakref.jmx.Managed;

import static java.util.Objects.requireNonNull;

public final class DataCacheStats
{
    private final FileCache cache;

    @Inject
    DataCacheStats(FileCache cache)
    {
        this.cache = requireNonNull(cache, "cache is null");
    }

    @Managed
    public long getHits()
    {
        return cache.stats().hitCount();
    }

    @Managed
    public long getMisses()
    {
        return cache.stats().missCount();
    }

    @Managed
    public double getHitRate()
    {
        return cache.stats().hitRate();
    }
}

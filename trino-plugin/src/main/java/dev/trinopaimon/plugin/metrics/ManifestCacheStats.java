package dev.trinopaimon.plugin.metrics;

import com.google.inject.Inject;
import dev.trinopaimon.format.store.ManifestCache;
import dev.trinopaimon.format.table.TableEnvironment;
import org.weakref.jmx.Managed;

public final class ManifestCacheStats
{
    private final ManifestCache cache;

    @Inject
    ManifestCacheStats(TableEnvironment environment)
    {
        this.cache = environment.manifestCache();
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

    @Managed
    public long getEvictions()
    {
        return cache.stats().evictionCount();
    }
}

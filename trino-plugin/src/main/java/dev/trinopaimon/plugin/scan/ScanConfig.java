package dev.trinopaimon.plugin.scan;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.DataSize;
import io.airlift.units.Duration;

import java.util.concurrent.TimeUnit;

public final class ScanConfig
{
    private Duration dynamicFilteringWaitTimeout = new Duration(1, TimeUnit.SECONDS);
    private DataSize dataCacheMaxSize = DataSize.ofBytes(Runtime.getRuntime().maxMemory() * 3 / 100);
    private DataSize mergeCacheMaxSize = DataSize.ofBytes(Runtime.getRuntime().maxMemory() * 2 / 100);

    public Duration getDynamicFilteringWaitTimeout()
    {
        return dynamicFilteringWaitTimeout;
    }

    @Config("paimon.dynamic-filtering.wait-timeout")
    @ConfigDescription("How long planning a scan waits for the filters of a join")
    public ScanConfig setDynamicFilteringWaitTimeout(Duration dynamicFilteringWaitTimeout)
    {
        this.dynamicFilteringWaitTimeout = dynamicFilteringWaitTimeout;
        return this;
    }

    public DataSize getDataCacheMaxSize()
    {
        return dataCacheMaxSize;
    }

    @Config("paimon.data-cache.max-size")
    @ConfigDescription("Memory of a node for the small data files and the footers of a remote store")
    public ScanConfig setDataCacheMaxSize(DataSize dataCacheMaxSize)
    {
        this.dataCacheMaxSize = dataCacheMaxSize;
        return this;
    }

    public DataSize getMergeCacheMaxSize()
    {
        return mergeCacheMaxSize;
    }

    @Config("paimon.merge-cache.max-size")
    @ConfigDescription("Memory of a node for remembering which rows survive a merge")
    public ScanConfig setMergeCacheMaxSize(DataSize mergeCacheMaxSize)
    {
        this.mergeCacheMaxSize = mergeCacheMaxSize;
        return this;
    }
}

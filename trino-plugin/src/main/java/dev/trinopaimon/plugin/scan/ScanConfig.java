package dev.trinopaimon.plugin.scan;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.Duration;

import java.util.concurrent.TimeUnit;

public final class ScanConfig
{
    private Duration dynamicFilteringWaitTimeout = new Duration(1, TimeUnit.SECONDS);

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
}

package dev.trinopaimon.plugin.metastore;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.configuration.ConfigSecuritySensitive;
import io.airlift.units.Duration;
import io.airlift.units.MinDuration;
import jakarta.validation.constraints.NotNull;

import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * What the Hive, JDBC and REST catalogs have in common.
 */
public final class MetastoreConfig
{
    private String uri;
    private Duration timeout = new Duration(30, SECONDS);

    @NotNull(message = "must be set to the address of the metastore")
    public String getUri()
    {
        return uri;
    }

    @Config("uri")
    @ConfigDescription("Address of the metastore")
    @ConfigSecuritySensitive
    public MetastoreConfig setUri(String uri)
    {
        this.uri = uri;
        return this;
    }

    @MinDuration("1ms")
    public Duration getTimeout()
    {
        return timeout;
    }

    @Config("paimon.metastore.timeout")
    @ConfigDescription("How long to wait for a connection to the metastore, and for each reply")
    public MetastoreConfig setTimeout(Duration timeout)
    {
        this.timeout = timeout;
        return this;
    }
}

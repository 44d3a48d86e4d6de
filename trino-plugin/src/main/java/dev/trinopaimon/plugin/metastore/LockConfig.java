package dev.trinopaimon.plugin.metastore;

import dev.trinopaimon.catalogs.LockWait;
import dev.trinopaimon.format.options.OptionValues;
import dev.trinopaimon.plugin.storage.StoreProperties;
import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;

import java.util.Optional;

public final class LockConfig
{
    private Optional<Boolean> enabled = Optional.empty();
    private String acquireTimeout = "8 min";
    private String checkMaxSleep = "8 s";

    public Optional<Boolean> getEnabled()
    {
        return enabled;
    }

    @Config("lock.enabled")
    @ConfigDescription("Take the metastore's lock for each commit; by default on object stores only")
    public LockConfig setEnabled(Boolean enabled)
    {
        this.enabled = Optional.ofNullable(enabled);
        return this;
    }

    public String getAcquireTimeout()
    {
        return acquireTimeout;
    }

    @Config("lock-acquire-timeout")
    @ConfigDescription("How long a commit waits for the lock")
    public LockConfig setAcquireTimeout(String acquireTimeout)
    {
        this.acquireTimeout = acquireTimeout;
        return this;
    }

    public String getCheckMaxSleep()
    {
        return checkMaxSleep;
    }

    @Config("lock-check-max-sleep")
    @ConfigDescription("The longest pause between two tries for the lock")
    public LockConfig setCheckMaxSleep(String checkMaxSleep)
    {
        this.checkMaxSleep = checkMaxSleep;
        return this;
    }

    LockWait toLockWait()
    {
        return new LockWait(
                StoreProperties.parse("lock-acquire-timeout", () -> OptionValues.parseDuration(acquireTimeout)),
                StoreProperties.parse("lock-check-max-sleep", () -> OptionValues.parseDuration(checkMaxSleep)));
    }
}

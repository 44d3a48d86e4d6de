package dev.trinopaimon.plugin.retention;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.Duration;
import jakarta.validation.constraints.NotNull;

import java.util.concurrent.TimeUnit;

public final class RetentionConfig
{
    static final String ORPHAN_MIN_RETENTION = "paimon.remove-orphan-files.min-retention";

    private Duration orphanMinRetention = new Duration(1, TimeUnit.DAYS);

    @NotNull
    public Duration getOrphanMinRetention()
    {
        return orphanMinRetention;
    }

    @Config(ORPHAN_MIN_RETENTION)
    @ConfigDescription("Age below which remove_orphan_files never deletes a file, since a running write may yet commit it")
    public RetentionConfig setOrphanMinRetention(Duration orphanMinRetention)
    {
        this.orphanMinRetention = orphanMinRetention;
        return this;
    }
}

package dev.trinopaimon.plugin.scan;

import com.google.inject.Binder;
import com.google.inject.Module;

import static com.google.inject.Scopes.SINGLETON;
import static io.airlift.configuration.ConfigBinder.configBinder;

public final class ScanModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        configBinder(binder).bindConfig(ScanConfig.class);
        binder.bind(BucketedScans.class).in(SINGLETON);
        binder.bind(ScanMetadata.class).in(SINGLETON);
    }
}

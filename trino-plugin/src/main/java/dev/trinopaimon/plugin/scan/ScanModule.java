package dev.trinopaimon.plugin.scan;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import dev.trinopaimon.files.io.FileCache;
import dev.trinopaimon.plugin.config.PaimonConfig;
import dev.trinopaimon.reader.merge.MergeCache;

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
        binder.bind(OrderPushdown.class).in(SINGLETON);
    }

    @Provides
    @Singleton
    static FileCache createFileCache(PaimonConfig catalog, ScanConfig scans)
    {
        return new FileCache(catalog.isCacheEnabled() ? scans.getDataCacheMaxSize().toBytes() : 0);
    }

    @Provides
    @Singleton
    static MergeCache createMergeCache(PaimonConfig catalog, ScanConfig scans)
    {
        return new MergeCache(catalog.isCacheEnabled() ? scans.getMergeCacheMaxSize().toBytes() : 0);
    }
}

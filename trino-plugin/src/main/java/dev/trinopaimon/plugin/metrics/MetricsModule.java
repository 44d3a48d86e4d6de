package dev.trinopaimon.plugin.metrics;

import com.google.common.collect.ImmutableList;
import com.google.inject.Binder;
import com.google.inject.Module;
import io.trino.plugin.base.jmx.ConnectorObjectNameGeneratorModule;
import io.trino.plugin.base.jmx.MBeanServerModule;
import org.weakref.jmx.guice.MBeanModule;

import static com.google.inject.Scopes.SINGLETON;
import static org.weakref.jmx.guice.ExportBinder.newExporter;

public final class MetricsModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        binder.install(new MBeanModule());
        binder.install(new MBeanServerModule());
        binder.install(new ConnectorObjectNameGeneratorModule(getClass().getPackageName(), "trino.plugin.paimon"));
        for (Class<?> bean : ImmutableList.of(CommitStats.class, ManifestCacheStats.class, DataCacheStats.class, MergeCacheStats.class, NodeMemoryStats.class)) {
            binder.bind(bean).in(SINGLETON);
            newExporter(binder).export(bean).withGeneratedName();
        }
    }
}

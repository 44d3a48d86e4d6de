package dev.trinopaimon.plugin.write;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.Provides;
import dev.trinopaimon.format.memory.NodeMemory;
import dev.trinopaimon.writer.bucket.BucketCompactor;
import io.trino.spi.connector.ConnectorNodePartitioningProvider;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;

public final class WriteModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        configBinder(binder).bindConfig(WriteConfig.class);
        binder.bind(WriteMetadata.class);
        binder.bind(PartitionDeletes.class).in(SINGLETON);
        binder.bind(WriteContexts.class).in(SINGLETON);
        binder.bind(ConnectorNodePartitioningProvider.class).to(PaimonPartitioningProvider.class).in(SINGLETON);
        newOptionalBinder(binder, BucketCompactor.class).setDefault().toInstance(BucketCompactor.NONE);
    }

    @Provides
    static NodeMemory createNodeMemory(WriteConfig config)
    {
        return NodeMemory.ofProcess(config.getMaxNodeMemory().toBytes(), config.getMaxBufferMemory().toBytes());
    }
}

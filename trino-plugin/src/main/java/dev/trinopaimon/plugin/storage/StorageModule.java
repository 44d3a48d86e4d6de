package dev.trinopaimon.plugin.storage;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import com.google.inject.Binder;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import dev.trinopaimon.format.catalog.Warehouse;
import dev.trinopaimon.format.storage.LakeStorage;
import dev.trinopaimon.format.storage.Locations;
import dev.trinopaimon.format.storage.Storage;
import dev.trinopaimon.plugin.config.MetastoreKind;
import dev.trinopaimon.plugin.config.PaimonConfig;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.opentelemetry.api.trace.Tracer;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.filesystem.cache.CacheKeyProvider;
import io.trino.filesystem.manager.FileSystemConfig;
import io.trino.filesystem.manager.FileSystemModule;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorContext;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;
import static io.airlift.configuration.ConfigBinder.configBinder;
import static io.trino.spi.StandardErrorCode.CONFIGURATION_INVALID;
import static java.util.Objects.requireNonNull;

/**
 * Binds the {@link Storage} that the configuration describes.
 */
public final class StorageModule
        extends AbstractConfigurationAwareModule
{
    private final String catalogName;
    private final ConnectorContext context;
    private final UnaryOperator<Storage> decorator;

    private Optional<Location> warehouse = Optional.empty();
    private List<Location> roots = ImmutableList.of();
    private boolean hasS3Endpoint;

    public StorageModule(String catalogName, ConnectorContext context, UnaryOperator<Storage> decorator)
    {
        this.catalogName = requireNonNull(catalogName, "catalogName is null");
        this.context = requireNonNull(context, "context is null");
        this.decorator = requireNonNull(decorator, "decorator is null");
    }

    @Override
    protected void setup(Binder binder)
    {
        PaimonConfig config = buildConfigObject(PaimonConfig.class);
        // A REST catalog's warehouse can be a mere name
        warehouse = config.getWarehouse()
                .filter(value -> config.getMetastore() != MetastoreKind.REST || Locations.isLocation(value))
                .map(value -> StoreProperties.parseLocation("warehouse", value));
        List<Location> external = config.getExternalLocations().stream().map(value -> StoreProperties.parseLocation("paimon.external-locations", value)).toList();
        binder.bind(ExternalLocations.class).toInstance(new ExternalLocations(external));
        roots = Stream.concat(warehouse.stream(), external.stream()).collect(toImmutableList());
        hasS3Endpoint = getProperties().containsKey("s3.endpoint");

        configBinder(binder).bindConfig(KerberosConfig.class);
        install(new FileSystemModule(catalogName, context, false));
        newOptionalBinder(binder, CacheKeyProvider.class).setBinding().toInstance(new ImmutableFileKeys());
    }

    @Provides
    @Singleton
    Optional<Warehouse> createWarehouse()
    {
        return warehouse.map(Warehouse::new);
    }

    @Provides
    @Singleton
    Storage createStorage(FileSystemConfig config, TrinoFileSystemFactory factory, Tracer tracer)
    {
        Storage storage = new LakeStorage(roots, new ConfiguredStores(config, factory, tracer, hasS3Endpoint), warehouse.isEmpty());
        // Fails for a scheme that nothing serves
        roots.forEach(storage::hasDirectories);
        // A remote store is left alone until a query needs it, so that the catalog starts while it is down
        warehouse.filter(Locations::isLocal).ifPresent(directory -> {
            try {
                storage.fileSystem().createDirectory(directory);
            }
            catch (IOException e) {
                throw new TrinoException(CONFIGURATION_INVALID, "Cannot create the warehouse %s: %s".formatted(directory, Throwables.getRootCause(e)), e);
            }
        });
        return decorator.apply(storage);
    }
}

package dev.trinopaimon.plugin;

import com.google.common.annotations.VisibleForTesting;
import dev.trinopaimon.format.storage.Storage;
import dev.trinopaimon.plugin.config.CatalogFile;
import dev.trinopaimon.plugin.metastore.MetastoreModule;
import dev.trinopaimon.plugin.security.SecurityModule;
import dev.trinopaimon.plugin.storage.StorageModule;
import dev.trinopaimon.plugin.storage.StoreProperties;
import io.airlift.bootstrap.Bootstrap;
import io.trino.plugin.base.ConnectorContextModule;
import io.trino.plugin.base.Versions;
import io.trino.spi.TrinoException;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorFactory;

import java.util.Map;
import java.util.function.UnaryOperator;

import static io.trino.spi.StandardErrorCode.CONFIGURATION_INVALID;
import static java.util.Objects.requireNonNull;

public final class PaimonConnectorFactory
        implements ConnectorFactory
{
    private final UnaryOperator<Storage> storageDecorator;

    public PaimonConnectorFactory()
    {
        this(UnaryOperator.identity());
    }

    /**
     * @param storageDecorator lets a test watch or fail each operation
     */
    @VisibleForTesting
    public PaimonConnectorFactory(UnaryOperator<Storage> storageDecorator)
    {
        this.storageDecorator = requireNonNull(storageDecorator, "storageDecorator is null");
    }

    @Override
    public String getName()
    {
        return "paimon";
    }

    @Override
    public Connector create(String catalogName, Map<String, String> config, ConnectorContext context)
    {
        checkTrinoVersion(context);
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(getClass().getClassLoader())) {
            Map<String, String> properties = StoreProperties.complete(config);
            return new Bootstrap(
                    "io.trino.bootstrap.catalog." + catalogName,
                    new ConnectorContextModule(catalogName, context),
                    new StorageModule(catalogName, context, storageDecorator),
                    new MetastoreModule(context.getCurrentNode().getHost()),
                    new SecurityModule(),
                    binder -> binder.bind(CatalogFile.class).toInstance(new CatalogFile(config)),
                    new PaimonModule())
                    .doNotInitializeLogging()
                    .disableSystemProperties()
                    .setRequiredConfigurationProperties(properties)
                    .initialize()
                    .getInstance(PaimonConnector.class);
        }
    }

    private void checkTrinoVersion(ConnectorContext context)
    {
        try {
            Versions.checkStrictSpiVersionMatch(context, this);
        }
        catch (IllegalStateException e) {
            throw new TrinoException(CONFIGURATION_INVALID, e.getMessage() + ". Install the build of trino-paimon that is made for this Trino version", e);
        }
    }
}

package dev.trinopaimon.plugin.metastore;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.inject.Binder;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import dev.trinopaimon.catalogs.RegisteredCatalog;
import dev.trinopaimon.catalogs.hive.HiveRegistry;
import dev.trinopaimon.catalogs.hive.ThriftClient;
import dev.trinopaimon.catalogs.jdbc.JdbcDatabase;
import dev.trinopaimon.catalogs.jdbc.JdbcRegistry;
import dev.trinopaimon.catalogs.rest.RestCatalog;
import dev.trinopaimon.catalogs.rest.RestClient;
import dev.trinopaimon.catalogs.rest.RestOptions;
import dev.trinopaimon.catalogs.rest.RestRetries;
import dev.trinopaimon.catalogs.rest.RestTransport;
import dev.trinopaimon.catalogs.rest.auth.RestAuthentication;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.catalog.FileSystemCatalog;
import dev.trinopaimon.format.catalog.Warehouse;
import dev.trinopaimon.format.memory.NodeMemory;
import dev.trinopaimon.format.storage.Storage;
import dev.trinopaimon.format.store.ManifestCache;
import dev.trinopaimon.format.table.TableEnvironment;
import dev.trinopaimon.plugin.config.MetastoreKind;
import dev.trinopaimon.plugin.config.PaimonConfig;
import dev.trinopaimon.plugin.config.TableDefaults;
import dev.trinopaimon.plugin.storage.KerberosConfig;
import dev.trinopaimon.plugin.storage.StoreProperties;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.airlift.configuration.ConfigPropertyMetadata;
import io.trino.plugin.base.authentication.CachingKerberosAuthentication;
import io.trino.plugin.base.authentication.KerberosAuthentication;
import io.trino.plugin.base.authentication.KerberosConfiguration;

import java.net.URI;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

import static io.airlift.bootstrap.ClosingBinder.closingBinder;
import static java.util.Objects.requireNonNull;

/**
 * Binds the {@link Catalog} that the configuration describes, and the {@link TableEnvironment} of its tables.
 */
public final class MetastoreModule
        extends AbstractConfigurationAwareModule
{
    private final String host;

    private BiFunction<TableEnvironment, Optional<Warehouse>, Catalog> catalogFactory;
    private Optional<String> redirectTarget = Optional.empty();

    /**
     * @param host of this node
     */
    public MetastoreModule(String host)
    {
        this.host = requireNonNull(host, "host is null");
    }

    @Override
    protected void setup(Binder binder)
    {
        PaimonConfig config = buildConfigObject(PaimonConfig.class);
        LockConfig lock = buildConfigObject(LockConfig.class);
        catalogFactory = switch (config.getMetastore()) {
            case FILESYSTEM -> (environment, warehouse) -> new FileSystemCatalog(environment, required(warehouse).root());
            case HIVE -> hive(lock, config.getTableType() == PaimonConfig.TableType.EXTERNAL);
            case JDBC -> jdbc(lock);
            case REST -> rest(config.getWarehouse());
        };
        // A REST catalog settles its defaults with the server
        binder.bind(TableDefaults.class).toInstance(new TableDefaults(config.getMetastore() == MetastoreKind.REST ? ImmutableMap.of() : consumeSecrets(TableDefaults.PREFIX)));
        closingBinder(binder).registerResource(Catalog.class, Catalog::close);
    }

    @Provides
    @Singleton
    Catalog createCatalog(PaimonConfig config, Storage storage, NodeMemory memory, Optional<Warehouse> warehouse)
    {
        ManifestCache cache = new ManifestCache(config.isCacheEnabled() ? config.getMetadataCacheMaxSize().toBytes() : 0);
        return catalogFactory.apply(new TableEnvironment(storage, cache, parseZone(config.getTimeZone())).withMemory(memory), warehouse);
    }

    @Provides
    @Singleton
    static TableEnvironment createEnvironment(Catalog catalog)
    {
        return catalog.environment();
    }

    @Provides
    @Singleton
    TableRedirects createRedirects(Catalog catalog)
    {
        return new TableRedirects(catalog, redirectTarget);
    }

    private BiFunction<TableEnvironment, Optional<Warehouse>, Catalog> hive(LockConfig lock, boolean externalTables)
    {
        MetastoreConfig metastore = buildConfigObject(MetastoreConfig.class);
        HiveConfig hive = buildConfigObject(HiveConfig.class);
        KerberosConfig login = buildConfigObject(KerberosConfig.class);
        redirectTarget = hive.getHiveCatalogName();
        return (environment, warehouse) -> {
            Optional<ThriftClient.Kerberos> kerberos = hive.getServicePrincipal().map(service -> new ThriftClient.Kerberos(service, logIn(login)::getSubject));
            ThriftClient thrift = StoreProperties.parse("uri", () -> new ThriftClient(metastore.getUri(), metastore.getTimeout().toJavaTime(), kerberos, hive.toTls()));
            return new RegisteredCatalog(environment, new HiveRegistry(thrift, warehouse, hive.isLocationInProperties(), lock.toLockWait(), host), lock.getEnabled(), externalTables);
        };
    }

    private BiFunction<TableEnvironment, Optional<Warehouse>, Catalog> jdbc(LockConfig lock)
    {
        MetastoreConfig metastore = buildConfigObject(MetastoreConfig.class);
        JdbcConfig jdbc = buildConfigObject(JdbcConfig.class);
        Map<String, String> driverProperties = consumeSecrets("jdbc.");
        return (environment, warehouse) -> {
            JdbcDatabase database = StoreProperties.parse("uri", () -> new JdbcDatabase(metastore.getUri(), driverProperties, metastore.getTimeout().toJavaTime(), environment.zone()));
            return new RegisteredCatalog(environment, new JdbcRegistry(database, jdbc.getCatalogKey(), required(warehouse), lock.toLockWait()), lock.getEnabled(), false);
        };
    }

    private BiFunction<TableEnvironment, Optional<Warehouse>, Catalog> rest(Optional<String> warehouse)
    {
        MetastoreConfig metastore = buildConfigObject(MetastoreConfig.class);
        RestConfig rest = buildConfigObject(RestConfig.class);
        URI address = StoreProperties.parse("uri", () -> RestTransport.parseAddress(metastore.getUri()));
        RestAuthentication authentication = rest.isDlf() ? buildConfigObject(DlfConfig.class).toAuthentication(address) : rest.toBearerAuthentication();

        Map<String, String> values = new HashMap<>();
        for (String prefix : ImmutableList.of(RestOptions.HEADER, RestOptions.TABLE_DEFAULT)) {
            consumeSecrets(prefix).forEach((key, value) -> values.put(prefix + key, value));
        }
        rest.getPrefix().ifPresent(prefix -> values.put(RestOptions.PREFIX, prefix));
        rest.getDataTokens().ifPresent(enabled -> values.put(RestOptions.DATA_TOKENS, enabled.toString()));
        RestOptions options = StoreProperties.parse("header.*", () -> new RestOptions(values));
        return (environment, _) -> {
            RestTransport transport = new RestTransport(address, authentication, rest.toTls(), metastore.getTimeout().toJavaTime(), RestRetries.WAITING);
            return new RestCatalog(environment, new RestClient(transport, warehouse, options));
        };
    }

    /**
     * Takes all keys with the prefix, and keeps their values out of the log.
     */
    private Map<String, String> consumeSecrets(String prefix)
    {
        ImmutableMap.Builder<String, String> values = ImmutableMap.builder();
        getProperties().forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                consumeProperty(new ConfigPropertyMetadata(key, true));
                values.put(key.substring(prefix.length()), value);
            }
        });
        return values.buildOrThrow();
    }

    private static CachingKerberosAuthentication logIn(KerberosConfig login)
    {
        String principal = login.getPrincipal().orElseThrow(() -> StoreProperties.invalid("hive.metastore.kerberos.principal", "it needs security.kerberos.login.principal and security.kerberos.login.keytab"));
        KerberosConfiguration configuration = new KerberosConfiguration.Builder().withKerberosPrincipal(principal).withKeytabLocation(login.getKeytab().orElseThrow()).build();
        return new CachingKerberosAuthentication(new KerberosAuthentication(configuration));
    }

    private static Warehouse required(Optional<Warehouse> warehouse)
    {
        return warehouse.orElseThrow(() -> StoreProperties.invalid("warehouse", "it must be set to the directory that holds the databases"));
    }

    private static ZoneId parseZone(String zone)
    {
        try {
            return ZoneId.of(zone);
        }
        catch (DateTimeException _) {
            throw StoreProperties.invalid("paimon.time-zone", "'%s' is not a zone such as UTC or Asia/Shanghai".formatted(zone));
        }
    }
}

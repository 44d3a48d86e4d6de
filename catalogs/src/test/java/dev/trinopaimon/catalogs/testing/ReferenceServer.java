package dev.trinopaimon.catalogs.testing;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.catalogs.rest.RestCatalog;
import dev.trinopaimon.catalogs.rest.RestClient;
import dev.trinopaimon.catalogs.rest.RestOptions;
import dev.trinopaimon.catalogs.rest.RestRetries;
import dev.trinopaimon.catalogs.rest.RestTransport;
import dev.trinopaimon.catalogs.rest.auth.RestAuthentication;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.server.HttpTap;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.options.Options;
import org.apache.paimon.rest.RESTCatalog;
import org.apache.paimon.rest.RESTCatalogServer;
import org.apache.paimon.rest.auth.BearTokenAuthProvider;
import org.apache.paimon.rest.responses.ConfigResponse;

import javax.net.ssl.SSLContext;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

import static dev.trinopaimon.catalogs.testing.CatalogValues.idSchema;
import static dev.trinopaimon.catalogs.testing.CatalogValues.localEnvironment;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Paimon's reference REST server in this process, with a tap in front of it for our client, and Paimon's client beside ours.
 */
public final class ReferenceServer
        implements AutoCloseable
{
    public static final String TOKEN = "rest-s3cr3t";
    public static final String DATABASE = "sales";
    // Both need encoding, so every test covers that
    public static final String WAREHOUSE = "our lake/+&=";
    public static final String PREFIX = "team a/lake.1";
    public static final String ROOT = "/v1/team+a%2Flake.1";

    private final Path directory;
    private final RESTCatalogServer server;
    private final HttpTap tap;
    private final RESTCatalog paimon;
    private final RestCatalog catalog;
    private final List<RestCatalog> opened = new ArrayList<>();
    private final List<Duration> waits = new CopyOnWriteArrayList<>();

    public ReferenceServer(Path directory)
            throws Exception
    {
        this("file://", directory);
    }

    /**
     * @param store what the server puts before the paths that it reports. It keeps its own files in the directory, whatever the store.
     */
    public ReferenceServer(String store, Path directory)
            throws Exception
    {
        this.directory = directory;
        server = new RESTCatalogServer(store + directory, new BearTokenAuthProvider(TOKEN), new ConfigResponse(ImmutableMap.of("prefix", PREFIX), ImmutableMap.of()), WAREHOUSE);
        server.start();
        tap = new HttpTap(address());
        paimon = new RESTCatalog(CatalogContext.create(new Options(ImmutableMap.of("uri", address().toString(), "warehouse", WAREHOUSE, "token.provider", "bear", "token", TOKEN))));
        catalog = open(ImmutableMap.of());
        catalog.createDatabase(DATABASE);
    }

    public URI address()
    {
        return URI.create("http://127.0.0.1:" + URI.create(server.getUrl()).getPort());
    }

    public Path directory()
    {
        return directory;
    }

    public RESTCatalogServer server()
    {
        return server;
    }

    public HttpTap tap()
    {
        return tap;
    }

    public RESTCatalog paimon()
    {
        return paimon;
    }

    public RestCatalog catalog()
    {
        return catalog;
    }

    public Table createTable(String name)
    {
        TableName table = new TableName(DATABASE, name);
        assertThat(catalog.createTable(table, idSchema(ImmutableMap.of()))).isTrue();
        return catalog.loadTable(table).orElseThrow();
    }

    /**
     * Returns the waits before retries that the action asked for. None of them is made.
     */
    public List<Duration> waitsOf(HttpTap.Interference interference, Runnable action)
    {
        waits.clear();
        tap.record(interference, action);
        return ImmutableList.copyOf(waits);
    }

    public RestCatalog open(Map<String, String> options)
            throws GeneralSecurityException
    {
        return open(tap.uri(), RestAuthentication.bearer(TOKEN), SSLContext.getDefault(), Duration.ofMinutes(2), options);
    }

    public RestCatalog open(RestAuthentication authentication)
            throws GeneralSecurityException
    {
        return open(tap.uri(), authentication, SSLContext.getDefault(), Duration.ofMinutes(2), ImmutableMap.of());
    }

    public RestCatalog open(URI address, RestAuthentication authentication, SSLContext tls, Duration timeout, Map<String, String> options)
    {
        RestRetries retries = new RestRetries(wait -> {
            waits.add(wait);
            return Duration.ZERO;
        });
        RestTransport transport = new RestTransport(address, authentication, tls, timeout, retries);
        opened.add(new RestCatalog(localEnvironment(directory), new RestClient(transport, Optional.of(WAREHOUSE), new RestOptions(options))));
        return opened.getLast();
    }

    @Override
    public void close()
            throws IOException
    {
        opened.forEach(RestCatalog::close);
        tap.close();
        server.shutdown();
    }
}

package dev.trinopaimon.product.guarantees;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.JvmOptions;
import dev.trinopaimon.server.LocalServer;
import dev.trinopaimon.server.QueryResult;
import dev.trinopaimon.server.ServerLayout;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A real server with the plugin's zip and a heap of 512 MB, which an OutOfMemoryError would end.
 */
final class SmallServer
        implements AutoCloseable
{
    private static final List<String> JVM_OPTIONS = JvmOptions.quickStart("-Xms512m", "-Xmx512m", "-XX:-UseSerialGC", "-XX:+UseG1GC", "-XX:G1HeapRegionSize=4M", "-Daws.disableEc2Metadata=true");

    private final ServerLayout layout;
    private CompletableFuture<LocalServer> server;

    /**
     * Returns at once; the first statement waits for the start.
     */
    SmallServer(Path directory, PaimonOracle oracle, Optional<UnreliableS3> store)
            throws IOException
    {
        this.layout = ServerLayout.create(directory);
        addCatalog("paimon", ImmutableMap.of("warehouse", "file://" + oracle.warehouse()));
        if (store.isPresent()) {
            addCatalog(UnreliableS3.CATALOG, store.orElseThrow().catalog());
        }
        start();
    }

    void start()
    {
        server = CompletableFuture.supplyAsync(() -> {
            try {
                return LocalServer.start(layout, LocalServer.ANY_PORT, JVM_OPTIONS, () -> {});
            }
            catch (IOException | InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }, task -> Thread.ofPlatform().daemon().start(task));
    }

    void awaitStart()
    {
        server.join();
    }

    QueryResult execute(String sql)
            throws SQLException
    {
        return server.join().execute("paimon", PaimonOracle.DATABASE, sql);
    }

    QueryResult executeOnS3(String schema, String sql)
            throws SQLException
    {
        return server.join().execute(UnreliableS3.CATALOG, schema, sql);
    }

    List<String> query(String sql)
            throws SQLException
    {
        return TextRows.of(execute(sql).rows());
    }

    /**
     * Ends the process as {@code kill -9} does.
     */
    void kill()
    {
        server.join().close();
    }

    @Override
    public void close()
    {
        kill();
    }

    private void addCatalog(String name, Map<String, String> store)
            throws IOException
    {
        layout.addCatalog(name, ImmutableMap.<String, String>builder().put("connector.name", "paimon").put("paimon.remove-orphan-files.min-retention", "0s").putAll(store).buildOrThrow());
    }
}

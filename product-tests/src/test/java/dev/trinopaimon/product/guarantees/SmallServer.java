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
import java.util.concurrent.CompletableFuture;

/**
 * A real server with the plugin's zip and a heap of 512 MB, which an OutOfMemoryError would end.
 */
final class SmallServer
        implements AutoCloseable
{
    private static final List<String> JVM_OPTIONS = JvmOptions.quickStart("-Xms512m", "-Xmx512m", "-XX:-UseSerialGC", "-XX:+UseG1GC", "-XX:G1HeapRegionSize=4M");

    private final ServerLayout layout;
    private CompletableFuture<LocalServer> server;

    /**
     * Returns at once; the first statement waits for the start.
     */
    SmallServer(Path directory, PaimonOracle oracle)
            throws IOException
    {
        this.layout = ServerLayout.create(directory);
        layout.addCatalog("paimon", ImmutableMap.of("connector.name", "paimon", "warehouse", "file://" + oracle.warehouse(), "paimon.remove-orphan-files.min-retention", "0s"));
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
}

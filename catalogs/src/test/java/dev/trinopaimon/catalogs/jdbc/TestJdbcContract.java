package dev.trinopaimon.catalogs.jdbc;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.catalogs.LockWait;
import dev.trinopaimon.catalogs.RegisteredCatalog;
import dev.trinopaimon.catalogs.testing.CatalogContract;
import dev.trinopaimon.catalogs.testing.Postgres;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.catalog.CatalogLock;
import dev.trinopaimon.format.catalog.Warehouse;
import dev.trinopaimon.server.NativeServer;
import io.trino.filesystem.Location;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.options.Options;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

import static dev.trinopaimon.catalogs.testing.CatalogValues.assertFails;
import static dev.trinopaimon.catalogs.testing.CatalogValues.idSchema;
import static dev.trinopaimon.catalogs.testing.CatalogValues.localEnvironment;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

/**
 * The JDBC catalog in a real PostgreSQL.
 */
final class TestJdbcContract
        extends CatalogContract
{
    @TempDir
    private static Path directory;
    private static Postgres postgres;
    private static Catalog catalog;
    private static org.apache.paimon.catalog.Catalog paimon;

    @BeforeAll
    static void start()
            throws Exception
    {
        Optional<Path> program = NativeServer.find("postgres");
        assumeTrue(program.isPresent(), "The JDBC catalog needs PostgreSQL on the PATH");
        postgres = Postgres.start(program.orElseThrow(), freePort());
        catalog = new RegisteredCatalog(localEnvironment(directory), newRegistry("shared"), Optional.of(true), false);
        // Makes the database's tables before Paimon does
        catalog.listDatabases();
        Options options = new Options(postgres.settings("shared"));
        options.set("warehouse", "file://" + directory);
        options.set("cache-enabled", "false");
        paimon = CatalogFactory.createCatalog(CatalogContext.create(options));
    }

    @AfterAll
    static void stop()
            throws Exception
    {
        if (postgres != null) {
            try (Postgres _ = postgres; AutoCloseable _ = paimon) {
                catalog.close();
            }
        }
    }

    @Override
    protected Catalog catalog()
    {
        return catalog;
    }

    @Override
    protected org.apache.paimon.catalog.Catalog paimon()
    {
        return paimon;
    }

    @Test
    void testCatalogKeysKeepCatalogsApart()
    {
        TableName name = inNewDatabase("keyed", "t");
        catalog.createTable(name, idSchema(ImmutableMap.of()));
        try (JdbcRegistry other = newRegistry("other")) {
            assertThat(other.listDatabases()).isEmpty();
            assertThat(other.find(name)).isEmpty();
        }
    }

    @Test
    void testLockIsHeldByOneUntilItExpires()
            throws Exception
    {
        TableName name = new TableName("locked", "t");
        try (JdbcRegistry registry = newRegistry("shared")) {
            CatalogLock lock = registry.lock();
            try (CatalogLock.Held _ = lock.acquire(name); CatalogLock.Held _ = lock.acquire(new TableName("locked", "other"))) {
                assertFails(() -> lock.acquire(name), TRANSACTION_CONFLICT, "locked.t", "lock-acquire-timeout");
            }
            lock.acquire(name);
            postgres.execute("UPDATE paimon_distributed_locks SET acquired_at = acquired_at - interval '9 minutes'");
            lock.acquire(name).close();
            assertThat(postgres.execute("SELECT lock_id FROM paimon_distributed_locks")).isEmpty();
        }
    }

    private static JdbcRegistry newRegistry(String catalogKey)
    {
        JdbcDatabase database = new JdbcDatabase(postgres.url(), ImmutableMap.of("user", Postgres.USER, "password", Postgres.PASSWORD), Duration.ofMinutes(2), ZoneOffset.UTC);
        return new JdbcRegistry(database, catalogKey, new Warehouse(Location.of("file://" + directory)), new LockWait(Duration.ZERO, Duration.ZERO));
    }

    /**
     * The port is below those that the system gives to connections, so none takes it before the server does.
     */
    private static int freePort()
            throws IOException
    {
        while (true) {
            try (ServerSocket socket = new ServerSocket(ThreadLocalRandom.current().nextInt(20_000, 32_768), 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            }
            catch (BindException _) {
                // Another server has it
            }
        }
    }
}

package dev.trinopaimon.product.packaging;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpHandlers;
import com.sun.net.httpserver.HttpServer;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.OracleTable.Change;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.JvmOptions;
import dev.trinopaimon.server.BuildOutput;
import dev.trinopaimon.server.DemoTour;
import dev.trinopaimon.server.LocalServer;
import dev.trinopaimon.server.ServerLayout;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Properties;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.server.LocalServer.ANY_PORT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * The built zip in a real server, where it has only its own jars and what the SPI shares.
 */
final class TestRealServer
{
    @TempDir
    private static Path directory;
    private static PaimonOracle oracle;
    private static LocalServer server;
    private static HttpServer googleStorage;

    @BeforeAll
    static void start()
            throws Exception
    {
        oracle = new PaimonOracle(Files.createDirectories(directory.resolve("lake")));

        Properties catalog = new Properties();
        try (InputStream input = Files.newInputStream(BuildOutput.projectRoot().resolve("etc-catalog/local.properties"))) {
            catalog.load(input);
        }
        assertThat(catalog.replace("warehouse", "file://" + oracle.warehouse())).isEqualTo("file:///data/lake");

        ServerLayout layout = ServerLayout.create(directory.resolve("server"));
        layout.addCatalog("paimon", Maps.fromProperties(catalog));
        Path rules = Files.writeString(directory.resolve("rules.json"), "{\"tables\": [{\"table\": \"shown\", \"privileges\": [\"SELECT\"]}]}");
        layout.addCatalog("guarded", ImmutableMap.<String, String>builder().putAll(Maps.fromProperties(catalog)).put("paimon.security", "file").put("security.config-file", rules.toString()).buildOrThrow());
        layout.addCatalog("google", startRefusingGoogleStorage());
        server = LocalServer.start(layout, ANY_PORT, JvmOptions.quickStart("-Xms1g", "-Xmx2g", "-XX:+BytecodeVerificationRemote"), () -> {});
        server.execute("CREATE SCHEMA test");
    }

    @AfterAll
    static void stop()
    {
        if (server != null) {
            server.close();
        }
        if (googleStorage != null) {
            googleStorage.stop(0);
        }
    }

    @Test
    void testPaimonAndTrinoTakeTurns()
            throws SQLException
    {
        OracleTable table = oracle.createTable("turns", "id INT, city STRING, visits BIGINT", "primary-key=id,city", "partition=city", "bucket=2");

        table.insert(row(1, "Oslo", 10L), row(2, "Oslo", 20L), row(3, "北京", 30L));
        assertBothRead(table, "1|Oslo|10", "2|Oslo|20", "3|北京|30");

        assertUpdates("INSERT INTO test.turns VALUES (1, 'Oslo', 11), (3, '北京', 31), (4, 'Lima', 40)", 3);
        assertBothRead(table, "1|Oslo|11", "2|Oslo|20", "3|北京|31", "4|Lima|40");

        table.write(Change.insert(1, "Oslo", 12L), Change.delete(4, "Lima", 40L));
        assertBothRead(table, "1|Oslo|12", "2|Oslo|20", "3|北京|31");

        assertUpdates(
                """
                MERGE INTO test.turns AS t USING (VALUES (1, 100), (2, 0), (5, 50)) AS s (id, visits) ON t.id = s.id
                WHEN MATCHED AND s.visits = 0 THEN DELETE
                WHEN MATCHED THEN UPDATE SET visits = t.visits + s.visits
                WHEN NOT MATCHED THEN INSERT VALUES (s.id, 'Lima', s.visits)
                """,
                3);
        assertBothRead(table, "1|Oslo|112", "3|北京|31", "5|Lima|50");

        server.execute("ALTER TABLE test.turns EXECUTE compact");
        assertBothRead(table, "1|Oslo|112", "3|北京|31", "5|Lima|50");
        assertThat(table.paimon().latestSnapshot().orElseThrow().totalRecordCount()).as("stored records").isEqualTo(3);

        table.insert(row(3, "北京", 32L)).compact();
        assertBothRead(table, "1|Oslo|112", "3|北京|32", "5|Lima|50");

        assertUpdates("UPDATE test.turns SET id = id + 2", 3);
        assertUpdates("DELETE FROM test.turns WHERE visits = 50", 1);
        assertBothRead(table, "3|Oslo|112", "5|北京|32");
    }

    // Codecs and native libraries are loaded late, so a jar missing from the zip shows only when it is used
    @Test
    void testFormatsAndCodecsHaveTheirJars()
            throws SQLException
    {
        for (String variant : ImmutableList.of("parquet_zstd", "parquet_snappy", "orc_zstd", "orc_lz4", "avro_zstd", "avro_snappy", "avro_xz", "avro_bzip2")) {
            List<String> parts = Splitter.on('_').splitToList(variant);
            OracleTable table = oracle.createTable(variant, "id INT, name STRING", "primary-key=id", "bucket=1", "file.format=" + parts.getFirst(), "file.compression=" + parts.getLast());
            table.insert(row(1, "first"), row(2, "first"));
            assertUpdates("INSERT INTO test.%s VALUES (2, 'second')".formatted(variant), 1);
            assertBothRead(table, "1|first", "2|second");
        }
    }

    /**
     * The zip leaves out the client's gRPC transport.
     */
    @Test
    void testGoogleStorageClientHasItsJars()
    {
        assertThatThrownBy(() -> server.execute("SHOW SCHEMAS FROM google")).hasMessageContainingAll("gs://lake", "refused by the test");
    }

    @Test
    void testViewsAndAccessRules()
            throws SQLException
    {
        oracle.createTable("hidden", "id INT").insert(row(1), row(2));
        server.execute("CREATE VIEW test.shown AS SELECT id FROM paimon.test.hidden WHERE id > 1");
        assertUpdates("CREATE TABLE test.seen AS TABLE guarded.test.shown", 1);
        assertThatThrownBy(() -> server.execute("TABLE guarded.test.hidden")).hasMessageContaining("Access Denied");
    }

    @Test
    void testDemoTour()
            throws Exception
    {
        server.execute("CREATE SCHEMA demo");
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        new DemoTour(server, new PrintStream(output, true, UTF_8)).run();

        assertThat(output.toString(UTF_8)).containsSubsequence(
                "trino> CREATE TABLE",
                "15000 rows",
                "trino> INSERT",
                "363 rows",
                "trino> MERGE",
                "3 rows",
                "trino> SELECT",
                "60001",
                "EXECUTE compact",
                "metric_name",
                "trino> SELECT");
        assertThat(server.execute("SHOW TABLES FROM demo").rows()).as("the schema that existed").isEmpty();
        OracleTable orders = oracle.table("demo_2", "orders");
        assertThat(orders.read()).hasSize(15_000).isEqualTo(TextRows.of(server.execute("TABLE demo_2.orders").rows()));
    }

    private static void assertUpdates(String sql, long rows)
            throws SQLException
    {
        assertThat(server.execute(sql).updateCount()).as(sql).hasValue(rows);
    }

    private static void assertBothRead(OracleTable table, String... expected)
            throws SQLException
    {
        assertThat(TextRows.of(server.execute("TABLE test." + table.name()).rows())).as("Trino's rows of %s", table.name()).containsExactly(expected);
        assertThat(table.read()).as("Paimon's rows of %s", table.name()).containsExactly(expected);
    }

    private static Map<String, String> startRefusingGoogleStorage()
            throws Exception
    {
        googleStorage = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        googleStorage.createContext("/token", HttpHandlers.of(200, Headers.of("Content-Type", "application/json"), "{\"access_token\": \"any\", \"expires_in\": 3600}"));
        googleStorage.createContext("/", HttpHandlers.of(403, Headers.of("Content-Type", "application/json"), "{\"error\": {\"code\": 403, \"message\": \"refused by the test\"}}"));
        googleStorage.start();
        String address = "http://127.0.0.1:" + googleStorage.getAddress().getPort();
        String key = Base64.getEncoder().encodeToString(KeyPairGenerator.getInstance("RSA").generateKeyPair().getPrivate().getEncoded());
        String account = Json.newObject()
                .put("type", "service_account")
                .put("client_id", "test")
                .put("client_email", "test@example.com")
                .put("private_key_id", "test")
                .put("private_key", "-----BEGIN PRIVATE KEY-----\n" + key + "\n-----END PRIVATE KEY-----\n")
                .put("token_uri", address + "/token")
                .toString();
        return ImmutableMap.of(
                "connector.name", "paimon",
                "warehouse", "gs://lake/warehouse",
                "gcs.endpoint", address,
                "gcs.project-id", "test",
                "gcs.json-key-file-path", Files.writeString(directory.resolve("account.json"), account).toString());
    }
}

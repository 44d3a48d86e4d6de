package dev.trinopaimon.catalogs.rest;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.catalogs.rest.auth.RestAuthentication;
import dev.trinopaimon.catalogs.testing.LoopbackCertificate;
import dev.trinopaimon.catalogs.testing.ReferenceServer;
import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.table.SnapshotServer;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.server.HttpTap;
import dev.trinopaimon.server.HttpTap.Interference;
import dev.trinopaimon.server.HttpTap.Reply;
import dev.trinopaimon.server.HttpTap.Request;
import io.trino.spi.ErrorCodeSupplier;
import org.apache.paimon.catalog.Identifier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import javax.net.ssl.SSLContext;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static dev.trinopaimon.catalogs.testing.CatalogValues.assertFails;
import static dev.trinopaimon.catalogs.testing.CatalogValues.idSchema;
import static dev.trinopaimon.catalogs.testing.CatalogValues.idView;
import static dev.trinopaimon.catalogs.testing.CatalogValues.identifier;
import static dev.trinopaimon.catalogs.testing.CatalogValues.paimonIdSchema;
import static dev.trinopaimon.catalogs.testing.CatalogValues.paimonInsert;
import static dev.trinopaimon.catalogs.testing.ReferenceServer.DATABASE;
import static dev.trinopaimon.catalogs.testing.ReferenceServer.ROOT;
import static dev.trinopaimon.catalogs.testing.ReferenceServer.TOKEN;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_CATALOG_ERROR;
import static dev.trinopaimon.server.HttpTap.first;
import static io.trino.spi.StandardErrorCode.ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.AMBIGUOUS_NAME;
import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;
import static io.trino.spi.StandardErrorCode.NOT_FOUND;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static io.trino.spi.StandardErrorCode.SCHEMA_ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.SCHEMA_NOT_FOUND;
import static io.trino.spi.StandardErrorCode.TABLE_ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.TABLE_NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Configuration, names, pages, errors and connections.
 */
final class TestRestProtocol
{
    private static final String CONFIG = "GET /v1/config.*";

    private static ReferenceServer rest;

    @BeforeAll
    static void start(@TempDir Path directory)
            throws Exception
    {
        rest = new ReferenceServer(directory);
    }

    @AfterAll
    static void stop()
            throws IOException
    {
        rest.close();
    }

    @Test
    void testOverridesBeatTheClientWhichBeatsDefaults()
            throws Exception
    {
        String config =
                """
                {"defaults": {"prefix": "unused", "header.X-Default": "server", "header.x-client": "server", "header.X-Null": null, "table-default.a": "server", "table-default.b": "server"},
                 "overrides": {"prefix": "%s", "header.X-OVERRIDDEN": "server", "header.X-Removed": null, "header.Authorization": "none", "table-default.c": "server"}}
                """.formatted(ReferenceServer.PREFIX);
        RestCatalog catalog = rest.open(ImmutableMap.of(
                "prefix", "client",
                "header.X-Client", "client",
                "header.X-Overridden", "client",
                "header.X-Removed", "client",
                "table-default.b", "client",
                "table-default.c", "client",
                "table-default.d", "client"));
        List<Request> requests = rest.tap().record(first(1, CONFIG, (_, _) -> Reply.of(200, config)), () -> assertThat(catalog.listDatabases()).contains(DATABASE));

        Function<Request, List<String>> headers = request -> Stream.of("X-Default", "X-Client", "X-Overridden", "X-Removed", "X-Null").map(name -> request.header(name).orElse("-")).toList();
        assertThat(requests).map(headers).containsExactly(ImmutableList.of("-", "client", "client", "client", "-"), ImmutableList.of("server", "client", "server", "-", "-"));
        assertThat(catalog.planTable(new TableName(DATABASE, "planned"), idSchema(ImmutableMap.of("d", "table"))).schema().options())
                .isEqualTo(ImmutableMap.of("a", "server", "b", "client", "c", "server", "d", "table"));
    }

    @Test
    void testPrefixOfTheClientBeatsTheDefault()
            throws Exception
    {
        RestCatalog catalog = rest.open(ImmutableMap.of("prefix", ReferenceServer.PREFIX));
        rest.tap().record(first(1, CONFIG, (_, _) -> Reply.of(200, "{\"defaults\": {\"prefix\": \"other\"}}")), () -> assertThat(catalog.listDatabases()).contains(DATABASE));
    }

    @Test
    void testBadConfigurationIsNotKept()
            throws Exception
    {
        RestCatalog catalog = rest.open(ImmutableMap.of());
        for (String header : ImmutableList.of("\"header.X-A\": \"s3cr3t\\r\\nX-B: 1\"", "\"header.X A\": \"s3cr3t\"", "\"header.Content-Length\": \"s3cr3t\"")) {
            rest.tap().record(
                    (_, _) -> Reply.of(200, "{\"overrides\": {%s}}".formatted(header)),
                    () -> assertThat(assertFails(catalog::listDatabases, PAIMON_CATALOG_ERROR, "read the configuration", "header")).hasMessageNotContaining("s3cr3t"));
        }
        assertThat(catalog.listDatabases()).contains(DATABASE);
    }

    @Test
    void testNamesStayText()
            throws Exception
    {
        for (String name : ImmutableList.of("a b+c?d=e#f%2f", "北京~*;&")) {
            Table table = rest.createTable(name);
            paimonInsert(rest.paimon(), table.name(), 1);
            assertThat(table.snapshots().latest()).isPresent();
            assertThat(rest.catalog().findTable(DATABASE, name)).contains(table.name());
        }
        List<Request> requests = rest.tap().record(Interference.NONE, () -> {
            assertThat(rest.catalog().loadTable(new TableName(DATABASE, "a/b"))).isEmpty();
            assertThat(rest.catalog().findTable(DATABASE, "../../../config")).isEmpty();
            assertThat(rest.catalog().findView(DATABASE, "../../../config")).isEmpty();
            assertFails(() -> rest.catalog().dropTable(new TableName(DATABASE, "..")), INVALID_ARGUMENTS, "'..'");
        });
        assertThat(requests.getFirst().uri()).isEqualTo(ROOT + "/databases/sales/tables/a%2Fb");
        assertThat(requests).noneMatch(request -> request.uri().contains("config") || request.is("DELETE .*"));
    }

    @Test
    void testListsFollowTheirPages()
            throws Exception
    {
        List<String> names = ImmutableList.of("a", "b +&=%", "c", "d", "e");
        rest.paimon().createDatabase("paged", false);
        for (String name : names) {
            rest.paimon().createTable(Identifier.create("paged", name), paimonIdSchema(), false);
            rest.catalog().views().create(new TableName("paged", name), idView("SELECT 1"));
        }
        Supplier<List<String>> tables = () -> rest.catalog().listTables("paged", _ -> true);
        Interference smallPages = (request, server) -> server.send(new Request(request.method(), request.uri().replace("maxResults=1000", "maxResults=2"), request.headers(), request.body()));
        List<Request> requests = rest.tap().record(smallPages, () -> {
            assertThat(tables.get()).isEqualTo(names);
            assertThat(rest.catalog().views().list("paged")).isEqualTo(names);
        });
        assertThat(requests).filteredOn(request -> request.is(".*pageToken=.*")).hasSize(4);

        for (String empty : ImmutableList.of("{}", "{\"tables\": null}", "{\"tables\": [], \"nextPageToken\": \"more\"}")) {
            rest.tap().record((_, _) -> Reply.of(200, empty), () -> assertThat(tables.get()).isEmpty());
        }
        rest.tap().record((_, _) -> Reply.of(200, "{\"tables\": [\"a\"], \"nextPageToken\": \"a\"}"), () -> assertFails(tables::get, PAIMON_CATALOG_ERROR, "same page"));
        // The server drops a schema with all that it holds, so none of these may pass for an empty one
        for (String malformed : ImmutableList.of("", "[]", "<html>", "{\"tables\": \"a\"}")) {
            rest.tap().record((_, _) -> Reply.of(200, malformed), () -> assertFails(tables::get, PAIMON_CATALOG_ERROR, "its reply is"));
        }
        assertThat(rest.catalog().listTables("absent", _ -> true)).isEmpty();
    }

    @Test
    void testExactNamesAreFoundWithoutListing()
    {
        TableName table = rest.createTable("exact").name();
        TableName view = new TableName(DATABASE, "exact_view");
        rest.catalog().views().create(view, idView("SELECT 1"));
        List<Request> requests = rest.tap().record(Interference.NONE, () -> {
            assertThat(rest.catalog().findDatabase(DATABASE)).contains(DATABASE);
            assertThat(rest.catalog().findTable(DATABASE, "exact")).contains(table);
            assertThat(rest.catalog().findView(DATABASE, "exact")).isEmpty();
            assertThat(rest.catalog().findView(DATABASE, "exact_view")).contains(view);
            assertThat(rest.catalog().findView(DATABASE, "exact$snapshots")).isEmpty();
            assertThat(rest.catalog().findTable(DATABASE, "exact$snapshots")).isEmpty();
        });
        assertThat(requests).noneMatch(request -> request.is(".*maxResults.*"));
    }

    @Test
    void testOtherSpellingsAreSoughtByTheirFirstLetter()
            throws Exception
    {
        rest.paimon().createDatabase("Mixed", false);
        for (String name : ImmutableList.of("Orders", "oTher", "1St", "_Under", "Twin", "tWin")) {
            rest.paimon().createTable(Identifier.create("Mixed", name), paimonIdSchema(), false);
        }
        rest.catalog().views().create(new TableName("Mixed", "Recent"), idView("SELECT 1"));
        List<Request> requests = rest.tap().record(Interference.NONE, () -> {
            for (String name : ImmutableList.of("Orders", "oTher", "1St")) {
                assertThat(rest.catalog().findTable("mixed", CatalogNames.lowerCase(name))).contains(new TableName("Mixed", name));
            }
            assertThat(rest.catalog().findView("mixed", "recent")).contains(new TableName("Mixed", "Recent"));
            assertThat(rest.catalog().findTable("mixed", "absent")).isEmpty();
            assertFails(() -> rest.catalog().findTable("mixed", "twin"), AMBIGUOUS_NAME, "'Twin'", "'tWin'");
        });
        assertThat(requests).filteredOn(request -> request.is(".*maxResults.*")).allMatch(request -> request.is(".*NamePattern=\\w%25.*"));
        assertThat(rest.catalog().findTable("mixed", "_under")).contains(new TableName("Mixed", "_Under"));
    }

    @Test
    void testUserWhoMayOnlyListOrOnlyReadFindsTables()
    {
        TableName table = rest.createTable("allowed").name();
        for (String refused : ImmutableList.of("GET .*/databases/sales", "GET .*/views.*", "GET .*\\?.*")) {
            rest.tap().record(first(99, refused, (_, _) -> Reply.of(403, "")), () -> {
                assertThat(rest.catalog().findView(DATABASE, "allowed")).isEmpty();
                assertThat(rest.catalog().findTable(DATABASE, "allowed")).contains(table);
            });
        }
        rest.tap().record(first(1, "GET .*/allowed", (_, _) -> Reply.of(500, "")), () -> assertFails(() -> rest.catalog().findTable(DATABASE, "allowed"), PAIMON_CATALOG_ERROR, "500"));
    }

    @Test
    void testErrorsOfTheServerKeepTheirKind()
            throws Exception
    {
        RestCatalog catalog = rest.catalog();
        Table table = rest.createTable("erring");
        SnapshotServer history = table.snapshotServer().orElseThrow();
        assertFails(() -> catalog.createDatabase(DATABASE), SCHEMA_ALREADY_EXISTS, DATABASE);
        assertFails(() -> catalog.dropDatabase("absent"), SCHEMA_NOT_FOUND, "drop schema absent");
        assertFails(() -> catalog.createTable(new TableName("absent", "t"), table.schema()), SCHEMA_NOT_FOUND, "absent.t");
        assertFails(() -> catalog.dropTable(new TableName(DATABASE, "absent")), TABLE_NOT_FOUND, "sales.absent");
        assertFails(() -> catalog.renameTable(rest.createTable("erring_too").name(), table.name()), TABLE_ALREADY_EXISTS, "sales.erring");
        assertFails(() -> history.createBranch(table, "b", Optional.of("absent")), NOT_FOUND, "absent");
        history.createBranch(table, "b", Optional.empty());
        assertFails(() -> history.createBranch(table, "b", Optional.empty()), ALREADY_EXISTS, "branch 'b'");
        assertThat(catalog.createTable(table.name(), table.schema())).isFalse();
        rest.server().addNoPermissionTable(identifier(table.name()));
        assertFails(() -> catalog.loadTable(table.name()), PERMISSION_DENIED, "sales.erring", "403");
        assertFails(rest.open(RestAuthentication.bearer("wrong"))::listDatabases, PERMISSION_DENIED, "401", "token");
    }

    @Test
    void testStagedErrors()
    {
        record Case(Reply reply, ErrorCodeSupplier code, String message) {}

        for (Case test : ImmutableList.of(
                new Case(Reply.of(400, "{\"message\": \"bad name\"}").withHeader("X-Request-Id", "r-17"), INVALID_ARGUMENTS, "status 400: bad name (request id r-17)"),
                new Case(Reply.of(400, "{\"code\": 403, \"message\": \"not yours\"}"), PERMISSION_DENIED, "status 403: not yours"),
                new Case(Reply.of(500, "{\"code\": 200, \"Message\": \"odd\"}"), PAIMON_CATALOG_ERROR, "status 500"),
                new Case(Reply.of(401, "denied").withHeader("WWW-Authenticate", "Bearer realm=\"lake\""), PERMISSION_DENIED, "status 401"),
                new Case(Reply.of(404, "<html>"), PAIMON_CATALOG_ERROR, "status 404"),
                new Case(Reply.of(501, ""), NOT_SUPPORTED, "status 501"),
                new Case(Reply.of(307, "").withHeader("Location", rest.tap().uri() + "/elsewhere"), PAIMON_CATALOG_ERROR, "status 307"))) {
            assertThat(rest.tap().record((_, _) -> test.reply(), () -> assertFails(rest.catalog()::listDatabases, test.code(), "list the schemas", test.message()))).hasSize(1);
        }
    }

    @Test
    void testMissingTableIsNotAnEmptyOne()
    {
        Table table = rest.createTable("vanishing");
        assertThat(table.snapshots().latest()).isEmpty();
        paimonInsert(rest.paimon(), table.name(), 1);
        rest.tap().record((_, _) -> Reply.of(404, "{\"resourceType\": \"TABLE\", \"code\": 501}"), () -> assertThat(table.snapshots().latest()).isPresent());
        rest.catalog().dropTable(table.name());
        assertFails(table.snapshots()::latest, TABLE_NOT_FOUND, "vanishing", "404");
    }

    @Test
    void testErrorsShowNoSecretThatTheServerRepeats()
            throws Exception
    {
        RestCatalog catalog = rest.open(ImmutableMap.of("header.X-Key", "client/s3cr3t", "header.X-Short", "5"));
        Interference echo = (request, _) -> request.is(CONFIG)
                ? Reply.of(200, "{\"defaults\": {\"header.X-Session\": \"server-s3cr3t\"}}")
                : Reply.of(500, Json.newObject().put("message", "got client%2Fs3cr3t " + Stream.of("X-Key", "X-Session", "Authorization").map(request.headers()::get).toList()).toString());
        rest.tap().record(echo, () -> assertThat(Throwables.getStackTraceAsString(assertFails(catalog::listDatabases, PAIMON_CATALOG_ERROR, "status 500: got ***"))).doesNotContain("s3cr3t"));
    }

    @Test
    void testServerThatIsDownOrSilentIsNotAskedAgain()
            throws Exception
    {
        // Holds a port on which nothing listens
        try (Socket refusing = new Socket()) {
            refusing.bind(new InetSocketAddress("127.0.0.1", 0));
            RestCatalog down = rest.open(URI.create("http://127.0.0.1:" + refusing.getLocalPort()), RestAuthentication.NONE, SSLContext.getDefault(), Duration.ofMinutes(2), ImmutableMap.of());
            assertThat(rest.waitsOf(Interference.NONE, () -> assertFails(down::listDatabases, PAIMON_CATALOG_ERROR, "ConnectException"))).isEmpty();
        }

        try (ServerSocket silent = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
            RestCatalog waiting = rest.open(URI.create("http://127.0.0.1:" + silent.getLocalPort()), RestAuthentication.NONE, SSLContext.getDefault(), Duration.ofMillis(50), ImmutableMap.of());
            assertThat(rest.waitsOf(Interference.NONE, () -> assertFails(waiting::listDatabases, PAIMON_CATALOG_ERROR, "paimon.metastore.timeout (50 ms)"))).isEmpty();
        }
    }

    @Test
    void testTlsChecksTheServerAndKeepsTheConnection()
            throws Exception
    {
        SSLContext tls = new LoopbackCertificate().context();
        try (HttpTap secure = new HttpTap(rest.address(), Optional.of(tls))) {
            BiFunction<URI, SSLContext, RestCatalog> open = (address, trust) -> rest.open(address, RestAuthentication.bearer(TOKEN), trust, Duration.ofMinutes(2), ImmutableMap.of());
            assertFails(open.apply(secure.uri(), new LoopbackCertificate().context())::listDatabases, PAIMON_CATALOG_ERROR, "TLS", "paimon.rest.trust-store-path");
            assertFails(open.apply(URI.create("https://localhost:" + secure.uri().getPort()), tls)::listDatabases, PAIMON_CATALOG_ERROR, "TLS", "localhost");
            assertThat(secure.connectionCount()).isZero();

            RestCatalog trusting = open.apply(secure.uri(), tls);
            for (int call = 0; call < 20; call++) {
                assertThat(trusting.listDatabases()).contains(DATABASE);
            }
            // A call can start just before the last one's connection is back in the pool
            assertThat(secure.connectionCount()).isLessThan(10);
        }
    }
}

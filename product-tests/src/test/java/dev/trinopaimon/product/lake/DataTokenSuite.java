package dev.trinopaimon.product.lake;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trinopaimon.server.HttpTap;
import dev.trinopaimon.server.HttpTap.Interference;
import dev.trinopaimon.server.HttpTap.Request;
import org.junit.jupiter.api.Test;

import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * The catalog {@code rest_data_tokens} has no keys of its own.
 */
abstract class DataTokenSuite
{
    private final LakeServers servers;
    private final Lake lake;
    private final TokenServer tokens;

    DataTokenSuite(LakeServers servers)
    {
        this.servers = servers;
        this.lake = servers.lake("rest_data_tokens");
        this.tokens = servers.tokens();
    }

    @Test
    void testEachTableIsReachedWithItsOwnToken()
    {
        List<Request> requests = servers.s3Tap().record(Interference.NONE, () -> {
            lake.createKeyTable("first", "");
            lake.execute("INSERT INTO first VALUES (1, 'Oslo', 1), (2, 'Lima', 2)");
            lake.execute("CREATE TABLE second AS SELECT id + 1 AS id FROM first");
            lake.execute("MERGE INTO first USING second ON first.id = second.id WHEN MATCHED THEN DELETE");
            lake.execute("ALTER TABLE first EXECUTE maintain");
            assertThat(lake.execute("SELECT id FROM first UNION ALL SELECT id FROM second")).containsExactly("1", "2", "3");
            assertThat(lake.execute("SELECT count(*) FROM first FOR VERSION AS OF 1")).containsExactly("2");
        });
        assertThat(requests).isNotEmpty().allSatisfy(request -> assertThat(request.uri()).contains(tokenOf(request).table()));

        lake.through("rest_data_tokens_off").assertFails("TABLE first", "first");
    }

    @Test
    void testTokenIsRenewedBeforeItExpires()
    {
        tokens.limitLifetime("brief", Duration.ofSeconds(1));
        lake.execute("CREATE TABLE brief (id int)");
        TokenServer.Token first = lastTokenOf("INSERT INTO brief VALUES 1");
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(600));
        assertThat(lastTokenOf("INSERT INTO brief VALUES 2")).isNotEqualTo(first);

        lake.execute("CREATE TABLE lasting (id int)");
        assertThat(lastTokenOf("INSERT INTO lasting VALUES 1")).isEqualTo(lastTokenOf("INSERT INTO lasting VALUES 2"));
    }

    @Test
    void testCachedFilesServeNoOtherTable()
    {
        lake.execute("CREATE TABLE owner AS SELECT 1 AS id");
        lake.execute("CREATE TABLE stranger (id int)");
        assertThat(lake.execute("TABLE owner")).containsExactly("1");

        // The catalog gives the stranger the owner's directory and snapshot, but not its token
        tokens.tap().record(
                (request, server) -> tokens.serve(request.is("GET .*/stranger(/snapshot)?") ? new Request("GET", request.uri().replace("stranger", "owner"), request.headers(), request.body()) : request, server),
                () -> lake.assertFails("TABLE stranger", "stranger", "/owner/"));
    }

    @Test
    void testTokensStayOutOfPlansAndErrors()
            throws Exception
    {
        lake.execute("CREATE TABLE discreet AS SELECT 1 AS id");
        String plan = lake.execute("EXPLAIN ANALYZE VERBOSE INSERT INTO discreet TABLE discreet").toString();
        String query = lake.execute("SELECT query_id FROM system.runtime.queries WHERE query LIKE 'EXPLAIN%discreet'").getFirst();
        try (HttpClient client = HttpClient.newHttpClient()) {
            HttpRequest request = HttpRequest.newBuilder(servers.trino().uri().resolve("/v1/query/" + query)).header("X-Trino-User", "reader").build();
            assertThat(plan + client.send(request, HttpResponse.BodyHandlers.ofString()).body()).contains("queryStats").doesNotContain(servers.issuedSecrets());
        }

        servers.s3Tap().record(
                (_, _) -> HttpTap.Reply.of(403, "<Error><Code>AccessDenied</Code></Error>"),
                () -> assertThatThrownBy(() -> lake.execute("INSERT INTO discreet VALUES 2"))
                        .hasMessageContaining("discreet")
                        .satisfies(failure -> assertThat(Throwables.getStackTraceAsString(failure)).doesNotContain(servers.issuedSecrets())));
    }

    private TokenServer.Token lastTokenOf(String sql)
    {
        return tokenOf(servers.s3Tap().record(Interference.NONE, () -> lake.execute(sql)).getLast());
    }

    private TokenServer.Token tokenOf(Request request)
    {
        return tokens.issued().stream().filter(token -> request.header("Authorization").orElseThrow().contains(token.credentials().accessKeyId())).collect(onlyElement());
    }
}

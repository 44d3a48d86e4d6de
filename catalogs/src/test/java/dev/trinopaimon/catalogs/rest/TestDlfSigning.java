package dev.trinopaimon.catalogs.rest;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.trinopaimon.catalogs.rest.auth.DlfAlgorithm;
import dev.trinopaimon.catalogs.rest.auth.DlfAuthentication;
import dev.trinopaimon.catalogs.rest.auth.DlfKeys;
import dev.trinopaimon.catalogs.rest.auth.OutgoingRequest;
import dev.trinopaimon.catalogs.rest.auth.RestAuthentication;
import dev.trinopaimon.catalogs.testing.DlfGate;
import dev.trinopaimon.catalogs.testing.ReferenceServer;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.server.HttpTap.Interference;
import dev.trinopaimon.server.HttpTap.Reply;
import dev.trinopaimon.server.HttpTap.Request;
import org.apache.paimon.options.Options;
import org.apache.paimon.rest.auth.DLFAuthProviderFactory;
import org.apache.paimon.rest.auth.DLFToken;
import org.apache.paimon.rest.auth.RESTAuthParameter;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import javax.net.ssl.SSLContext;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.catalogs.testing.CatalogValues.assertFails;
import static dev.trinopaimon.catalogs.testing.ReferenceServer.DATABASE;
import static dev.trinopaimon.catalogs.testing.ReferenceServer.TOKEN;
import static io.trino.spi.StandardErrorCode.CONFIGURATION_INVALID;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Our DLF signatures against those of Paimon's signers, as they arrive at a local server.
 */
final class TestDlfSigning
{
    private static final Map<DlfAlgorithm, String> ALGORITHMS = ImmutableMap.of(DlfAlgorithm.DEFAULT, "default", DlfAlgorithm.OPENAPI, "openapi", DlfAlgorithm.OPENAPI_V4, "openapi-v4");
    private static final String REGION = "cn-hangzhou";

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
    void testRandomRequestsAreSignedAsPaimonSignsThem()
            throws Exception
    {
        Random random = new Random(17);
        for (DlfAlgorithm algorithm : DlfAlgorithm.values()) {
            AtomicReference<DlfKeys> keys = new AtomicReference<>();
            RestAuthentication signing = new DlfAuthentication(rest.tap().uri(), Optional.of(algorithm), Optional.of(REGION), keys::get);
            try (RestTransport transport = new RestTransport(rest.tap().uri(), signing, SSLContext.getDefault(), Duration.ofMinutes(2), RestRetries.WAITING)) {
                for (RestOperation operation : Iterables.limit(Iterables.cycle(RestOperation.values()), 6 * RestOperation.values().length)) {
                    keys.set(new DlfKeys("id" + random.nextInt(), "s" + text(random) + "s", Optional.of("t/+=" + random.nextLong()).filter(_ -> random.nextBoolean())));
                    RestRequest request = randomRequest(operation, random);
                    Optional<String> prefix = Optional.of("p" + text(random)).filter(_ -> operation != RestOperation.GET_CONFIG);
                    Instant start = Instant.now();
                    Request sent = getOnlyElement(rest.tap().record((_, _) -> Reply.of(200, ""), () -> transport.send(request, prefix, ImmutableMap.of())));

                    Map<String, String> expected = gate(algorithm, keys.get()).expectedHeaders(sent);
                    assertThat(Maps.toMap(expected.keySet(), name -> sent.header(name).orElse("missing"))).as("%s of %s", algorithm, sent).isEqualTo(expected);
                    assertThat(sent.header("Content-Type").isPresent()).isEqualTo(request.body().isPresent());
                    assertThat(DlfGate.timeOf(sent)).isBetween(start.minusSeconds(1), Instant.now());
                }
            }
        }
    }

    @Test
    void testAddressGivesTheRegionAndAlgorithmThatPaimonTakes()
    {
        // Signing makes no connection
        for (String uri : ImmutableList.of("https://cn-hangzhou-vpc.dlf.invalid", "https://pre-ap-southeast-1-vpc.dlf.invalid", "https://DlfNext.cn-beijing.invalid/")) {
            String paimons = new DLFAuthProviderFactory().create(new Options(ImmutableMap.of("uri", uri, "dlf.access-key-id", "id", "dlf.access-key-secret", "secret")))
                    .mergeAuthHeader(ImmutableMap.of(), new RESTAuthParameter("/v1/config", ImmutableMap.of(), "GET", ""))
                    .get("Authorization");
            String ours = new DlfAuthentication(URI.create(uri), Optional.empty(), Optional.empty(), () -> new DlfKeys("id", "secret", Optional.empty()))
                    .prove(new OutgoingRequest("GET", "host", "/v1/config", ImmutableMap.of(), Optional.empty(), "GetConfig"))
                    .headers().get("authorization");
            String dayOrSignature = "\\d{8}|(Signature=|:).*";
            assertThat(ours.replaceAll(dayOrSignature, "")).isEqualTo(paimons.replaceAll(dayOrSignature, ""));
        }
    }

    @Test
    void testEachTryHasItsOwnNonce()
            throws Exception
    {
        DlfKeys keys = new DlfKeys("id", "secret", Optional.empty());
        RestCatalog catalog = open(DlfAlgorithm.OPENAPI_V4, () -> keys);
        Interference gate = gate(DlfAlgorithm.OPENAPI_V4, keys);
        AtomicInteger tries = new AtomicInteger();
        List<Request> requests = rest.tap().record((request, server) -> tries.incrementAndGet() == 2 ? Reply.of(503, "") : gate.handle(request, server), () -> catalog.createDatabase("signed"));
        assertThat(requests).map(request -> request.header("x-acs-signature-nonce")).hasSize(3).doesNotHaveDuplicates();
    }

    @Test
    void testKeysInAFileAreRenewedAndStaySecret(@TempDir Path directory)
            throws Exception
    {
        Path file = directory.resolve("token.json");
        RestCatalog catalog = open(DlfAlgorithm.DEFAULT, DlfKeys.inFile(file));
        assertFails(catalog::listDatabases, CONFIGURATION_INVALID, "dlf.token-path", file.toString());
        Files.writeString(file, "{\"AccessKeySecret\": s3cr3t");
        assertThat(Throwables.getStackTraceAsString(assertFails(catalog::listDatabases, CONFIGURATION_INVALID, "dlf.token-path", "JSON"))).doesNotContain("s3cr3t");

        for (DLFToken keys : ImmutableList.of(new DLFToken("old", "old-s3cr3t", null, null), new DLFToken("new-s3cr3t-id", "new-s3cr3t", "s3cr3t+token", "2099-01-01T00:00:00Z"))) {
            Interference gate = new DlfGate("default", REGION, keys, TOKEN);
            if (keys.getSecurityToken() != null) {
                rest.tap().record(gate, () -> assertFails(catalog::listDatabases, PERMISSION_DENIED, "401"));
            }
            Files.writeString(file, org.apache.paimon.rest.RESTApi.toJson(keys));
            rest.tap().record(gate, () -> assertThat(catalog.listDatabases()).contains(DATABASE));
        }
        rest.tap().record(
                (request, _) -> Reply.of(403, Json.newObject().put("message", request.header("Authorization") + " " + request.header("x-dlf-security-token")).toString()),
                () -> assertThat(assertFails(catalog::listDatabases, PERMISSION_DENIED, "***")).hasMessageNotContainingAny("s3cr3t", "Signature"));
    }

    private static RestCatalog open(DlfAlgorithm algorithm, Supplier<DlfKeys> keys)
            throws Exception
    {
        return rest.open(new DlfAuthentication(rest.tap().uri(), Optional.of(algorithm), Optional.of(REGION), keys));
    }

    private static DlfGate gate(DlfAlgorithm algorithm, DlfKeys keys)
    {
        return new DlfGate(ALGORITHMS.get(algorithm), REGION, new DLFToken(keys.accessKeyId(), keys.accessKeySecret(), keys.securityToken().orElse(null), null), TOKEN);
    }

    private static RestRequest randomRequest(RestOperation operation, Random random)
    {
        RestRequest request = RestRequest.of("test", operation, operation.pathTemplate().stream().filter("*"::equals).map(_ -> "n" + text(random)).toArray(String[]::new));
        for (String key : ImmutableList.of("warehouse", "pageToken", "maxResults")) {
            request = operation.isRead() && random.nextBoolean() ? request.withParameter(key, text(random)) : request;
        }
        return operation.method().equals("POST") ? request.withBody(Json.newObject().put("name", text(random))) : request;
    }

    private static String text(Random random)
    {
        int[] characters = "aZ09 +-_.~*/$%&=?#:;é北😀".codePoints().toArray();
        return random.ints(random.nextInt(8), 0, characters.length).mapToObj(index -> Character.toString(characters[index])).collect(joining());
    }
}

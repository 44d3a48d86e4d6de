package dev.trinopaimon.catalogs.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.trinopaimon.format.Json;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_CATALOG_ERROR;
import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

/**
 * Speaks HTTP to a Paimon REST catalog. A request is repeated only if it changes nothing or cannot have been carried out.
 */
public final class RestClient
        implements AutoCloseable
{
    private static final int PAGE_SIZE = 1000;
    private static final int MAX_MESSAGE_LENGTH = 500;
    private static final Escaper ESCAPER = new PercentEscaper("-_", false);

    private final String base;
    private final Optional<String> warehouse;
    private final Map<String, String> headers;
    private final List<String> secrets;
    private final Duration timeout;
    private final HttpClient http;
    private final Supplier<Map<String, String>> serverConfig = Suppliers.memoize(this::fetchConfig);

    record Reply(int status, JsonNode body)
    {
        boolean isSuccess()
        {
            return status / 100 == 2;
        }

        boolean isMissing()
        {
            return status == HttpURLConnection.HTTP_NOT_FOUND;
        }
    }

    /**
     * Asks for the server's configuration on first use, so that a catalog starts while its server is down.
     *
     * @throws IllegalArgumentException for a bad address or header, without repeating it
     */
    public RestClient(String uri, Optional<String> warehouse, Optional<String> token, Map<String, String> extraHeaders, Duration timeout)
    {
        checkArgument(uri.matches("https?://([\\w.-]+|\\[[0-9a-fA-F:]+])(:\\d{1,5})?(/[\\w./~-]*)?"), "it must be an address such as https://host:8080, without a user or a query");
        this.base = CharMatcher.is('/').trimTrailingFrom(uri) + "/v1";
        this.warehouse = requireNonNull(warehouse, "warehouse is null");
        Map<String, String> all = new HashMap<>(extraHeaders);
        token.ifPresent(value -> all.put("Authorization", "Bearer " + value));
        // The HTTP client would quote a bad value
        checkArgument(all.values().stream().allMatch(CharMatcher.inRange(' ', '~')::matchesAllOf), "the token and the headers that go with it must be printable ASCII");
        this.headers = ImmutableMap.copyOf(all);
        this.secrets = Stream.concat(token.stream(), extraHeaders.values().stream()).filter(secret -> !secret.isEmpty()).collect(toImmutableList());
        this.timeout = requireNonNull(timeout, "timeout is null");
        this.http = HttpClient.newBuilder().connectTimeout(timeout).version(HttpClient.Version.HTTP_1_1).build();
    }

    Map<String, String> serverConfig()
    {
        return serverConfig.get();
    }

    /**
     * @param action what fails if this does, such as "list the schemas"
     * @param path its parts are taken as text
     */
    Reply get(String action, List<String> path)
    {
        return send(action, "GET", uri(path, ImmutableMap.of()), Optional.empty());
    }

    Reply post(String action, List<String> path, JsonNode body)
    {
        return send(action, "POST", uri(path, ImmutableMap.of()), Optional.of(body));
    }

    /**
     * Returns false if the request would give a name that is taken.
     */
    boolean postUnlessTaken(String action, List<String> path, JsonNode body)
    {
        Reply reply = post(action, path, body);
        if (reply.status() == HttpURLConnection.HTTP_CONFLICT) {
            return false;
        }
        check(action, reply);
        return true;
    }

    Reply delete(String action, List<String> path)
    {
        return send(action, "DELETE", uri(path, ImmutableMap.of()), Optional.empty());
    }

    /**
     * Follows the pages of a list, which is empty if its parent is gone.
     */
    List<String> list(String action, List<String> path, String field)
    {
        Set<String> names = new LinkedHashSet<>();
        Set<String> tokens = new HashSet<>();
        Map<String, String> query = new HashMap<>(ImmutableMap.of("maxResults", String.valueOf(PAGE_SIZE)));
        while (true) {
            Reply reply = send(action, "GET", uri(path, query), Optional.empty());
            if (reply.isMissing() && path.size() > 1) {
                return ImmutableList.of();
            }
            JsonNode page = check(action, reply).path(field);
            page.forEach(name -> names.add(name.asText()));
            String token = Json.optionalText(reply.body(), "nextPageToken").orElse("");
            if (token.isEmpty() || page.isEmpty()) {
                return ImmutableList.copyOf(names);
            }
            if (!tokens.add(token)) {
                throw failure(PAIMON_CATALOG_ERROR, action, "it keeps sending the same page");
            }
            query.put("pageToken", token);
        }
    }

    /**
     * Returns the body of a successful reply.
     */
    JsonNode check(String action, Reply reply)
    {
        if (reply.isSuccess()) {
            return reply.body();
        }
        String message = "status %s: %s".formatted(reply.status(), Json.optionalText(reply.body(), "message").orElse("no details"));
        throw switch (reply.status()) {
            case HttpURLConnection.HTTP_UNAUTHORIZED -> failure(PERMISSION_DENIED, action, "it did not accept the catalog's token (status 401)");
            case HttpURLConnection.HTTP_FORBIDDEN -> failure(PERMISSION_DENIED, action, message);
            case HttpURLConnection.HTTP_NOT_IMPLEMENTED -> failure(NOT_SUPPORTED, action, message);
            default -> failure(PAIMON_CATALOG_ERROR, action, message);
        };
    }

    /**
     * Reads the body of a successful reply, with a parser that throws {@link IllegalArgumentException}.
     */
    <T> T parse(String action, Reply reply, Function<JsonNode, T> parser)
    {
        try {
            return parser.apply(check(action, reply));
        }
        catch (IllegalArgumentException | ArithmeticException e) {
            throw failure(PAIMON_CATALOG_ERROR, action, "its reply is malformed: " + e.getMessage());
        }
    }

    @Override
    public void close()
    {
        http.shutdownNow();
    }

    private Map<String, String> fetchConfig()
    {
        String action = "read the configuration";
        URI uri = URI.create(base + "/config" + warehouse.map(name -> "?warehouse=" + ESCAPER.escape(name)).orElse(""));
        return parse(action, send(action, "GET", uri, Optional.empty()), body -> ImmutableMap.<String, String>builder()
                .putAll(Json.textMap(body, "defaults"))
                .putAll(Json.textMap(body, "overrides"))
                .buildKeepingLast());
    }

    private URI uri(List<String> path, Map<String, String> query)
    {
        Stream<String> prefix = Splitter.on('/').omitEmptyStrings().splitToStream(serverConfig().getOrDefault("prefix", ""));
        String parameters = query.entrySet().stream().map(entry -> entry.getKey() + "=" + ESCAPER.escape(entry.getValue())).collect(joining("&"));
        for (String part : path) {
            // Servers and proxies resolve these even when they are escaped
            if (part.isEmpty() || part.equals(".") || part.equals("..")) {
                throw new TrinoException(INVALID_ARGUMENTS, "'%s' cannot be a name in a REST catalog".formatted(part));
            }
        }
        return URI.create(Stream.concat(prefix, path.stream()).map(ESCAPER::escape).collect(joining("/", base + "/", "")) + (query.isEmpty() ? "" : "?" + parameters));
    }

    private Reply send(String action, String method, URI uri, Optional<JsonNode> body)
    {
        HttpRequest.Builder request = HttpRequest.newBuilder(uri)
                .method(method, body.map(json -> HttpRequest.BodyPublishers.ofString(json.toString())).orElse(HttpRequest.BodyPublishers.noBody()))
                .header("Content-Type", "application/json");
        headers.forEach(request::setHeader);
        boolean harmless = method.equals("GET");
        RetryPolicy<Reply> retries = RetryPolicy.<Reply>builder()
                .handleIf(failure -> failure instanceof ConnectException || (harmless && failure instanceof IOException))
                .handleResultIf(reply -> reply.status() == 429 || (harmless && reply.status() >= 502 && reply.status() <= 504))
                .withBackoff(Duration.ofMillis(100), Duration.ofSeconds(2))
                .withJitter(0.25)
                .withMaxRetries(3)
                .build();
        try {
            return Failsafe.with(retries).get(() -> exchange(request.build()));
        }
        catch (FailsafeException e) {
            if (e.getCause() instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            String doubt = harmless || e.getCause() instanceof ConnectException ? "" : "; it may have carried out the request";
            throw failure(PAIMON_CATALOG_ERROR, action, e.getCause() + doubt);
        }
    }

    /**
     * The client's own time-out ends with the headers, and would wait for ever for a body.
     */
    private Reply exchange(HttpRequest request)
            throws IOException, InterruptedException
    {
        CompletableFuture<HttpResponse<String>> pending = http.sendAsync(request, HttpResponse.BodyHandlers.ofString());
        HttpResponse<String> response;
        try {
            response = pending.get(timeout.toMillis(), MILLISECONDS);
        }
        catch (TimeoutException _) {
            throw new HttpTimeoutException("no reply within paimon.metastore.timeout (%s ms)".formatted(timeout.toMillis()));
        }
        catch (ExecutionException e) {
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        }
        finally {
            pending.cancel(true);
        }
        try {
            return new Reply(response.statusCode(), Json.parse(response.body()));
        }
        catch (IllegalArgumentException e) {
            if (response.statusCode() / 100 == 2) {
                throw new IOException("its reply is not JSON", e);
            }
            return new Reply(response.statusCode(), Json.newObject());
        }
    }

    private TrinoException failure(ErrorCodeSupplier code, String action, String reason)
    {
        // Servers repeat request headers in their errors
        String text = reason;
        for (String secret : secrets) {
            text = text.replace(secret, "***");
        }
        return new TrinoException(code, "Cannot %s in the REST catalog %s: %s".formatted(action, base, Ascii.truncate(text, MAX_MESSAGE_LENGTH, "...")));
    }
}

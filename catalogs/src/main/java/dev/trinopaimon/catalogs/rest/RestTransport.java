package dev.trinopaimon.catalogs.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.net.HostAndPort;
import dev.trinopaimon.catalogs.rest.auth.OutgoingRequest;
import dev.trinopaimon.catalogs.rest.auth.RestAuthentication;
import io.airlift.http.client.HeaderName;
import io.airlift.http.client.HttpClient;
import io.airlift.http.client.HttpClientConfig;
import io.airlift.http.client.Request;
import io.airlift.http.client.jetty.JettyHttpClient;
import io.airlift.units.DataSize;
import io.trino.spi.TrinoException;
import org.eclipse.jetty.util.ssl.SslContextFactory;

import javax.net.ssl.SSLContext;

import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_CATALOG_ERROR;
import static io.airlift.http.client.StaticBodyGenerator.createStaticBodyGenerator;
import static io.airlift.units.DataSize.Unit.KILOBYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * Sends requests to a REST catalog over pooled connections. Each try gets its own credentials, because a signature is good only once.
 */
public final class RestTransport
        implements AutoCloseable
{
    private static final Pattern ADDRESS = Pattern.compile("https?://([\\w.-]+|\\[[0-9a-fA-F:]+])(:\\d{1,5})?(/[\\w./~-]*)?");

    private final URI address;
    private final RestAuthentication authentication;
    private final Duration timeout;
    private final RestRetries retries;
    private final HttpClient http;

    /**
     * @param address as {@link #parseAddress} returns it
     * @param tls decides which servers are trusted
     */
    public RestTransport(URI address, RestAuthentication authentication, SSLContext tls, Duration timeout, RestRetries retries)
    {
        this.address = requireNonNull(address, "address is null");
        this.authentication = requireNonNull(authentication, "authentication is null");
        this.timeout = requireNonNull(timeout, "timeout is null");
        this.retries = requireNonNull(retries, "retries is null");
        SslContextFactory.Client tlsFactory = new SslContextFactory.Client();
        tlsFactory.setSslContext(tls);
        this.http = new JettyHttpClient("paimon-rest", clientConfig(address, timeout), ImmutableList.of(), Optional.empty(), Optional.of(tlsFactory));
    }

    /**
     * @throws IllegalArgumentException for a bad address, without repeating it
     */
    public static URI parseAddress(String uri)
    {
        checkArgument(ADDRESS.matcher(uri).matches() && URI.create(uri).getHost() != null, "it must be an address such as https://host:8080, without a user or a query");
        return URI.create(CharMatcher.is('/').trimTrailingFrom(uri));
    }

    /**
     * Fails only if no reply came.
     *
     * @param headers with names in lower case
     */
    RestReply send(RestRequest request, Optional<String> prefix, Map<String, String> headers)
    {
        AtomicBoolean inDoubt = new AtomicBoolean();
        RestAttempt last = retries.run(request.operation(), () -> {
            RestAttempt attempt = sendOnce(request, request.path(prefix), headers);
            if (attempt.leavesDoubt() && !request.operation().isRead()) {
                inDoubt.set(true);
            }
            return attempt;
        });
        String failureText = "Cannot %s in the REST catalog %s".formatted(request.action(), address);
        return switch (last) {
            case RestAttempt.Answered reply -> new RestReply(failureText, statusOf(reply), reply.body(), reply.details(), inDoubt.get());
            case RestAttempt.Unanswered failure -> throw new TrinoException(PAIMON_CATALOG_ERROR, failureText + ": " + failure.reason() + (inDoubt.get() ? RestReply.DOUBT : ""));
        };
    }

    @Override
    public void close()
    {
        http.close();
    }

    private RestAttempt sendOnce(RestRequest request, String path, Map<String, String> configuredHeaders)
    {
        RestOperation operation = request.operation();
        Optional<String> body = request.body().map(JsonNode::toString);
        RestAuthentication.Proof proof = authentication.prove(new OutgoingRequest(operation.method(), address.getAuthority(), path, request.query(), body, operation.dlfAction()));

        Map<String, String> headers = new HashMap<>();
        headers.put("user-agent", "trino-paimon");
        body.ifPresent(_ -> headers.put("content-type", "application/json"));
        headers.putAll(configuredHeaders);
        headers.putAll(proof.headers());

        // A redirect would carry the credentials to another server
        Request.Builder builder = Request.builder().setMethod(operation.method()).setUri(URI.create(address + path + request.queryString())).setFollowRedirects(false);
        headers.forEach((name, value) -> builder.setHeader(HeaderName.of(name), value));
        body.ifPresent(json -> builder.setBodyGenerator(createStaticBodyGenerator(json, UTF_8)));
        List<String> secrets = ImmutableList.<String>builder().addAll(proof.secrets()).addAll(configuredHeaders.values()).build();
        return http.execute(builder.build(), new RestReplyReader(secrets, timeout));
    }

    private static int statusOf(RestAttempt.Answered reply)
    {
        int code = reply.body().path("code").asInt();
        return reply.status() >= 400 && code >= 400 && code < 600 ? code : reply.status();
    }

    private static HttpClientConfig clientConfig(URI address, Duration timeout)
    {
        io.airlift.units.Duration limit = new io.airlift.units.Duration((double) timeout.toMillis(), MILLISECONDS);
        HttpClientConfig config = new HttpClientConfig()
                .setConnectTimeout(limit)
                .setRequestTimeout(limit)
                .setIdleTimeout(limit)
                .setMaxConnectionsPerServer(100)
                .setMaxRequestHeaderSize(DataSize.of(64, KILOBYTE))
                .setSelectorCount(1)
                .setMinThreads(2);
        // Jetty does not look at the JVM's proxy settings
        Proxy proxy = ProxySelector.getDefault().select(address).getFirst();
        if (proxy.type() == Proxy.Type.HTTP && proxy.address() instanceof InetSocketAddress server) {
            config.setHttpProxy(HostAndPort.fromParts(server.getHostString(), server.getPort()));
        }
        return config;
    }
}

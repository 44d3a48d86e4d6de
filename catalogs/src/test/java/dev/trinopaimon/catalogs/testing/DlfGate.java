package dev.trinopaimon.catalogs.testing;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.sun.net.httpserver.Headers;
import dev.trinopaimon.server.HttpTap;
import dev.trinopaimon.server.HttpTap.Reply;
import dev.trinopaimon.server.HttpTap.Request;
import org.apache.paimon.rest.auth.DLFDefaultSigner;
import org.apache.paimon.rest.auth.DLFOpenApiSigner;
import org.apache.paimon.rest.auth.DLFOpenApiV4Signer;
import org.apache.paimon.rest.auth.DLFRequestSigner;
import org.apache.paimon.rest.auth.DLFToken;
import org.apache.paimon.rest.auth.RESTAuthParameter;

import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;

/**
 * Stands in for DLF's gateway. It lets a request pass only if Paimon's own signer gives the same headers for it, at its time and with its nonce.
 *
 * @param bearerToken of the server behind the gate
 */
public record DlfGate(String algorithm, String region, DLFToken keys, String bearerToken)
        implements HttpTap.Interference
{
    private static final String NONCE = "x-acs-signature-nonce";

    @Override
    public Reply handle(Request request, HttpTap.Server server)
            throws IOException
    {
        if (!expectedHeaders(request).entrySet().stream().allMatch(header -> request.header(header.getKey()).equals(Optional.of(header.getValue())))) {
            return Reply.of(401, "");
        }
        Headers headers = new Headers(request.headers());
        headers.set("Authorization", "Bearer " + bearerToken);
        return server.send(new Request(request.method(), request.uri(), headers, request.body()));
    }

    public Map<String, String> expectedHeaders(Request request)
    {
        DLFRequestSigner signer = switch (algorithm) {
            case "default" -> new DLFDefaultSigner(region);
            case "openapi" -> new DLFOpenApiSigner();
            default -> new DLFOpenApiV4Signer(region);
        };
        URI uri = URI.create(request.uri());
        Map<String, String> query = uri.getRawQuery() == null
                ? ImmutableMap.of()
                : Maps.transformValues(Splitter.on('&').withKeyValueSeparator('=').split(uri.getRawQuery()), value -> URLDecoder.decode(value, UTF_8));
        String body = new String(request.body(), UTF_8);
        String host = request.header("Host").orElseThrow();

        Map<String, String> headers = new HashMap<>(signer.signHeaders(body, timeOf(request), keys.getSecurityToken(), host));
        headers.computeIfPresent(NONCE, (_, _) -> request.header(NONCE).orElse("missing"));
        try {
            headers.put("Authorization", signer.authorization(new RESTAuthParameter(uri.getRawPath(), query, request.method(), body), keys, host, headers));
        }
        catch (Exception e) {
            throw new IllegalStateException(e);
        }
        return headers;
    }

    public static Instant timeOf(Request request)
    {
        return request.header("x-dlf-date").map(time -> ZonedDateTime.parse(time, DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmssX")).toInstant())
                .or(() -> request.header("x-acs-date").map(Instant::parse))
                .or(() -> request.header("Date").map(time -> ZonedDateTime.parse(time, RFC_1123_DATE_TIME).toInstant()))
                .orElse(Instant.EPOCH);
    }
}

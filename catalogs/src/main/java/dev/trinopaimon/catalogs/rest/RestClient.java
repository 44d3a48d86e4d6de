package dev.trinopaimon.catalogs.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.Json;
import io.trino.spi.TrinoException;

import java.net.HttpURLConnection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_CATALOG_ERROR;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/**
 * A session with a Paimon REST catalog: the options settled with the server, and the forms of call that its resources share.
 */
public final class RestClient
        implements AutoCloseable
{
    private static final int PAGE_SIZE = 1000;

    private final RestTransport transport;
    private final Optional<String> warehouse;
    private final RestOptions clientOptions;
    // Not behind a lock, so that no statement waits for the retries of another
    private volatile Optional<RestOptions> settledOptions = Optional.empty();

    /**
     * Asks for the server's configuration on first use, so that a catalog starts while its server is down.
     */
    public RestClient(RestTransport transport, Optional<String> warehouse, RestOptions clientOptions)
    {
        this.transport = requireNonNull(transport, "transport is null");
        this.warehouse = requireNonNull(warehouse, "warehouse is null");
        this.clientOptions = requireNonNull(clientOptions, "clientOptions is null");
    }

    RestOptions options()
    {
        if (settledOptions.isEmpty()) {
            RestRequest plain = RestRequest.of("read the configuration", RestOperation.GET_CONFIG);
            RestRequest request = warehouse.filter(name -> !name.isEmpty()).map(name -> plain.withParameter("warehouse", name)).orElse(plain);
            settledOptions = Optional.of(transport.send(request, Optional.empty(), clientOptions.headers()).parse(clientOptions::mergedWith));
        }
        return settledOptions.orElseThrow();
    }

    RestReply send(RestRequest request)
    {
        RestOptions options = options();
        return transport.send(request, options.prefix(), options.headers());
    }

    /**
     * Whether the server shows the resource to this client. It may still exist, and be listed, if it does not.
     */
    boolean shows(RestRequest request)
    {
        RestReply reply = send(request);
        if (reply.isMissing() || reply.isForbidden() || reply.isNotImplemented() || reply.status() == HttpURLConnection.HTTP_BAD_REQUEST) {
            return false;
        }
        reply.check();
        return true;
    }

    /**
     * Returns false if the request would give a name that is taken. Fails if an earlier try may be what took it.
     */
    boolean sendUnlessTaken(RestRequest request)
    {
        RestReply reply = send(request);
        if (reply.isTaken() && !reply.inDoubt()) {
            return false;
        }
        reply.check();
        return true;
    }

    void drop(RestRequest request)
    {
        RestReply reply = send(request);
        // An earlier try has dropped it
        if (!(reply.isMissing() && reply.inDoubt())) {
            reply.check();
        }
    }

    /**
     * Follows the pages of a list, which is empty if its database is gone.
     */
    List<String> list(RestRequest request)
    {
        String field = request.operation().pathTemplate().getLast();
        Set<String> names = new LinkedHashSet<>();
        Set<String> tokens = new HashSet<>();
        RestRequest next = request.withParameter("maxResults", String.valueOf(PAGE_SIZE));
        while (true) {
            RestReply reply = send(next);
            if (reply.isMissing() && !request.names().isEmpty()) {
                return ImmutableList.of();
            }
            List<String> page = reply.parse(body -> namesIn(body, field));
            names.addAll(page);
            String token = reply.body().path("nextPageToken").asText("");
            // Paimon's client also stops at an empty page, so servers may go on giving tokens
            if (token.isEmpty() || page.isEmpty()) {
                return ImmutableList.copyOf(names);
            }
            if (!tokens.add(token)) {
                throw new TrinoException(PAIMON_CATALOG_ERROR, reply.failureText() + ": it keeps sending the same page");
            }
            next = next.withParameter("pageToken", token);
        }
    }

    /**
     * Lists at least the entries that have the name in any letter case. The protocol's patterns match prefixes and may
     * heed case, so this asks for the names that begin with the first letter in either case.
     *
     * @param patternParameter such as {@code tableNamePattern}
     */
    List<String> listCandidates(RestRequest request, String patternParameter, String name)
    {
        if (!name.matches("(?s)[a-zA-Z0-9].*")) {
            return list(request);
        }
        String first = name.substring(0, 1);
        return Stream.of(first.toLowerCase(ENGLISH), first.toUpperCase(ENGLISH))
                .distinct()
                .flatMap(start -> list(request.withParameter(patternParameter, start + "%")).stream())
                .distinct()
                .collect(toImmutableList());
    }

    @Override
    public void close()
    {
        transport.close();
    }

    private static List<String> namesIn(JsonNode page, String field)
    {
        return page.hasNonNull(field) ? Json.requiredArray(page, field).valueStream().map(JsonNode::asText).collect(toImmutableList()) : ImmutableList.of();
    }
}

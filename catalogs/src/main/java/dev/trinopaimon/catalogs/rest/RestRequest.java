package dev.trinopaimon.catalogs.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.TableName;
import io.trino.spi.TrinoException;

import java.net.URLEncoder;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

/**
 * One call of a REST catalog.
 *
 * @param action what fails if this does, such as "list the schemas"
 * @param names fill the stars in the operation's path, and stay text whatever they hold
 */
record RestRequest(String action, RestOperation operation, List<String> names, Map<String, String> query, Optional<JsonNode> body)
{
    RestRequest
    {
        checkArgument(names.size() == Collections.frequency(operation.pathTemplate(), "*"), "%s does not take %s names", operation, names.size());
        names = ImmutableList.copyOf(names);
        query = ImmutableMap.copyOf(query);
    }

    static RestRequest of(String action, RestOperation operation, String... names)
    {
        return new RestRequest(action, operation, ImmutableList.copyOf(names), ImmutableMap.of(), Optional.empty());
    }

    static RestRequest of(String action, RestOperation operation, TableName name)
    {
        return of(action, operation, name.database(), name.table());
    }

    RestRequest withBody(JsonNode json)
    {
        return new RestRequest(action, operation, names, query, Optional.of(json));
    }

    RestRequest withParameter(String key, String value)
    {
        return new RestRequest(action, operation, names, ImmutableMap.<String, String>builder().putAll(query).put(key, value).buildKeepingLast(), body);
    }

    /**
     * The encoded path below the catalog's address. The prefix is one segment, spelled exactly as Paimon's client spells it.
     */
    String path(Optional<String> prefix)
    {
        StringBuilder path = new StringBuilder("/v1");
        prefix.ifPresent(segment -> path.append('/').append(URLEncoder.encode(segment, UTF_8)));
        Iterator<String> remaining = names.iterator();
        for (String segment : operation.pathTemplate()) {
            path.append('/').append(segment.equals("*") ? encodeName(remaining.next()) : segment);
        }
        return path.toString();
    }

    /**
     * The encoded query with its question mark, or an empty string.
     */
    String queryString()
    {
        return query.isEmpty() ? "" : query.entrySet().stream().map(entry -> entry.getKey() + "=" + URLEncoder.encode(entry.getValue(), UTF_8)).collect(joining("&", "?", ""));
    }

    private static String encodeName(String name)
    {
        // Servers and proxies resolve these even when they are escaped
        if (name.isEmpty() || name.equals(".") || name.equals("..")) {
            throw new TrinoException(INVALID_ARGUMENTS, "'%s' cannot be a name in a REST catalog".formatted(name));
        }
        // Only some servers take a plus sign in a path for a blank
        return URLEncoder.encode(name, UTF_8).replace("+", "%20");
    }
}

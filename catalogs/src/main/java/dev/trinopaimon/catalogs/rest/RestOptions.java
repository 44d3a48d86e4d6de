package dev.trinopaimon.catalogs.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.util.Locale.ENGLISH;

/**
 * The options that a client and its REST catalog settle between them: {@code prefix}, {@code data-token.enabled}, {@code header.*}
 * and {@code table-default.*}.
 */
public final class RestOptions
{
    public static final String PREFIX = "prefix";
    public static final String DATA_TOKENS = "data-token.enabled";
    public static final String HEADER = "header.";
    public static final String TABLE_DEFAULT = "table-default.";

    private static final Pattern HEADER_NAME = Pattern.compile("(?!(content-length|transfer-encoding)$)[\\w!#$%&'*+.^`|~-]+");

    private final Map<String, String> values;

    /**
     * @throws IllegalArgumentException for a header that cannot be sent, without repeating its value
     */
    public RestOptions(Map<String, String> values)
    {
        this.values = values.entrySet().stream().collect(toImmutableMap(option -> normalize(option.getKey()), Map.Entry::getValue, (_, later) -> later));
        headers().forEach((name, value) -> {
            checkArgument(HEADER_NAME.matcher(name).matches(), "'%s' is not a header that a client can set", name);
            checkArgument(CharMatcher.inRange(' ', '~').matchesAllOf(value), "the value of header '%s' must be printable ASCII", name);
        });
    }

    /**
     * The server's overrides count before these options, and these before the server's defaults. An override of null removes an option.
     */
    RestOptions mergedWith(JsonNode serverConfig)
    {
        Map<String, String> merged = new HashMap<>();
        apply(serverConfig.path("defaults"), merged);
        merged.putAll(values);
        apply(serverConfig.path("overrides"), merged);
        return new RestOptions(merged);
    }

    Optional<String> prefix()
    {
        return Optional.ofNullable(values.get(PREFIX)).filter(prefix -> !prefix.isEmpty());
    }

    /**
     * The names are in lower case.
     */
    Map<String, String> headers()
    {
        return below(HEADER);
    }

    Map<String, String> tableDefaults()
    {
        return below(TABLE_DEFAULT);
    }

    boolean usesDataTokens()
    {
        return Boolean.parseBoolean(values.getOrDefault(DATA_TOKENS, "").strip());
    }

    private Map<String, String> below(String prefix)
    {
        return values.entrySet().stream()
                .filter(option -> option.getKey().startsWith(prefix))
                .collect(toImmutableMap(option -> option.getKey().substring(prefix.length()), Map.Entry::getValue));
    }

    private static void apply(JsonNode options, Map<String, String> target)
    {
        options.forEachEntry((key, value) -> target.compute(normalize(key), (_, _) -> value.isNull() ? null : value.asText()));
    }

    /**
     * The name of a header is the same in any letter case.
     */
    private static String normalize(String key)
    {
        return key.startsWith(HEADER) ? key.toLowerCase(ENGLISH) : key;
    }
}

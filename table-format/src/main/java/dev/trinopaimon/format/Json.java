package dev.trinopaimon.format;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * Strict access to the JSON of schemas, snapshots and tags. Malformed input throws {@link IllegalArgumentException}.
 */
public final class Json
{
    private static final ObjectMapper MAPPER = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private Json() {}

    public static JsonNode parse(String text)
    {
        try {
            return MAPPER.readTree(text);
        }
        catch (JsonProcessingException e) {
            throw new IllegalArgumentException("invalid JSON: " + e.getOriginalMessage(), e);
        }
    }

    public static ObjectNode newObject()
    {
        return MAPPER.createObjectNode();
    }

    public static Optional<JsonNode> optional(JsonNode object, String key)
    {
        if (!object.has(key)) {
            // These files have no checksum, and a damaged key would pass for an absent one
            object.fieldNames().forEachRemaining(other -> checkArgument(!differInOneCharacter(key, other), "it has '%s' in place of '%s'", other, key));
        }
        return Optional.ofNullable(object.get(key)).filter(node -> !node.isNull());
    }

    public static JsonNode required(JsonNode object, String key)
    {
        return optional(object, key).orElseThrow(() -> new IllegalArgumentException("'%s' is missing".formatted(key)));
    }

    public static JsonNode requiredArray(JsonNode object, String key)
    {
        JsonNode node = required(object, key);
        checkArgument(node.isArray(), "'%s' is not an array", key);
        return node;
    }

    public static long requiredLong(JsonNode object, String key)
    {
        JsonNode node = required(object, key);
        checkArgument(node.isIntegralNumber() && node.canConvertToLong(), "'%s' is not an integer", key);
        return node.longValue();
    }

    public static OptionalLong optionalLong(JsonNode object, String key)
    {
        return optional(object, key).isPresent() ? OptionalLong.of(requiredLong(object, key)) : OptionalLong.empty();
    }

    public static Optional<String> optionalText(JsonNode object, String key)
    {
        return optional(object, key).map(JsonNode::asText);
    }

    public static Map<String, String> textMap(JsonNode object, String key)
    {
        ImmutableMap.Builder<String, String> entries = ImmutableMap.builder();
        optional(object, key).ifPresent(node -> node.properties().forEach(entry -> entries.put(entry.getKey(), entry.getValue().asText())));
        return entries.buildOrThrow();
    }

    private static boolean differInOneCharacter(String left, String right)
    {
        return left.length() == right.length() && IntStream.range(0, left.length()).filter(index -> left.charAt(index) != right.charAt(index)).count() == 1;
    }
}

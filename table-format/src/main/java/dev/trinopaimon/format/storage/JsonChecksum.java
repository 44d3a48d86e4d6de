package dev.trinopaimon.format.storage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.trinopaimon.format.Json;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * A checksum for schemas, snapshots and tags, under a key that Paimon passes over. It covers the content, and not how that is laid
 * out.
 */
public final class JsonChecksum
{
    private static final String KEY = "trinoChecksum";

    private JsonChecksum() {}

    public static byte[] seal(String json)
    {
        ObjectNode node = (ObjectNode) Json.parse(json);
        return node.put(KEY, checksumOf(node)).toPrettyString().getBytes(UTF_8);
    }

    /**
     * Passes a document without one.
     */
    public static void verify(String json)
    {
        if (json.contains(KEY) && Json.parse(json) instanceof ObjectNode node && node.has(KEY)) {
            String stored = node.remove(KEY).asText();
            checkArgument(stored.equals(checksumOf(node)), "its checksum does not match. If you have edited it by hand, remove its key '%s'", KEY);
        }
    }

    private static String checksumOf(JsonNode node)
    {
        return Hashing.crc32().hashString(node.toString(), UTF_8).toString();
    }
}

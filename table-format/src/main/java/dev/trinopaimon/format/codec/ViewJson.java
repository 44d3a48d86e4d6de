package dev.trinopaimon.format.codec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.model.View;
import dev.trinopaimon.format.type.DataTypeJson;

/**
 * The JSON in which Paimon's JDBC and REST catalogs hold a view. Malformed input throws {@link IllegalArgumentException}.
 */
public final class ViewJson
{
    private ViewJson() {}

    public static View read(JsonNode node)
    {
        return new View(DataTypeJson.readFields(node), Json.required(node, "query").asText(), Json.textMap(node, "dialects"), Json.optionalText(node, "comment"), Json.textMap(node, "options"));
    }

    public static ObjectNode write(View view)
    {
        ObjectNode node = Json.newObject();
        DataTypeJson.writeFields(node, view.fields());
        node.put("query", view.query());
        view.dialects().forEach(node.putObject("dialects")::put);
        view.comment().ifPresent(comment -> node.put("comment", comment));
        view.options().forEach(node.putObject("options")::put);
        return node;
    }
}

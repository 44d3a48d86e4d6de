package dev.trinopaimon.format.codec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Ints;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.type.ColumnLimits;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataTypeJson;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;

public final class SchemaJson
{
    // Our own field, which Paimon passes over
    private static final String REPLACEMENT = "trinoReplacement";

    private SchemaJson() {}

    public static TableSchema read(String json)
    {
        JsonNode node = Json.parse(json);
        int version = Ints.checkedCast(Json.optionalLong(node, "version").orElse(1));
        Map<String, String> options = new LinkedHashMap<>(Json.textMap(node, "options"));
        if (version <= 1) {
            options.putIfAbsent(CoreOptions.BUCKET.key(), "1");
        }
        if (version <= 2) {
            options.putIfAbsent(FileOptions.FILE_FORMAT.key(), "orc");
        }
        List<DataField> fields = DataTypeJson.readFields(node);
        List<String> exceeded = ColumnLimits.exceededBy(fields);
        checkArgument(exceeded.isEmpty(), "%s", String.join("; ", exceeded));
        checkArgument(fields.stream().map(DataField::id).distinct().count() == fields.size(), "two columns have the same id");
        checkArgument(fields.stream().map(DataField::name).distinct().count() == fields.size(), "two columns have the same name");
        return new TableSchema(
                version,
                Json.requiredLong(node, "id"),
                fields,
                Ints.checkedCast(Json.requiredLong(node, "highestFieldId")),
                readNames(node, "partitionKeys"),
                readNames(node, "primaryKeys"),
                options,
                Json.optionalText(node, "comment"),
                Json.optionalLong(node, "timeMillis").orElse(0),
                node.path(REPLACEMENT).asBoolean());
    }

    public static String write(TableSchema schema)
    {
        ObjectNode node = Json.newObject().put("version", schema.version()).put("id", schema.id());
        DataTypeJson.writeFields(node, schema.fields());
        node.put("highestFieldId", schema.highestFieldId());
        schema.partitionKeys().forEach(node.putArray("partitionKeys")::add);
        schema.primaryKeys().forEach(node.putArray("primaryKeys")::add);
        schema.options().forEach(node.putObject("options")::put);
        schema.comment().ifPresent(comment -> node.put("comment", comment));
        if (schema.replacement()) {
            node.put(REPLACEMENT, true);
        }
        return node.put("timeMillis", schema.timeMillis()).toPrettyString();
    }

    private static List<String> readNames(JsonNode node, String key)
    {
        return Json.requiredArray(node, key).valueStream().map(JsonNode::asText).collect(toImmutableList());
    }
}

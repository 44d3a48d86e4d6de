package dev.trinopaimon.format.type;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.primitives.Ints;
import dev.trinopaimon.format.Json;

import java.util.List;
import java.util.OptionalInt;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Types and fields as schema files hold them: scalars are strings, nested types are objects.
 */
public final class DataTypeJson
{
    private DataTypeJson() {}

    public static List<DataField> readFields(JsonNode parent)
    {
        return Json.requiredArray(parent, "fields").valueStream()
                .map(field -> new DataField(
                        Ints.checkedCast(Json.requiredLong(field, "id")),
                        Json.required(field, "name").asText(),
                        readType(Json.required(field, "type")),
                        Json.optionalText(field, "description"),
                        Json.optionalText(field, "defaultValue")))
                .collect(toImmutableList());
    }

    public static void writeFields(ObjectNode parent, List<DataField> fields)
    {
        ArrayNode array = parent.putArray("fields");
        for (DataField field : fields) {
            ObjectNode node = array.addObject().put("id", field.id()).put("name", field.name());
            node.set("type", writeType(field.type()));
            field.description().ifPresent(description -> node.put("description", description));
            field.defaultValue().ifPresent(value -> node.put("defaultValue", value));
        }
    }

    static DataType readType(JsonNode node)
    {
        String text = node.isTextual() ? node.asText() : Json.required(node, "type").asText();
        String name = TypeText.withoutNullability(text);
        boolean nullable = TypeText.isNullable(text);
        if (node.isTextual()) {
            return switch (name) {
                case VariantDataType.NAME -> new VariantDataType(nullable);
                case BlobDataType.NAME -> new BlobDataType(nullable);
                default -> TypeText.parse(text).orElseGet(() -> new OpaqueType(name, node.toString(), nullable));
            };
        }
        if (name.startsWith("VECTOR")) {
            return new ArrayDataType(readType(Json.required(node, "element")), nullable, OptionalInt.of(Ints.checkedCast(Json.requiredLong(node, "length"))));
        }
        if (name.startsWith("ARRAY")) {
            return new ArrayDataType(readType(Json.required(node, "element")), nullable);
        }
        if (name.startsWith("MULTISET")) {
            return new MultisetDataType(readType(Json.required(node, "element")), nullable);
        }
        if (name.startsWith("MAP")) {
            return new MapDataType(readType(Json.required(node, "key")), readType(Json.required(node, "value")), nullable);
        }
        if (name.startsWith("ROW")) {
            return new RowDataType(readFields(node), nullable);
        }
        return new OpaqueType(name, node.toString(), nullable);
    }

    static JsonNode writeType(DataType type)
    {
        return switch (type) {
            case ScalarType _, VariantDataType _, BlobDataType _ -> TextNode.valueOf(type.toString());
            case OpaqueType opaque -> Json.parse(opaque.json());
            case ArrayDataType array -> {
                ObjectNode node = nested(array.length().isPresent() ? "VECTOR" : "ARRAY", type).set("element", writeType(array.element()));
                array.length().ifPresent(length -> node.put("length", length));
                yield node;
            }
            case MultisetDataType multiset -> nested("MULTISET", type).set("element", writeType(multiset.element()));
            case MapDataType map -> nested("MAP", type).<ObjectNode>set("key", writeType(map.key())).set("value", writeType(map.value()));
            case RowDataType row -> {
                ObjectNode node = nested("ROW", type);
                writeFields(node, row.fields());
                yield node;
            }
        };
    }

    private static ObjectNode nested(String name, DataType type)
    {
        return Json.newObject().put("type", TypeText.withNullability(name, type.nullable()));
    }
}

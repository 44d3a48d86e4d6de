package dev.trinopaimon.maintenance.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.trinopaimon.files.io.PartIds;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.EpochTime;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.MultisetDataType;
import dev.trinopaimon.format.type.OpaqueType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.format.type.VariantDataType;
import io.airlift.slice.Slice;
import io.trino.spi.type.Int128;
import org.apache.avro.util.Utf8;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

import static java.lang.Math.toIntExact;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Locale.ENGLISH;

/**
 * A table's columns and values in Iceberg's terms. Field ids are those of the data files.
 *
 * @see <a
 *         href="https://iceberg.apache.org/spec/">Iceberg's specification</a>
 */
final class IcebergTypes
{
    static final int FIRST_PARTITION_FIELD_ID = 1000;

    private IcebergTypes() {}

    static ObjectNode schema(TableSchema schema)
    {
        return struct(schema.fields()).put("schema-id", toIntExact(schema.id()));
    }

    static ArrayNode partitionFields(TableSchema schema)
    {
        ArrayNode fields = Json.newObject().arrayNode();
        for (DataField field : schema.partitionFields()) {
            int id = FIRST_PARTITION_FIELD_ID + fields.size();
            fields.addObject().put("name", field.name()).put("transform", "identity").put("source-id", field.id()).put("field-id", id);
        }
        return fields;
    }

    /**
     * A native value as manifests hold it. Empty for the types of which no bounds or partitions are written.
     */
    static Optional<Object> toValue(ScalarType type, Object value)
    {
        return switch (type.kind()) {
            case BOOLEAN, BIGINT -> Optional.of(value);
            case TINYINT, SMALLINT, INT, DATE -> Optional.of(toIntExact((long) value));
            case CHAR, VARCHAR -> Optional.of(new Utf8(((Slice) value).getBytes()));
            case TIMESTAMP, TIMESTAMP_LTZ -> Optional.of(EpochTime.fromNative(StorageTypes.of(type), value).micros());
            case DECIMAL -> Optional.of(value instanceof Int128 wide ? wide.toBigInteger() : BigInteger.valueOf((long) value));
            case FLOAT, DOUBLE, BINARY, VARBINARY, TIME -> Optional.empty();
        };
    }

    /**
     * Iceberg's binary form of a value from {@link #toValue}.
     */
    static ByteBuffer toBytes(Object value)
    {
        return ByteBuffer.wrap(switch (value) {
            case Boolean flag -> new byte[] {(byte) (flag ? 1 : 0)};
            case Integer number -> Ints.toByteArray(Integer.reverseBytes(number));
            case Long number -> Longs.toByteArray(Long.reverseBytes(number));
            case BigInteger unscaled -> unscaled.toByteArray();
            default -> value.toString().getBytes(UTF_8);
        });
    }

    private static ObjectNode struct(List<DataField> fields)
    {
        ObjectNode struct = Json.newObject().put("type", "struct");
        ArrayNode array = struct.putArray("fields");
        for (DataField field : fields) {
            ObjectNode node = array.addObject().put("id", field.id()).put("name", field.name()).put("required", !field.type().nullable());
            node.set("type", type(field.type(), PartIds.of(field)));
            field.description().ifPresent(text -> node.put("doc", text));
        }
        return struct;
    }

    private static JsonNode type(DataType type, PartIds parts)
    {
        return switch (type) {
            case ScalarType scalar -> TextNode.valueOf(name(scalar));
            case RowDataType row -> struct(row.fields());
            case ArrayDataType array -> Json.newObject().put("type", "list").put("element-id", parts.valueId()).put("element-required", !array.element().nullable())
                    .set("element", type(array.element(), parts.nested()));
            case MapDataType map -> Json.newObject().put("type", "map").put("key-id", parts.keyId()).put("value-id", parts.valueId()).put("value-required", !map.value().nullable())
                    .<ObjectNode>set("key", type(map.key(), parts.nested()))
                    .set("value", type(map.value(), parts.nested()));
            case MultisetDataType multiset -> type(multiset.asMap(), parts);
            // Only an older schema can have such a column
            case VariantDataType _, BlobDataType _, OpaqueType _ -> TextNode.valueOf("binary");
        };
    }

    private static String name(ScalarType type)
    {
        return switch (type.kind()) {
            case BOOLEAN, FLOAT, DOUBLE, DATE, TIME, TIMESTAMP -> type.kind().name().toLowerCase(ENGLISH);
            case TINYINT, SMALLINT, INT -> "int";
            case BIGINT -> "long";
            case DECIMAL -> "decimal(%s, %s)".formatted(type.precision(), type.scale());
            case CHAR, VARCHAR -> "string";
            case BINARY, VARBINARY -> "binary";
            case TIMESTAMP_LTZ -> "timestamptz";
        };
    }
}

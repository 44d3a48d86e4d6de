package dev.trinopaimon.maintenance.iceberg;

import dev.trinopaimon.format.codec.MetadataRecord;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The Avro schemas of Iceberg's manifests and manifest lists. Paimon's writers continue these files and read them by position, so
 * they have just Paimon's fields, in its order.
 */
final class IcebergRecords
{
    private static final Schema INT = Schema.create(Schema.Type.INT);
    private static final Schema LONG = Schema.create(Schema.Type.LONG);
    private static final Schema STRING = Schema.create(Schema.Type.STRING);
    private static final Schema BYTES = Schema.create(Schema.Type.BYTES);
    private static final Schema BOOLEAN = Schema.create(Schema.Type.BOOLEAN);

    static final Schema MANIFEST_FILE = record(
            "manifest_file",
            field(500, "manifest_path", STRING),
            field(501, "manifest_length", LONG),
            field(502, "partition_spec_id", INT),
            field(517, "content", INT),
            field(515, "sequence_number", LONG),
            field(516, "min_sequence_number", LONG),
            field(503, "added_snapshot_id", optional(LONG)),
            field(504, "added_files_count", INT),
            field(505, "existing_files_count", INT),
            field(506, "deleted_files_count", INT),
            field(512, "added_rows_count", LONG),
            field(513, "existing_rows_count", LONG),
            field(514, "deleted_rows_count", LONG),
            field(507, "partitions", optional(array("element-id", 508, optional(record(
                    "r508",
                    field(509, "contains_null", BOOLEAN),
                    field(518, "contains_nan", optional(BOOLEAN)),
                    field(510, "lower_bound", optional(BYTES)),
                    field(511, "upper_bound", optional(BYTES))))))));

    private IcebergRecords() {}

    static Schema manifestEntry(List<DataField> partitionFields)
    {
        Schema.Field[] partition = IntStream.range(0, partitionFields.size())
                .mapToObj(index -> field(IcebergTypes.FIRST_PARTITION_FIELD_ID + index, partitionName(partitionFields, index), optional(partitionType((ScalarType) partitionFields.get(index).type()))))
                .toArray(Schema.Field[]::new);
        return record(
                "manifest_entry",
                field(0, "status", INT),
                field(1, "snapshot_id", optional(LONG)),
                field(3, "sequence_number", optional(LONG)),
                field(4, "file_sequence_number", optional(LONG)),
                field(2, "data_file", record(
                        "r2",
                        field(134, "content", INT),
                        field(100, "file_path", STRING),
                        field(101, "file_format", STRING),
                        field(102, "partition", record("r102", partition)),
                        field(103, "record_count", LONG),
                        field(104, "file_size_in_bytes", LONG),
                        field(110, "null_value_counts", byColumn(121, LONG)),
                        field(125, "lower_bounds", byColumn(126, BYTES)),
                        field(128, "upper_bounds", byColumn(129, BYTES)),
                        field(143, "referenced_data_file", optional(STRING)),
                        field(144, "content_offset", optional(LONG)),
                        field(145, "content_size_in_bytes", optional(LONG)))));
    }

    /**
     * Iceberg finds the field by its id, so a name that Avro forbids can be any other.
     */
    static String partitionName(List<DataField> partitionFields, int index)
    {
        String name = partitionFields.get(index).name();
        return name.matches("[A-Za-z_]\\w*") ? name : "_partition_" + index;
    }

    /**
     * Builds a record from a map, or from a record of another schema, by the names of its fields. Those that are missing stay
     * null.
     */
    static GenericRecord build(Schema schema, Object source)
    {
        Function<String, Optional<?>> fields = switch (source) {
            case Map<?, ?> map -> name -> Optional.ofNullable(map.get(name));
            case MetadataRecord stored -> stored.fields()::apply;
            default -> MetadataRecord.of(source).fields()::apply;
        };
        GenericRecord record = new GenericData.Record(schema);
        schema.getFields().forEach(field -> fields.apply(field.name()).ifPresent(value -> record.put(field.pos(), convert(field.schema(), value))));
        return record;
    }

    private static Object convert(Schema schema, Object value)
    {
        return switch (schema.getType()) {
            case UNION -> convert(schema.getTypes().getLast(), value);
            case RECORD -> build(schema, value);
            case ARRAY -> ((List<?>) value).stream().map(element -> convert(schema.getElementType(), element)).toList();
            case STRING -> new Utf8(value.toString());
            default -> value;
        };
    }

    private static Schema partitionType(ScalarType type)
    {
        return switch (type.kind()) {
            case BOOLEAN -> BOOLEAN;
            case TINYINT, SMALLINT, INT -> INT;
            case BIGINT -> LONG;
            case CHAR, VARCHAR -> STRING;
            case DATE -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
            case TIMESTAMP, TIMESTAMP_LTZ -> {
                Schema micros = LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
                micros.addProp("adjust-to-utc", type.kind() == ScalarKind.TIMESTAMP_LTZ);
                yield micros;
            }
            case FLOAT, DOUBLE, DECIMAL, BINARY, VARBINARY, TIME -> throw new IllegalArgumentException("No partition type: " + type);
        };
    }

    private static Schema byColumn(int keyId, Schema value)
    {
        return optional(array("logicalType", "map", record("k%s_v%s".formatted(keyId, keyId + 1), field(keyId, "key", INT), field(keyId + 1, "value", value))));
    }

    private static Schema array(String property, Object value, Schema element)
    {
        Schema array = Schema.createArray(element);
        array.addProp(property, value);
        return array;
    }

    private static Schema optional(Schema type)
    {
        return Schema.createUnion(Schema.create(Schema.Type.NULL), type);
    }

    private static Schema record(String name, Schema.Field... fields)
    {
        return Schema.createRecord(name, null, null, false, Arrays.asList(fields));
    }

    private static Schema.Field field(int id, String name, Schema type)
    {
        Schema.Field field = new Schema.Field(name, type, null, type.isUnion() ? Schema.Field.NULL_DEFAULT_VALUE : null);
        field.addProp("field-id", id);
        return field;
    }
}

package dev.trinopaimon.files.avro;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.MultisetDataType;
import dev.trinopaimon.format.type.OpaqueType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.format.type.VariantDataType;
import io.trino.spi.type.VarcharType;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

import java.util.List;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * The Avro schema that Paimon expects for its types.
 */
final class AvroSchemas
{
    private int recordCount;

    /**
     * @throws IllegalArgumentException for a type that Avro files cannot hold
     */
    Schema.Field fieldOf(DataField field)
    {
        return fieldOf(field.name(), field.type());
    }

    Schema recordOf(List<Schema.Field> fields)
    {
        return Schema.createRecord("record" + recordCount++, null, "org.apache.paimon.avro.generated", false, fields);
    }

    /**
     * Avro's own maps have string keys; all others are arrays of entries.
     */
    static boolean hasStringKeys(MapDataType map)
    {
        return StorageTypes.of(map.key()) instanceof VarcharType;
    }

    private Schema.Field fieldOf(String name, DataType type)
    {
        return new Schema.Field(name, schemaOf(type), null, type.nullable() ? Schema.Field.NULL_DEFAULT_VALUE : null);
    }

    private Schema schemaOf(DataType type)
    {
        Schema schema = switch (type) {
            case ScalarType scalar -> scalarOf(scalar);
            case RowDataType row -> recordOf(row.fields().stream().map(this::fieldOf).collect(toImmutableList()));
            case ArrayDataType array -> Schema.createArray(schemaOf(array.element()));
            case MapDataType map -> mapOf(map);
            case MultisetDataType multiset -> mapOf(multiset.asMap());
            case VariantDataType _, BlobDataType _, OpaqueType _ -> throw new IllegalArgumentException("type %s is not supported".formatted(type));
        };
        return type.nullable() ? Schema.createUnion(Schema.create(Schema.Type.NULL), schema) : schema;
    }

    private Schema mapOf(MapDataType map)
    {
        if (hasStringKeys(map)) {
            return Schema.createMap(schemaOf(map.value()));
        }
        Schema entries = Schema.createArray(recordOf(ImmutableList.of(fieldOf("key", map.key()), fieldOf("value", map.value()))));
        entries.addProp(LogicalType.LOGICAL_TYPE_PROP, "map");
        return entries;
    }

    private static Schema scalarOf(ScalarType type)
    {
        return switch (type.kind()) {
            case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
            case TINYINT, SMALLINT, INT -> Schema.create(Schema.Type.INT);
            case BIGINT -> Schema.create(Schema.Type.LONG);
            case FLOAT -> Schema.create(Schema.Type.FLOAT);
            case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
            case DECIMAL -> LogicalTypes.decimal(type.precision(), type.scale()).addToSchema(Schema.create(Schema.Type.BYTES));
            case CHAR, VARCHAR -> Schema.create(Schema.Type.STRING);
            case BINARY, VARBINARY -> Schema.create(Schema.Type.BYTES);
            case DATE -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
            case TIME -> {
                checkArgument(type.precision() <= 3, "type %s has more than 3 fraction digits", type);
                yield LogicalTypes.timeMillis().addToSchema(Schema.create(Schema.Type.INT));
            }
            // Paimon uses these names the other way round from Avro
            case TIMESTAMP -> timestampOf(type, LogicalTypes.timestampMillis(), LogicalTypes.timestampMicros());
            case TIMESTAMP_LTZ -> timestampOf(type, LogicalTypes.localTimestampMillis(), LogicalTypes.localTimestampMicros());
        };
    }

    private static Schema timestampOf(ScalarType type, LogicalType millis, LogicalType micros)
    {
        checkArgument(type.precision() <= 6, "type %s has more than 6 fraction digits", type);
        return (type.precision() <= 3 ? millis : micros).addToSchema(Schema.create(Schema.Type.LONG));
    }
}

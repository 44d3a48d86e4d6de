package dev.trinopaimon.files.avro;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.files.blocks.NestedCasts;
import dev.trinopaimon.files.blocks.TimestampValues;
import dev.trinopaimon.format.codec.AvroLengths;
import dev.trinopaimon.format.type.ArrayDataType;
import dev.trinopaimon.format.type.BlobDataType;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.MapDataType;
import dev.trinopaimon.format.type.MultisetDataType;
import dev.trinopaimon.format.type.OpaqueType;
import dev.trinopaimon.format.type.RowDataType;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.format.type.VariantDataType;
import io.trino.spi.TrinoException;
import io.trino.spi.block.ArrayBlockBuilder;
import io.trino.spi.block.Int128ArrayBlockBuilder;
import io.trino.spi.block.LongArrayBlockBuilder;
import io.trino.spi.block.MapBlockBuilder;
import io.trino.spi.block.RowBlockBuilder;
import io.trino.spi.block.VariableWidthBlockBuilder;
import io.trino.spi.type.Type;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;
import org.apache.avro.util.Utf8;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MILLISECOND;
import static java.lang.Math.floorDiv;
import static java.lang.Math.floorMod;

/**
 * Builds the reader of a Paimon type from an Avro schema.
 */
final class AvroValueReaders
{
    private AvroValueReaders() {}

    static AvroValueReader create(Schema schema, DataType type)
    {
        if (schema.getType() == Schema.Type.NULL) {
            return (_, output) -> output.appendNull();
        }
        if (schema.isUnion()) {
            AvroValueReader[] branches = schema.getTypes().stream().map(branch -> create(branch, type)).toArray(AvroValueReader[]::new);
            return (input, output) -> branches[input.readIndex()].read(input, output);
        }
        return switch (type) {
            case ScalarType scalar -> scalar(schema, scalar);
            case ArrayDataType array -> array(create(expect(schema, type, Schema.Type.ARRAY).getElementType(), array.element()));
            case MapDataType map -> map(schema, map);
            case MultisetDataType multiset -> map(schema, multiset.asMap());
            case RowDataType row -> {
                AvroRecordReader record = new AvroRecordReader(expect(schema, type, Schema.Type.RECORD), row.fields());
                yield (input, output) -> ((RowBlockBuilder) output).buildEntry(fields -> record.read(input, fields));
            }
            case VariantDataType _, BlobDataType _, OpaqueType _ -> throw new TrinoException(NOT_SUPPORTED, "type %s is not supported".formatted(type));
        };
    }

    private static AvroValueReader array(AvroValueReader element)
    {
        return (input, output) -> ((ArrayBlockBuilder) output).buildEntry(elements -> {
            for (long count = input.readArrayStart(); count > 0; count = input.arrayNext()) {
                for (long index = 0; index < count; index++) {
                    element.read(input, elements);
                }
            }
        });
    }

    /**
     * Avro's maps have string keys; other maps are arrays of key-value records. The two are encoded alike.
     */
    private static AvroValueReader map(Schema schema, MapDataType type)
    {
        boolean plain = expect(schema, type, Schema.Type.MAP, Schema.Type.ARRAY).getType() == Schema.Type.MAP;
        List<Schema> entry = plain
                ? ImmutableList.of(Schema.create(Schema.Type.STRING), schema.getValueType())
                : Lists.transform(expect(schema.getElementType(), type, Schema.Type.RECORD).getFields(), Schema.Field::schema);
        checkArgument(entry.size() == 2, "it holds a map whose entries have %s fields", entry.size());
        AvroValueReader key = mapKey(entry.get(0), type.key());
        AvroValueReader value = create(entry.get(1), type.value());
        return (input, output) -> ((MapBlockBuilder) output).buildEntry((keys, values) -> {
            for (long count = input.readMapStart(); count > 0; count = input.mapNext()) {
                for (long index = 0; index < count; index++) {
                    key.read(input, keys);
                    value.read(input, values);
                }
            }
        });
    }

    private static AvroValueReader mapKey(Schema schema, DataType type)
    {
        if (!schema.isUnion()) {
            return create(schema, type);
        }
        AvroValueReader refusal = (_, _) -> {
            throw NestedCasts.nullMapKey();
        };
        AvroValueReader[] branches = schema.getTypes().stream().map(branch -> branch.isNullable() ? refusal : create(branch, type)).toArray(AvroValueReader[]::new);
        return (input, output) -> branches[input.readIndex()].read(input, output);
    }

    private static AvroValueReader scalar(Schema schema, ScalarType type)
    {
        Type storageType = StorageTypes.of(type);
        expect(schema, type, storedAs(type.kind()));
        return switch (type.kind()) {
            case BOOLEAN -> (input, output) -> storageType.writeBoolean(output, input.readBoolean());
            case TINYINT, SMALLINT, INT, DATE -> (input, output) -> storageType.writeLong(output, input.readInt());
            case BIGINT -> (input, output) -> storageType.writeLong(output, input.readLong());
            case FLOAT -> (input, output) -> storageType.writeLong(output, Float.floatToRawIntBits(input.readFloat()));
            case DOUBLE -> (input, output) -> storageType.writeDouble(output, input.readDouble());
            case TIME -> (input, output) -> storageType.writeLong(output, (long) input.readInt() * PICOSECONDS_PER_MILLISECOND);
            case DECIMAL -> decimal(schema, type);
            case CHAR, VARCHAR, BINARY, VARBINARY -> {
                Utf8 buffer = new Utf8();
                int fixedSize = fixedSize(schema);
                yield (input, output) -> {
                    readBytes(input, fixedSize, buffer);
                    ((VariableWidthBlockBuilder) output).writeEntry(buffer.getBytes(), 0, buffer.getByteLength());
                };
            }
            case TIMESTAMP, TIMESTAMP_LTZ -> {
                // Only the unit counts: Paimon uses Avro's names for zoned and unzoned timestamps the other way round
                int perMilli = switch (Strings.nullToEmpty(schema.getProp("logicalType"))) {
                    case "timestamp-millis", "local-timestamp-millis" -> 1;
                    case "timestamp-micros", "local-timestamp-micros" -> 1000;
                    case "timestamp-nanos", "local-timestamp-nanos" -> 1_000_000;
                    default -> throw mismatch(schema, type);
                };
                yield (input, output) -> {
                    long value = input.readLong();
                    TimestampValues.write(storageType, output, floorDiv(value, perMilli), floorMod(value, perMilli) * (1_000_000 / perMilli));
                };
            }
        };
    }

    private static Schema.Type[] storedAs(ScalarKind kind)
    {
        return switch (kind) {
            case BOOLEAN -> new Schema.Type[] {Schema.Type.BOOLEAN};
            case TINYINT, SMALLINT, INT, DATE, TIME -> new Schema.Type[] {Schema.Type.INT};
            case BIGINT -> new Schema.Type[] {Schema.Type.LONG, Schema.Type.INT};
            case TIMESTAMP, TIMESTAMP_LTZ -> new Schema.Type[] {Schema.Type.LONG};
            case FLOAT -> new Schema.Type[] {Schema.Type.FLOAT};
            case DOUBLE -> new Schema.Type[] {Schema.Type.DOUBLE};
            case DECIMAL, CHAR, VARCHAR, BINARY, VARBINARY -> new Schema.Type[] {Schema.Type.STRING, Schema.Type.BYTES, Schema.Type.FIXED};
        };
    }

    private static AvroValueReader decimal(Schema schema, ScalarType type)
    {
        if (!(schema.getLogicalType() instanceof LogicalTypes.Decimal stored) || stored.getScale() != type.scale()) {
            throw mismatch(schema, type);
        }
        Utf8 buffer = new Utf8();
        int fixedSize = fixedSize(schema);
        return (input, output) -> {
            readBytes(input, fixedSize, buffer);
            byte[] bytes = buffer.getBytes();
            long low = buffer.getByteLength() > 0 && bytes[0] < 0 ? -1 : 0;
            long high = low;
            for (int index = 0; index < buffer.getByteLength(); index++) {
                high = (high << Byte.SIZE) | (low >>> (Long.SIZE - Byte.SIZE));
                low = (low << Byte.SIZE) | Byte.toUnsignedLong(bytes[index]);
            }
            if (output instanceof Int128ArrayBlockBuilder wide) {
                wide.writeInt128(high, low);
            }
            else {
                ((LongArrayBlockBuilder) output).writeLong(low);
            }
        };
    }

    private static int fixedSize(Schema schema)
    {
        return schema.getType() == Schema.Type.FIXED ? schema.getFixedSize() : -1;
    }

    /**
     * Bytes are encoded like strings, and Avro reads strings into a buffer that it reuses.
     */
    private static void readBytes(Decoder input, int fixedSize, Utf8 buffer)
            throws IOException
    {
        if (fixedSize < 0) {
            AvroLengths.readBytes(input, buffer);
        }
        else {
            input.readFixed(buffer.setByteLength(fixedSize).getBytes(), 0, fixedSize);
        }
    }

    private static Schema expect(Schema schema, DataType type, Schema.Type... allowed)
    {
        if (!Arrays.asList(allowed).contains(schema.getType())) {
            throw mismatch(schema, type);
        }
        return schema;
    }

    private static IllegalArgumentException mismatch(Schema schema, DataType type)
    {
        return new IllegalArgumentException("it holds the Avro type %s where its schema says %s".formatted(schema, type));
    }
}

package dev.trinopaimon.format.codec;

import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.Decoder;
import org.apache.avro.util.Utf8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Decodes the records of a manifest in the file's own schema. Unlike Avro's generic reader, it allocates nothing on the word
 * of a stored length.
 */
final class AvroMetadataReader
        implements DatumReader<Object>
{
    private static final int MAX_DEPTH = 32;

    private final Utf8 buffer = new Utf8();
    private Schema schema;

    @Override
    public void setSchema(Schema schema)
    {
        this.schema = schema;
    }

    @Override
    public Object read(Object reuse, Decoder input)
            throws IOException
    {
        return read(schema, input, 0);
    }

    private Object read(Schema type, Decoder input, int depth)
            throws IOException
    {
        checkArgument(depth < MAX_DEPTH, "its records are nested too deeply");
        return switch (type.getType()) {
            case NULL -> null;
            case BOOLEAN -> input.readBoolean();
            case INT -> input.readInt();
            case LONG -> input.readLong();
            case FLOAT -> input.readFloat();
            case DOUBLE -> input.readDouble();
            case STRING -> new String(AvroLengths.readBytes(input, buffer).getBytes(), 0, buffer.getByteLength(), UTF_8);
            case BYTES -> ByteBuffer.wrap(Arrays.copyOf(AvroLengths.readBytes(input, buffer).getBytes(), buffer.getByteLength()));
            case UNION -> read(type.getTypes().get(input.readIndex()), input, depth + 1);
            case ARRAY -> readArray(type.getElementType(), input, depth + 1);
            case RECORD -> readRecord(type, input, depth + 1);
            case ENUM, FIXED, MAP -> {
                // No field that we know has such a type
                GenericDatumReader.skip(type, input);
                yield null;
            }
        };
    }

    private List<Object> readArray(Schema element, Decoder input, int depth)
            throws IOException
    {
        List<Object> elements = new ArrayList<>();
        for (long count = input.readArrayStart(); count > 0; count = input.arrayNext()) {
            AvroLengths.checkFits(input, count);
            for (long index = 0; index < count; index++) {
                elements.add(read(element, input, depth));
            }
        }
        return elements;
    }

    private Object readRecord(Schema type, Decoder input, int depth)
            throws IOException
    {
        GenericData.Record record = new GenericData.Record(type);
        for (Schema.Field field : type.getFields()) {
            record.put(field.pos(), read(field.schema(), input, depth));
        }
        return record;
    }
}

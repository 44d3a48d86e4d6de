package dev.trinopaimon.format.codec;

import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.Bytes;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.lang.Math.toIntExact;

/**
 * A record of a manifest, manifest list or index manifest. Fields are found by name, and one that the writer's
 * version lacks reads as absent. Values are numbers, character sequences, byte buffers, lists and records.
 */
public record MetadataRecord(Function<String, Optional<Object>> fields)
{
    long number(String name)
    {
        return ((Number) required(name)).longValue();
    }

    int integer(String name)
    {
        return toIntExact(number(name));
    }

    OptionalLong optionalNumber(String name)
    {
        return fields.apply(name).map(value -> OptionalLong.of(((Number) value).longValue())).orElseGet(OptionalLong::empty);
    }

    OptionalInt optionalInteger(String name)
    {
        return fields.apply(name).map(value -> OptionalInt.of(((Number) value).intValue())).orElseGet(OptionalInt::empty);
    }

    String text(String name)
    {
        return required(name).toString();
    }

    Optional<String> optionalText(String name)
    {
        return fields.apply(name).map(Object::toString);
    }

    BinaryRow row(String name)
    {
        return BinaryRow.deserialize(toArray(required(name)));
    }

    Optional<Bytes> optionalBytes(String name)
    {
        return fields.apply(name).map(value -> new Bytes(toArray(value)));
    }

    MetadataRecord nested(String name)
    {
        return of(required(name));
    }

    /**
     * @param mapper is given null for a null element
     */
    <T> Optional<List<T>> optionalList(String name, Function<Object, T> mapper)
    {
        return fields.apply(name).map(value -> ((List<?>) value).stream().map(mapper).collect(toImmutableList()));
    }

    public static MetadataRecord of(Object value)
    {
        if (value instanceof org.apache.avro.generic.GenericRecord avro) {
            return new MetadataRecord(name -> Optional.ofNullable(avro.getSchema().getField(name)).map(field -> avro.get(field.pos())));
        }
        return (MetadataRecord) value;
    }

    private Object required(String name)
    {
        return fields.apply(name).orElseThrow(() -> new IllegalArgumentException("field %s is missing".formatted(name)));
    }

    private static byte[] toArray(Object value)
    {
        ByteBuffer buffer = (ByteBuffer) value;
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(buffer.position(), bytes);
        return bytes;
    }
}

package dev.trinopaimon.files.avro;

import dev.trinopaimon.format.type.DataField;
import io.trino.spi.block.BlockBuilder;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.Decoder;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Decodes the wanted fields of a record, matched by name, and skips the others. A field that the record lacks is null.
 */
final class AvroRecordReader
{
    private static final int SKIPPED = -1;

    private final Schema[] schemas;
    private final int[] targets;
    private final AvroValueReader[] readers;
    private final int[] absent;

    AvroRecordReader(Schema record, List<DataField> wanted)
    {
        List<Schema.Field> stored = record.getFields();
        this.schemas = stored.stream().map(Schema.Field::schema).toArray(Schema[]::new);
        this.targets = new int[stored.size()];
        this.readers = new AvroValueReader[stored.size()];
        this.absent = IntStream.range(0, wanted.size()).filter(index -> record.getField(wanted.get(index).name()) == null).toArray();
        Arrays.fill(targets, SKIPPED);
        for (int index = 0; index < wanted.size(); index++) {
            Schema.Field field = record.getField(wanted.get(index).name());
            if (field != null) {
                targets[field.pos()] = index;
                readers[field.pos()] = AvroValueReaders.create(field.schema(), wanted.get(index).type());
            }
        }
    }

    void read(Decoder input, List<BlockBuilder> outputs)
            throws IOException
    {
        for (int field = 0; field < targets.length; field++) {
            if (targets[field] == SKIPPED) {
                GenericDatumReader.skip(schemas[field], input);
            }
            else {
                readers[field].read(input, outputs.get(targets[field]));
            }
        }
        for (int target : absent) {
            outputs.get(target).appendNull();
        }
    }
}

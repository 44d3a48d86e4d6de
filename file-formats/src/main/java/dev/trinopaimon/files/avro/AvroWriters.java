package dev.trinopaimon.files.avro;

import com.google.common.collect.ImmutableList;
import com.google.common.io.CountingOutputStream;
import dev.trinopaimon.files.io.FormatWriter;
import dev.trinopaimon.files.io.WriterFactory;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.SystemFields;
import io.trino.spi.Page;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Encoder;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;

public final class AvroWriters
        implements WriterFactory
{
    private static final List<String> CODECS = ImmutableList.of("zstd", "snappy", "deflate", "bzip2", "xz", "null");

    private final List<DataType> types;
    private final Schema schema;
    private final CodecFactory codec;

    public AvroWriters(TableSemantics table, List<DataField> fields, String codecName)
    {
        this.types = fields.stream().map(DataField::type).collect(toImmutableList());
        AvroSchemas schemas = new AvroSchemas();
        List<Schema.Field> avroFields = new ArrayList<>();
        for (DataField field : fields) {
            try {
                avroFields.add(schemas.fieldOf(field));
            }
            catch (IllegalArgumentException | AvroRuntimeException e) {
                throw TableErrors.unsupported(table.name(), "write", "Avro files cannot hold column '%s': %s".formatted(field.name().replaceFirst("^" + SystemFields.KEY_PREFIX, ""), e.getMessage()));
            }
        }
        this.schema = schemas.recordOf(avroFields);

        String name = table.options().find(FileOptions.AVRO_CODEC).orElse(codecName);
        this.codec = switch (name) {
            case "zstd", "zstandard" -> CodecFactory.zstandardCodec(table.options().get(FileOptions.ZSTD_LEVEL), true);
            case "none", "null", "uncompressed" -> CodecFactory.nullCodec();
            case "snappy", "deflate", "bzip2", "xz" -> CodecFactory.fromString(name);
            default -> throw WriterFactory.unsupportedCodec(table, "Avro", name, CODECS);
        };
    }

    @Override
    public FormatWriter newWriter(OutputStream output)
            throws IOException
    {
        return new AvroWriter(output);
    }

    /**
     * Stands for the current row, so that Avro's writer needs no object per row.
     */
    private static final class Cursor
    {
        private final BlockEncoder rows;
        private int position;

        private Cursor(BlockEncoder rows)
        {
            this.rows = rows;
        }
    }

    private static final class CursorWriter
            implements DatumWriter<Cursor>
    {
        @Override
        public void setSchema(Schema schema) {}

        @Override
        public void write(Cursor cursor, Encoder output)
                throws IOException
        {
            cursor.rows.encode(cursor.position, output);
        }
    }

    private final class AvroWriter
            implements FormatWriter
    {
        private final CountingOutputStream output;
        private final DataFileWriter<Cursor> writer = new DataFileWriter<>(new CursorWriter());

        private AvroWriter(OutputStream output)
                throws IOException
        {
            this.output = new CountingOutputStream(output);
            writer.setFlushOnEveryBlock(false);
            writer.setCodec(codec).create(schema, this.output);
        }

        @Override
        public void write(Page page)
                throws IOException
        {
            Cursor cursor = new Cursor(BlockEncoder.ofRecords(types, IntStream.range(0, types.size()).mapToObj(page::getBlock).collect(toImmutableList())));
            for (; cursor.position < page.getPositionCount(); cursor.position++) {
                writer.append(cursor);
            }
        }

        @Override
        public long estimatedFileSize()
        {
            return output.getCount();
        }

        @Override
        public long retainedBytes()
        {
            // A block and its compressed copy
            return 3L * DataFileConstants.DEFAULT_SYNC_INTERVAL;
        }

        @Override
        public void close()
                throws IOException
        {
            writer.close();
        }
    }
}

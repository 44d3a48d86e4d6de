package dev.trinopaimon.files;

import com.google.common.io.Files;
import dev.trinopaimon.files.avro.AvroFileReader;
import dev.trinopaimon.files.avro.AvroWriters;
import dev.trinopaimon.files.io.FileInput;
import dev.trinopaimon.files.io.FormatReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.StoredRead;
import dev.trinopaimon.files.io.WriterFactory;
import dev.trinopaimon.files.orc.OrcFileReader;
import dev.trinopaimon.files.orc.OrcWriters;
import dev.trinopaimon.files.parquet.ParquetFileReader;
import dev.trinopaimon.files.parquet.ParquetWriters;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.semantics.TableKind;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.VariantDataType;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Locale.ENGLISH;

/**
 * The formats of data files. A file's format is the extension of its name.
 */
public enum FileFormat
{
    PARQUET((_, input, read, context) -> new ParquetFileReader(input, read, context), ParquetWriters::new),
    ORC(OrcFileReader::new, OrcWriters::new),
    AVRO((_, input, read, context) -> new AvroFileReader(input, read, context), AvroWriters::new);

    private final Reading reading;
    private final Writing writing;

    private interface Reading
    {
        FormatReader open(TableSemantics table, FileInput input, StoredRead read, ReadContext context) throws IOException;
    }

    private interface Writing
    {
        WriterFactory prepare(TableSemantics table, List<DataField> columns, String codec);
    }

    FileFormat(Reading reading, Writing writing)
    {
        this.reading = reading;
        this.writing = writing;
    }

    public static Optional<FileFormat> named(String name)
    {
        return Stream.of(values()).filter(format -> format.name().equalsIgnoreCase(name)).findFirst();
    }

    public static FormatReader openReader(TableSemantics table, FileInput input, StoredRead read, ReadContext context)
            throws IOException
    {
        // The files of a format table need no extension
        String extension = table.kind() == TableKind.USER_FILES ? table.options().get(FileOptions.FILE_FORMAT) : Files.getFileExtension(input.location().fileName()).toLowerCase(ENGLISH);
        FileFormat format = named(extension)
                .orElseThrow(() -> new TrinoException(NOT_SUPPORTED, "file format '%s' is not supported, only parquet, orc and avro".formatted(extension)));
        return format.reading.open(table, input, read, context);
    }

    /**
     * Refuses a format, codec or column type that cannot be written.
     */
    public static WriterFactory prepareWriters(TableSemantics table, String name, List<DataField> columns, String codec)
    {
        FileFormat format = named(name)
                .orElseThrow(() -> TableErrors.unsupported(table.name(), "write", "file format '%s' is not supported; set 'file.format' to parquet, orc or avro".formatted(name)));
        for (DataField column : columns) {
            if (format != PARQUET && column.type().withNestedTypes().anyMatch(VariantDataType.class::isInstance)) {
                throw TableErrors.unsupported(table.name(), "write", "only Parquet holds the variants of column '%s'; set 'file.format' to parquet".formatted(column.name()));
            }
        }
        return format.writing.prepare(table, columns, codec);
    }
}

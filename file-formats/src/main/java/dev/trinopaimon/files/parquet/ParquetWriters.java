package dev.trinopaimon.files.parquet;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.io.FormatWriter;
import dev.trinopaimon.files.io.WriterFactory;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/**
 * Parquet as Paimon writes it: first-version pages with plain or dictionary values, which all its releases read.
 * Trino's own writer is not used because it has no page indexes, by which key ranges are sought, and no zstd level,
 * and because it would encode each key column twice.
 */
public final class ParquetWriters
        implements WriterFactory
{
    private final List<DataField> fields;
    private final ParquetSchema schema;
    private final ParquetSettings settings;

    public ParquetWriters(TableSemantics table, List<DataField> fields, String codecName)
    {
        this.fields = ImmutableList.copyOf(fields);
        this.schema = new ParquetSchema(fields);
        this.settings = ParquetSettings.of(table, codecName);
    }

    @Override
    public FormatWriter newWriter(OutputStream output)
            throws IOException
    {
        return new ParquetFileWriter(output, fields, schema, settings);
    }
}

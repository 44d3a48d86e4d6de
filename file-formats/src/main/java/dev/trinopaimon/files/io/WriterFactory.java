package dev.trinopaimon.files.io;

import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.semantics.TableSemantics;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;

/**
 * Makes writers of one file format, with the settings of one table. Creating one refuses the codecs and types that it cannot write.
 */
public interface WriterFactory
{
    FormatWriter newWriter(OutputStream output)
            throws IOException;

    static TrinoException unsupportedCodec(TableSemantics table, String format, String codec, Collection<String> supported)
    {
        return TableErrors.unsupported(table.name(), "write", "compression '%s' is not supported for %s files; set 'file.compression' to one of %s".formatted(codec, format, String.join(", ", supported)));
    }
}

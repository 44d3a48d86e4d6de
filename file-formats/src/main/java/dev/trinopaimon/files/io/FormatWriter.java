package dev.trinopaimon.files.io;

import io.trino.spi.Page;

import java.io.Closeable;
import java.io.IOException;

/**
 * Encodes pages into one open file. Closing it finishes the file and closes the stream.
 */
public interface FormatWriter
        extends Closeable
{
    void write(Page page)
            throws IOException;

    /**
     * About the size that the file would have if it were closed now.
     */
    long estimatedFileSize();

    long retainedBytes();
}

package dev.trinopaimon.writer.buffer;

import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.blocks.PageSerde;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.format.TableName;
import io.airlift.compress.v3.lz4.Lz4Compressor;
import io.airlift.compress.v3.lz4.Lz4Decompressor;
import io.airlift.log.Logger;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SourcePage;
import it.unimi.dsi.fastutil.bytes.ByteArrays;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_WRITE_ERROR;
import static io.airlift.slice.Slices.wrappedBuffer;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

/**
 * One writer's scratch file on local disk, which holds runs of compressed pages. On POSIX systems it has no name once
 * it is open, so not even a killed server leaves it behind.
 */
public final class SpillFile
        implements AutoCloseable
{
    private static final Logger log = Logger.get(SpillFile.class);
    private static final int HEADER_SIZE = 2 * Integer.BYTES;

    private final TableName table;
    private final Path directory;
    private final PageSerde serde = new PageSerde();
    private final DynamicSliceOutput plain = new DynamicSliceOutput(0);
    private byte[] compressed = new byte[0];
    private Optional<FileChannel> channel = Optional.empty();
    private long size;

    public record Run(long start, long end) {}

    public SpillFile(TableName table, Path directory)
    {
        this.table = requireNonNull(table, "table is null");
        this.directory = requireNonNull(directory, "directory is null");
    }

    public long size()
    {
        return size;
    }

    /**
     * @param pages may read earlier runs of this file
     */
    public Run write(PageReader pages)
    {
        long start = size;
        Lz4Compressor compressor = Lz4Compressor.create();
        Pages.drain(pages, page -> Pages.drain(Pages.split(page), part -> append(compressor, part)));
        return new Run(start, size);
    }

    public PageReader read(Run run)
    {
        return new PageReader()
        {
            private long offset = run.start();

            @Override
            public Optional<SourcePage> nextPage()
            {
                if (offset == run.end()) {
                    return Optional.empty();
                }
                ByteBuffer header = readFully(offset, HEADER_SIZE);
                int storedSize = header.getInt(0);
                byte[] bytes = new byte[header.getInt(Integer.BYTES)];
                Lz4Decompressor.create().decompress(readFully(offset + HEADER_SIZE, storedSize).array(), 0, storedSize, bytes, 0, bytes.length);
                offset += HEADER_SIZE + storedSize;
                return Optional.of(SourcePage.create(serde.readPage(wrappedBuffer(bytes).getInput())));
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void close()
    {
        try {
            if (channel.isPresent()) {
                channel.orElseThrow().close();
            }
        }
        catch (IOException e) {
            log.warn(e, "Cannot close a spill file in %s", directory);
        }
    }

    private void append(Lz4Compressor compressor, Page page)
    {
        plain.reset();
        serde.writePage(plain, page);
        Slice bytes = plain.slice();
        compressed = ByteArrays.ensureCapacity(compressed, HEADER_SIZE + compressor.maxCompressedLength(bytes.length()), 0);
        int storedSize = compressor.compress(bytes.byteArray(), bytes.byteArrayOffset(), bytes.length(), compressed, HEADER_SIZE, compressed.length - HEADER_SIZE);
        ByteBuffer buffer = ByteBuffer.wrap(compressed, 0, HEADER_SIZE + storedSize).putInt(0, storedSize).putInt(Integer.BYTES, bytes.length());
        try {
            if (channel.isEmpty()) {
                Files.createDirectories(directory);
                channel = Optional.of(FileChannel.open(Files.createTempFile(directory, "paimon-spill-", ".tmp"), READ, WRITE, DELETE_ON_CLOSE));
            }
            while (buffer.hasRemaining()) {
                size += channel.orElseThrow().write(buffer, size);
            }
        }
        catch (IOException e) {
            throw failure(e);
        }
    }

    private ByteBuffer readFully(long offset, int length)
    {
        ByteBuffer buffer = ByteBuffer.allocate(length);
        try {
            while (buffer.hasRemaining()) {
                if (channel.orElseThrow().read(buffer, offset + buffer.position()) < 0) {
                    throw new EOFException("The spill file is cut short");
                }
            }
        }
        catch (IOException e) {
            throw failure(e);
        }
        return buffer;
    }

    private TrinoException failure(IOException cause)
    {
        return new TrinoException(PAIMON_WRITE_ERROR, "Cannot write table %s: failed to spill to %s: %s".formatted(table, directory, cause), cause);
    }
}

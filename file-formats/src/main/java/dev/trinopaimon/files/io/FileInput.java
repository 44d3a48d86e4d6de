package dev.trinopaimon.files.io;

import com.google.common.base.Throwables;
import dev.trinopaimon.format.PaimonErrorCode;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.storage.StoredFile;
import dev.trinopaimon.format.storage.TableLocation;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.filesystem.Location;
import io.trino.memory.context.LocalMemoryContext;
import io.trino.spi.ErrorCode;
import io.trino.spi.ErrorType;
import io.trino.spi.TrinoException;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;

import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;

/**
 * The bytes of one data file, with reads counted and failures named. Its size comes from the manifest, which saves a request.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The engine waits for memory between pages
public final class FileInput
        implements Closeable
{
    private final TableLocation table;
    private final Location location;
    private final StoredFile file;
    private final long size;
    private final FileTails tails;
    private final Optional<FileCache.Tail> tail;
    private final ReadMetrics metrics;
    private final LocalMemoryContext memory;
    private Optional<byte[]> content = Optional.empty();

    public FileInput(TableLocation table, Location location, long size, ReadContext context)
    {
        this.table = table;
        this.location = location;
        this.file = StoredFile.ofTable(table, location);
        this.size = size;
        this.tails = context.tails();
        this.tail = tails.tail(table, location, size);
        this.metrics = context.metrics();
        this.memory = context.memory().newLocalMemoryContext(FileInput.class.getSimpleName());
    }

    public Location location()
    {
        return location;
    }

    public long size()
    {
        return size;
    }

    public void readFully(long position, byte[] buffer, int offset, int length)
            throws IOException
    {
        if (position < 0 || position + length > size) {
            throw new EOFException("it refers to bytes beyond its size of " + size);
        }
        long tailStart = size - tail.map(FileCache.Tail::length).orElse(0);
        if (tail.isEmpty() || position < tailStart) {
            fetch(position, buffer, offset, length);
            return;
        }
        if (content.isEmpty()) {
            memory.setBytes(size - tailStart);
            content = Optional.of(tails.take(table, tail.orElseThrow(), metrics));
        }
        System.arraycopy(content.orElseThrow(), (int) (position - tailStart), buffer, offset, length);
    }

    public Slice read(long position, int length)
            throws IOException
    {
        byte[] bytes = new byte[length];
        readFully(position, bytes, 0, length);
        return Slices.wrappedBuffer(bytes);
    }

    /**
     * Names the table and this file in a failure to read it.
     */
    public TrinoException failure(Exception exception)
    {
        return failure("data file", exception);
    }

    public TrinoException failure(String role, Exception exception)
    {
        for (Throwable cause : Throwables.getCausalChain(exception)) {
            if (cause instanceof TrinoException known) {
                ErrorCode code = known.getErrorCode();
                if (code.getType() == ErrorType.INSUFFICIENT_RESOURCES || code.equals(PERMISSION_DENIED.toErrorCode()) || Arrays.stream(PaimonErrorCode.values()).anyMatch(own -> own.toErrorCode().equals(code))) {
                    return known;
                }
                if (code.equals(NOT_SUPPORTED.toErrorCode())) {
                    return TableErrors.unsupported(table.name(), "read", "%s %s: %s".formatted(role, location(), known.getMessage()));
                }
            }
        }
        return TableErrors.dataFailure(table.name(), role, location(), exception instanceof TrinoException ? new IOException(exception.getMessage(), exception) : exception);
    }

    private void fetch(long position, byte[] buffer, int offset, int length)
    {
        long start = System.nanoTime();
        try {
            file.readRange(size, position, buffer, offset, length);
        }
        catch (IOException e) {
            // Unchecked, or a reader could take it for the end of its data
            throw failure(e);
        }
        metrics.add(ReadCounter.BYTES_READ, length);
        metrics.add(ReadCounter.READ_NANOS, System.nanoTime() - start);
    }

    @Override
    public void close()
            throws IOException
    {
        content = Optional.empty();
        memory.close();
        file.close();
    }
}

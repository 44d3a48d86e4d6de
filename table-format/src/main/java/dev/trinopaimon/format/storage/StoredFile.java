package dev.trinopaimon.format.storage;

import dev.trinopaimon.format.Limits;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.TrinoInputStream;
import io.trino.spi.TrinoException;

import java.io.Closeable;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static java.util.Objects.requireNonNull;

/**
 * The one way to read a file of a table or view. It tells a store that fails from a file that is missing or damaged.
 * <p>
 * Whatever goes wrong in the store leaves this class as an unchecked {@code PAIMON_FILESYSTEM_ERROR}, which passes through any
 * parser and which {@link TableErrors} keeps. An {@link IOException} is about the file itself: it is missing, too large or too short.
 */
public final class StoredFile
        implements Closeable
{
    private final String owner;
    private final Storage storage;
    private final Location location;
    private Optional<TrinoInput> input = Optional.empty();

    private interface Request<T>
    {
        T send() throws IOException;
    }

    private StoredFile(String owner, Storage storage, Location location)
    {
        this.owner = owner;
        this.storage = requireNonNull(storage, "storage is null");
        this.location = requireNonNull(location, "location is null");
    }

    public static StoredFile ofTable(TableLocation table, Location location)
    {
        return ofTable(table.name(), table.storage(), location);
    }

    public static StoredFile ofTable(TableName table, Storage storage, Location location)
    {
        return new StoredFile("table " + table, storage, location);
    }

    public static StoredFile ofView(TableName view, Storage storage, Location location)
    {
        return new StoredFile("view " + view, storage, location);
    }

    public byte[] readAll(int limit)
            throws IOException
    {
        return ask(0, () -> storage.readAll(location, limit));
    }

    public Instant lastModified()
            throws IOException
    {
        return ask(0, () -> storage.fileSystem().newInputFile(location).lastModified());
    }

    public long length()
            throws IOException
    {
        return ask(0, () -> storage.fileSystem().newInputFile(location).length());
    }

    /**
     * Leaves the file open for the next range, until {@link #close()}.
     *
     * @param size of the whole file according to its manifest, which saves a request
     */
    public void readRange(long size, long position, byte[] buffer, int offset, int length)
            throws IOException
    {
        ask(size, () -> {
            if (input.isEmpty()) {
                input = Optional.of(storage.fileSystem().newInputFile(location, size).newInput());
            }
            input.orElseThrow().readFully(position, buffer, offset, length);
            return length;
        });
    }

    /**
     * Opens an unbuffered stream, which the caller closes.
     */
    public InputStream openAt(long offset)
            throws IOException
    {
        checkArgument(offset >= 0, "it refers to offset %s", offset);
        return new FileStream(ask(0, () -> storage.fileSystem().newInputFile(location).newStream()), offset);
    }

    @Override
    public void close()
            throws IOException
    {
        Optional<TrinoInput> open = input;
        input = Optional.empty();
        if (open.isPresent()) {
            release(open.orElseThrow());
        }
    }

    private void release(Closeable handle)
            throws IOException
    {
        ask(0, () -> {
            handle.close();
            return handle;
        });
    }

    /**
     * @param expectedSize a size that the file must have at least, or 0 if none is known
     */
    private <T> T ask(long expectedSize, Request<T> request)
            throws IOException
    {
        try {
            return request.send();
        }
        catch (FileNotFoundException | NoSuchFileException | Limits.FileTooLargeException e) {
            throw e;
        }
        catch (TrinoException e) {
            // The storage refuses a location without knowing whose it is
            boolean refused = e.getErrorCode().equals(PERMISSION_DENIED.toErrorCode());
            throw refused ? new TrinoException(PERMISSION_DENIED, "Cannot read %s: %s".formatted(owner, e.getRawMessage()), e) : e;
        }
        catch (IOException | RuntimeException e) {
            if (expectedSize > 0 && isShorterThan(expectedSize)) {
                throw new EOFException("it is shorter than the %s bytes that it should have".formatted(expectedSize));
            }
            throw TableErrors.storeFailure("read %s of %s".formatted(location, owner), e);
        }
    }

    /**
     * The failure itself does not tell: a broken connection can end in an {@link EOFException}, and S3 answers a range past the end with an error.
     */
    private boolean isShorterThan(long size)
    {
        try {
            return storage.fileSystem().newInputFile(location).length() < size;
        }
        catch (IOException | RuntimeException _) {
            return false;
        }
    }

    private final class FileStream
            extends InputStream
    {
        private final TrinoInputStream stream;
        private final long start;
        private boolean started;

        FileStream(TrinoInputStream stream, long start)
        {
            this.stream = stream;
            this.start = start;
        }

        @Override
        public int read()
                throws IOException
        {
            byte[] one = new byte[1];
            return readNBytes(one, 0, 1) == 1 ? Byte.toUnsignedInt(one[0]) : -1;
        }

        @Override
        public int read(byte[] buffer, int offset, int length)
                throws IOException
        {
            return ask(start + 1, () -> {
                if (!started) {
                    stream.seek(start);
                    started = true;
                }
                return stream.read(buffer, offset, length);
            });
        }

        @Override
        public void close()
                throws IOException
        {
            release(stream);
        }
    }
}

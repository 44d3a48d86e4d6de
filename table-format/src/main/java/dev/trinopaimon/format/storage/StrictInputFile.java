package dev.trinopaimon.format.storage;

import com.google.common.base.Throwables;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.TrinoInputStream;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;

/**
 * A local file that is reported as missing only if it is. The JDK says the same of a file that may not be read, and when the
 * process has too many open. Taking that for an absent tag or snapshot would get its files deleted.
 */
record StrictInputFile(TrinoInputFile delegate, Path path)
        implements TrinoInputFile
{
    private static final int ATTEMPTS = 3;

    private interface Opener<T>
    {
        T open()
                throws IOException;
    }

    @Override
    public TrinoInput newInput()
            throws IOException
    {
        return open(delegate::newInput);
    }

    @Override
    public TrinoInputStream newStream()
            throws IOException
    {
        return open(delegate::newStream);
    }

    @Override
    public long length()
            throws IOException
    {
        return delegate.length();
    }

    @Override
    public Instant lastModified()
            throws IOException
    {
        return delegate.lastModified();
    }

    @Override
    public boolean exists()
            throws IOException
    {
        try {
            Files.readAttributes(path, BasicFileAttributes.class);
            return true;
        }
        catch (NoSuchFileException _) {
            return false;
        }
    }

    @Override
    public Location location()
    {
        return delegate.location();
    }

    private <T> T open(Opener<T> opener)
            throws IOException
    {
        for (int attempt = 1; ; attempt++) {
            try {
                return opener.open();
            }
            catch (FileNotFoundException e) {
                if (Files.notExists(path)) {
                    throw e;
                }
                // It may have appeared just now
                if (attempt == ATTEMPTS) {
                    throw new IOException(Throwables.getRootCause(e).getMessage());
                }
            }
        }
    }
}

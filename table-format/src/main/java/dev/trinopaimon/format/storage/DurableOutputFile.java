package dev.trinopaimon.format.storage;

import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoOutputFile;
import io.trino.memory.context.AggregatedMemoryContext;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;

/**
 * A local file that is on disk, with its name, once it is closed.
 */
record DurableOutputFile(TrinoOutputFile delegate, Path path, Path root)
        implements TrinoOutputFile
{
    @Override
    public void createOrOverwrite(byte[] data)
            throws IOException
    {
        delegate.createOrOverwrite(data);
        sync();
    }

    @Override
    public OutputStream create(AggregatedMemoryContext memoryContext)
            throws IOException
    {
        return new FilterOutputStream(delegate.create(memoryContext))
        {
            private boolean synced;

            @Override
            public void write(byte[] buffer, int offset, int length)
                    throws IOException
            {
                out.write(buffer, offset, length);
            }

            @Override
            public void close()
                    throws IOException
            {
                out.close();
                if (!synced) {
                    sync();
                    synced = true;
                }
            }
        };
    }

    @Override
    public Location location()
    {
        return delegate.location();
    }

    private void sync()
            throws IOException
    {
        DiskSync.sync(path);
        DiskSync.syncParents(path, root);
    }
}

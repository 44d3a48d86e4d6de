package dev.trinopaimon.format.catalog;

import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.storage.PublishRefusedException;
import dev.trinopaimon.format.storage.Storage;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.util.List;

import static java.util.Objects.requireNonNull;

/**
 * Publishes the files of one branch under the catalog's lock. On object stores Paimon checks that a file is absent and then
 * overwrites it, which only the lock keeps from destroying ours.
 */
public final class LockedStorage
        implements Storage
{
    private final Storage delegate;
    private final CatalogLock lock;
    private final TableName name;
    private final String branch;

    public LockedStorage(Storage delegate, CatalogLock lock, TableName name, String branch)
    {
        this.delegate = requireNonNull(delegate, "delegate is null");
        this.lock = requireNonNull(lock, "lock is null");
        this.name = requireNonNull(name, "name is null");
        this.branch = requireNonNull(branch, "branch is null");
    }

    @Override
    public boolean publish(Location location, byte[] content)
            throws IOException
    {
        try (CatalogLock.Held _ = acquire(name)) {
            if (branch.equals(TableName.MAIN_BRANCH)) {
                return delegate.publishUnderLock(location, content);
            }
            // Paimon locks the name by which its writer opened the branch, which can be either
            try (CatalogLock.Held _ = acquire(name.ofBranch(branch))) {
                return delegate.publishUnderLock(location, content);
            }
        }
    }

    @Override
    public TrinoFileSystem fileSystem()
    {
        return delegate.fileSystem();
    }

    @Override
    public void replace(Location location, byte[] content)
            throws IOException
    {
        delegate.replace(location, content);
    }

    @Override
    public List<String> listFileNames(Location directory)
            throws IOException
    {
        return delegate.listFileNames(directory);
    }

    @Override
    public List<String> listFilePaths(Location directory)
            throws IOException
    {
        return delegate.listFilePaths(directory);
    }

    @Override
    public boolean exists(Location file)
            throws IOException
    {
        return delegate.exists(file);
    }

    @Override
    public byte[] readAll(Location location, int limit)
            throws IOException
    {
        return delegate.readAll(location, limit);
    }

    @Override
    public boolean hasDirectories(Location location)
    {
        return delegate.hasDirectories(location);
    }

    @Override
    public void deleteIfEmpty(Location directory)
            throws IOException
    {
        delegate.deleteIfEmpty(directory);
    }

    private CatalogLock.Held acquire(TableName lockName)
    {
        try {
            return lock.acquire(lockName);
        }
        catch (TrinoException e) {
            throw new PublishRefusedException("commit to table " + name, e);
        }
    }
}

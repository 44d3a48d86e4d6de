package dev.trinopaimon.format.storage;

import com.google.common.collect.ImmutableList;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;

import java.io.IOException;

import static java.util.Objects.requireNonNull;

/**
 * HDFS and the file systems that follow its contract, where a file is published by a rename, which refuses an existing target.
 */
public final class HdfsStorage
        implements Storage
{
    private final TrinoFileSystem fileSystem;

    public HdfsStorage(TrinoFileSystem fileSystem)
    {
        this.fileSystem = requireNonNull(fileSystem, "fileSystem is null");
    }

    @Override
    public TrinoFileSystem fileSystem()
    {
        return fileSystem;
    }

    @Override
    public boolean publish(Location location, byte[] content)
            throws IOException
    {
        return moveIfAbsent(writeTemporary(location, content), location);
    }

    @Override
    public void replace(Location location, byte[] content)
            throws IOException
    {
        Location temporary = writeTemporary(location, content);
        fileSystem.deleteFile(location);
        // Losing to another replacement is the same as coming just before it
        moveIfAbsent(temporary, location);
    }

    @Override
    public void deleteIfEmpty(Location directory)
            throws IOException
    {
        try {
            // The one call that deletes a directory without its contents
            fileSystem.deleteFiles(ImmutableList.of(directory));
        }
        catch (IOException e) {
            if (fileSystem.listDirectories(directory).isEmpty() && !fileSystem.listFiles(directory).hasNext()) {
                throw e;
            }
        }
    }

    private boolean moveIfAbsent(Location temporary, Location target)
            throws IOException
    {
        try {
            fileSystem.renameFile(temporary, target);
            return true;
        }
        catch (IOException e) {
            // A lost race is reported like any other failure, and so is a lost reply
            boolean moved = !fileSystem.newInputFile(temporary).exists();
            fileSystem.deleteFile(temporary);
            if (moved || !fileSystem.newInputFile(target).exists()) {
                throw e;
            }
            return false;
        }
    }

    private Location writeTemporary(Location target, byte[] content)
            throws IOException
    {
        Location temporary = Locations.temporarySibling(target);
        fileSystem.newOutputFile(temporary).createOrOverwrite(content);
        return temporary;
    }
}

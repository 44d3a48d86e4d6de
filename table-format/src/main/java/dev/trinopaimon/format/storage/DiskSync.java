package dev.trinopaimon.format.storage;

import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Forces files and directory entries to disk.
 */
final class DiskSync
{
    private DiskSync() {}

    static void sync(Path path)
            throws IOException
    {
        // Unlike a FileChannel, it also works on the interrupted thread of a cancelled statement
        try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }

    /**
     * Makes the name of a file last. Any directory on the way to it may be as new, whoever created it.
     */
    static void syncParents(Path path, Path root)
            throws IOException
    {
        for (Path directory = path.getParent(); directory != null && directory.startsWith(root); directory = directory.getParent()) {
            sync(directory);
        }
    }

    /**
     * Makes the removal of entries from a directory last.
     */
    static void syncIfPresent(Path directory)
            throws IOException
    {
        try {
            sync(directory);
        }
        catch (NoSuchFileException _) {
            // Its entries went with it
        }
    }
}

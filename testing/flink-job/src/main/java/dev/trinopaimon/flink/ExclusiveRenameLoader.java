package dev.trinopaimon.flink;

import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.FileIOLoader;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.local.LocalFileIO;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;

/**
 * Serves {@code exclusive://} paths from the local disk with the rename that Paimon has on HDFS. Its own local rename
 * checks and then moves, which can overwrite a snapshot of another process.
 */
public final class ExclusiveRenameLoader
        implements FileIOLoader
{
    private static final long serialVersionUID = 1;

    @Override
    public String getScheme()
    {
        return "exclusive";
    }

    @Override
    public FileIO load(Path path)
    {
        return new ExclusiveRename();
    }

    private static final class ExclusiveRename
            extends LocalFileIO
    {
        private static final long serialVersionUID = 1;

        @Override
        public boolean rename(Path source, Path target)
                throws IOException
        {
            try {
                Files.createLink(toFile(target).toPath(), toFile(source).toPath());
            }
            catch (FileAlreadyExistsException _) {
                return false;
            }
            Files.delete(toFile(source).toPath());
            return true;
        }
    }
}

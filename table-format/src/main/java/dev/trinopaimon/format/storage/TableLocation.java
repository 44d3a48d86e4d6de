package dev.trinopaimon.format.storage;

import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.TablePaths;
import io.trino.filesystem.TrinoFileSystem;

/**
 * Where one branch of a table lies, and the way to it. The name is for messages.
 */
public record TableLocation(TableName name, TablePaths paths, Storage storage)
{
    public TrinoFileSystem fileSystem()
    {
        return storage.fileSystem();
    }
}

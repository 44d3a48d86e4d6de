package dev.trinopaimon.format.catalog;

import dev.trinopaimon.format.TableName;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.TrinoException;

import java.io.IOException;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_UNKNOWN;

/**
 * Moves the directories of tables. A move that reports a failure may have happened, so this looks. An {@link IOException}
 * from here means that nothing moved.
 */
final class TableMoves
{
    private TableMoves() {}

    static void move(TrinoFileSystem fileSystem, TableName name, Location source, Location target)
            throws IOException
    {
        try {
            fileSystem.renameDirectory(source, target);
        }
        catch (IOException e) {
            boolean moved;
            try {
                moved = !fileSystem.directoryExists(source).orElse(false) && fileSystem.directoryExists(target).orElse(false);
            }
            catch (IOException | RuntimeException _) {
                throw new TrinoException(PAIMON_COMMIT_UNKNOWN, "It is unknown whether table %s was moved from %s to %s: %s".formatted(name, source, target, e.getMessage()), e);
            }
            if (!moved) {
                throw e;
            }
        }
    }
}

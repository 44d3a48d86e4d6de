package dev.trinopaimon.format.catalog;

import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.path.TablePaths;
import dev.trinopaimon.format.storage.Storage;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;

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
            if (!happened(name, e, () -> !fileSystem.directoryExists(source).orElse(false) && fileSystem.directoryExists(target).orElse(false))) {
                throw e;
            }
        }
    }

    /**
     * Puts a staged table in the place of another in one step, and that one where the staged table was.
     *
     * @return false if the store cannot
     */
    static boolean swap(Storage storage, Table staged, TablePaths target)
            throws IOException
    {
        try {
            return storage.swapDirectories(staged.paths().root(), target.root());
        }
        catch (IOException e) {
            if (!happened(staged.name(), e, () -> Table.load(staged.environment(), staged.name(), target).map(Table::schema).equals(Optional.of(staged.schema())))) {
                throw e;
            }
            return true;
        }
    }

    private static boolean happened(TableName name, IOException failure, Callable<Boolean> check)
    {
        try {
            return check.call();
        }
        catch (Exception _) {
            throw new TrinoException(PAIMON_COMMIT_UNKNOWN, "It is unknown whether the change of table %s took effect: %s".formatted(name, failure.getMessage()), failure);
        }
    }
}

package dev.trinopaimon.format.catalog;

import com.google.common.collect.ImmutableSortedSet;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.storage.Storage;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableEnvironment;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes, moves and deletes the directories of tables, in the way that their store allows.
 */
public sealed interface TableDirectories
        permits ObjectDirectories, RenamedDirectories
{
    /**
     * @param database the directory in which the tables lie
     */
    static TableDirectories in(TableEnvironment environment, Location database)
    {
        Storage storage = environment.services().directoryStorage(environment.storage(), database);
        return storage.hasDirectories(database) ? new RenamedDirectories(storage, database) : new ObjectDirectories(storage);
    }

    /**
     * Writes the first schema, and returns false if the directory is a table already.
     */
    static boolean create(Table table)
    {
        Leftovers.checkNothingElse(table);
        return publishSchema(table);
    }

    /**
     * Like {@link #create}, for a directory that was checked before its files were written.
     */
    static boolean publishSchema(Table table)
    {
        boolean hasSnapshots = !table.snapshots().ids().isEmpty();
        if (!table.schemas().ids().isEmpty()) {
            return false;
        }
        if (hasSnapshots) {
            throw CatalogErrors.occupied(table.name(), table.paths().root());
        }
        return table.schemas().publish(table.schema());
    }

    /**
     * Refuses to put another table in the place of one that has tags or branches. It reads no file, since the table may be broken.
     */
    static void checkLosesNoNames(TableName name, Storage storage, Location directory)
    {
        TablePaths paths = TablePaths.main(directory);
        List<String> lost = new ArrayList<>();
        try {
            for (String file : storage.listFileNames(paths.tagDirectory())) {
                if (file.startsWith("tag-")) {
                    lost.add("tag '%s'".formatted(file.substring("tag-".length())));
                }
            }
            FileIterator files = storage.fileSystem().listFiles(paths.branchesDirectory());
            while (files.hasNext()) {
                // The name of a branch can have slashes
                Matcher matcher = Pattern.compile("/branch-(.+)/schema/schema-\\d+").matcher(files.next().location().path().substring(paths.branchesDirectory().path().length()));
                if (matcher.matches()) {
                    lost.add("branch '%s'".formatted(matcher.group(1)));
                }
            }
        }
        catch (IOException e) {
            throw TableErrors.fileSystemFailure(name, "list", directory, e);
        }
        if (!lost.isEmpty()) {
            throw TableErrors.unsupported(name, "replace", "its history cannot be kept if its partitioning changes or its metadata is damaged, so %s would be lost. Keep the partitioning, or drop them first"
                    .formatted(String.join(", ", ImmutableSortedSet.copyOf(lost))));
        }
    }

    /**
     * Returns a table for which files can be written, and which nobody sees before {@link #publish}.
     */
    Table stage(Table planned, boolean replace);

    /**
     * Commits the rows and makes the target directory hold the table. Nothing staged is left, whatever the outcome.
     *
     * @return false if another table is in the way
     */
    boolean publish(Table staged, NewRows rows, Location target, boolean replace);

    void discard(Table staged);

    /**
     * Returns false if the target is a table.
     */
    boolean move(TableName name, Location source, Location target);

    void delete(TableName name, Location directory);

    /**
     * Deletes the staged and half-dropped tables that nothing has written since the given time, and returns their number.
     */
    int removeAbandoned(Instant olderThan, boolean dryRun);
}

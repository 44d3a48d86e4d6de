package dev.trinopaimon.format.catalog;

import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.StagingArea.Purpose;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.storage.Locations;
import dev.trinopaimon.format.storage.Storage;
import dev.trinopaimon.format.store.SchemaStore;
import dev.trinopaimon.format.table.Table;
import io.airlift.log.Logger;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.time.Instant;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Verify.verify;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_UNKNOWN;
import static dev.trinopaimon.format.catalog.CatalogErrors.fileSystemFailure;

/**
 * Table directories on a store that renames. A table is filled and deleted in the staging area, so nobody sees half of one.
 */
final class RenamedDirectories
        implements TableDirectories
{
    private static final Logger log = Logger.get(RenamedDirectories.class);

    private final Storage storage;
    private final TrinoFileSystem fileSystem;
    private final StagingArea area;

    RenamedDirectories(Storage storage, Location database)
    {
        this.storage = storage;
        this.fileSystem = storage.fileSystem();
        this.area = new StagingArea(fileSystem, database);
    }

    @Override
    public Table stage(Table planned, boolean replace)
    {
        TableName name = planned.name();
        Location target = planned.paths().root();
        try {
            // Fail before the data is written, not after
            if (replace) {
                TableDirectories.checkLosesNoNames(name, storage, target);
            }
            if (!isTable(name, target) && fileSystem.listFiles(target).hasNext() && !isTable(name, target)) {
                throw CatalogErrors.occupied(name, target);
            }
            Table staged = new Table(planned.environment(), name, TablePaths.main(area.newEntry(Purpose.NEW)), planned.schema());
            verify(staged.schemas().publish(planned.schema()), "a new directory has a schema");
            return staged;
        }
        catch (IOException e) {
            throw fileSystemFailure("create table " + name, e);
        }
    }

    @Override
    public boolean publish(Table staged, NewRows rows, Location target, boolean replace)
    {
        TableName name = staged.name();
        try {
            rows.commit(staged);
            if (!replace || !isTable(name, target)) {
                return moveIfVacant(name, staged.paths().root(), target);
            }
            TableDirectories.checkLosesNoNames(name, storage, target);
            Location retired = area.newEntry(Purpose.REPLACED);
            TableMoves.move(fileSystem, name, target, retired);
            boolean published;
            try {
                published = moveIfVacant(name, staged.paths().root(), target);
            }
            catch (IOException e) {
                restore(name, retired, target);
                throw e;
            }
            catch (TrinoException e) {
                throw new TrinoException(PAIMON_COMMIT_UNKNOWN, "%s. If the table is missing, move its old files from %s back to %s. Otherwise delete them".formatted(e.getRawMessage(), retired, target), e);
            }
            // Either this table or a rival has replaced the old one
            deleteHidden(retired);
            return published;
        }
        catch (IOException e) {
            throw fileSystemFailure("create table " + name, e);
        }
        finally {
            discard(staged);
        }
    }

    @Override
    public void discard(Table staged)
    {
        checkArgument(StagingArea.holds(staged), "table %s is not staged", staged.name());
        deleteHidden(staged.paths().root());
    }

    @Override
    public boolean move(TableName name, Location source, Location target)
    {
        try {
            fileSystem.createDirectory(target.parentDirectory());
            return moveIfVacant(name, source, target);
        }
        catch (IOException e) {
            throw fileSystemFailure("rename table " + name, e);
        }
    }

    @Override
    public void delete(TableName name, Location directory)
    {
        try {
            Location retired = area.newEntry(Purpose.DROPPED);
            TableMoves.move(fileSystem, name, directory, retired);
            deleteHidden(retired);
        }
        catch (IOException e) {
            throw fileSystemFailure("drop table " + name, e);
        }
    }

    @Override
    public int removeAbandoned(Instant olderThan, boolean dryRun)
    {
        try {
            return area.removeAbandoned(olderThan, dryRun);
        }
        catch (IOException e) {
            throw fileSystemFailure("clean " + area.directory(), e);
        }
    }

    /**
     * Returns false if the target is a table. A rename never replaces a directory that has entries.
     */
    private boolean moveIfVacant(TableName name, Location source, Location target)
            throws IOException
    {
        try {
            deleteEmptyDirectories(target);
            TableMoves.move(fileSystem, name, source, target);
        }
        catch (IOException e) {
            if (!new SchemaStore(name, storage, TablePaths.main(target)).ids().isEmpty()) {
                return false;
            }
            throw e;
        }
        // HDFS moves a directory into a target that has just appeared
        Location nested = target.appendPath(source.fileName());
        if (!Locations.isLocal(target) && isTable(name, nested)) {
            fileSystem.renameDirectory(nested, source);
            return false;
        }
        return true;
    }

    private void deleteEmptyDirectories(Location directory)
            throws IOException
    {
        if (!fileSystem.listFiles(directory).hasNext()) {
            for (String child : storage.listDirectoryNames(directory)) {
                deleteEmptyDirectories(directory.appendPath(child));
            }
            storage.deleteIfEmpty(directory);
        }
    }

    private void restore(TableName name, Location retired, Location target)
    {
        try {
            fileSystem.renameDirectory(retired, target);
        }
        catch (IOException e) {
            throw new TrinoException(PAIMON_COMMIT_UNKNOWN, "Cannot replace table %s: %s. If the table is missing, move its old files from %s back to %s".formatted(name, e.getMessage(), retired, target), e);
        }
    }

    private void deleteHidden(Location location)
    {
        try {
            fileSystem.deleteDirectory(location);
        }
        catch (IOException e) {
            log.warn(e, "Cannot delete %s, which belongs to no table", location);
        }
    }

    private boolean isTable(TableName name, Location directory)
    {
        return SchemaStore.mayExist(name, storage, directory);
    }
}

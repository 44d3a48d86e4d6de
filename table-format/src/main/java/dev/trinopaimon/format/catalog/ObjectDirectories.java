package dev.trinopaimon.format.catalog;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.storage.Locations;
import dev.trinopaimon.format.storage.Storage;
import dev.trinopaimon.format.table.Table;
import io.airlift.log.Logger;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.time.Instant;
import java.util.List;

import static dev.trinopaimon.format.catalog.CatalogErrors.fileSystemFailure;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;

/**
 * Table directories on an object store, which cannot rename. The data files of a new table are written in place, where
 * they mean nothing without a schema. Its schema and its first snapshot follow at the end.
 */
final class ObjectDirectories
        implements TableDirectories
{
    private static final Logger log = Logger.get(ObjectDirectories.class);

    private final TrinoFileSystem fileSystem;

    ObjectDirectories(Storage storage)
    {
        this.fileSystem = storage.fileSystem();
    }

    @Override
    public Table stage(Table planned, boolean replace)
    {
        if (replace && !planned.schemas().ids().isEmpty()) {
            TableDirectories.checkLosesNoNames(planned.name(), planned.location().storage(), planned.paths().root());
            throw CatalogErrors.cannotReplace(planned.name(), "on an object store");
        }
        Leftovers.checkNothingElse(planned);
        planned.location().storage().checkCanPublish(planned.paths().root());
        try {
            planned.location().storage().replace(marker(planned), new byte[0]);
        }
        catch (IOException e) {
            throw fileSystemFailure("create table " + planned.name(), e);
        }
        return planned;
    }

    @Override
    public boolean publish(Table staged, NewRows rows, Location target, boolean replace)
    {
        boolean created = false;
        try {
            created = TableDirectories.publishSchema(staged);
            if (created) {
                checkStillStaged(staged);
                rows.commitOr(staged, () -> delete(staged.name(), target));
            }
            return created;
        }
        finally {
            if (!created) {
                rows.discard(staged);
            }
            discard(staged);
        }
    }

    @Override
    public void discard(Table staged)
    {
        try {
            fileSystem.deleteFile(marker(staged));
        }
        catch (IOException e) {
            log.warn(e, "Cannot delete %s", marker(staged));
        }
    }

    @Override
    public boolean move(TableName name, Location source, Location target)
    {
        throw TableErrors.unsupported(name, "rename", "its name decides where it lies, and an object store cannot move a directory. Copy it with CREATE TABLE AS. In dbt, set on_table_exists to 'replace'");
    }

    /**
     * The manifests go first, so that queries fail rather than miss rows, and the schemas last, so that a DROP can be repeated.
     */
    @Override
    public void delete(TableName name, Location directory)
    {
        TablePaths paths = TablePaths.main(directory);
        List<String> last = ImmutableList.of(paths.snapshotDirectory().fileName(), paths.schemaDirectory().fileName());
        try {
            fileSystem.deleteDirectory(paths.manifestDirectory());
            for (Location child : fileSystem.listDirectories(directory)) {
                if (!last.contains(Locations.name(child))) {
                    fileSystem.deleteDirectory(directory.appendPath(Locations.name(child)));
                }
            }
            fileSystem.deleteDirectory(paths.snapshotDirectory());
            fileSystem.deleteDirectory(directory);
        }
        catch (IOException e) {
            throw fileSystemFailure("drop table " + name, e);
        }
    }

    @Override
    public int removeAbandoned(Instant olderThan, boolean dryRun)
    {
        return 0;
    }

    /**
     * A table of the same name may have come and gone meanwhile, and taken the staged files with it.
     */
    private void checkStillStaged(Table staged)
    {
        RuntimeException failure;
        try {
            if (fileSystem.newInputFile(marker(staged)).exists()) {
                return;
            }
            failure = new TrinoException(TRANSACTION_CONFLICT, "Cannot create table %s: its directory was deleted during the statement".formatted(staged.name()));
        }
        catch (IOException e) {
            failure = fileSystemFailure("create table " + staged.name(), e);
        }
        CatalogErrors.cleanUpAfter(failure, () -> delete(staged.name(), staged.paths().root()));
        throw failure;
    }

    private static Location marker(Table staged)
    {
        return staged.paths().root().appendPath(".$new-" + staged.schema().timeMillis());
    }
}

package dev.trinopaimon.format.catalog;

import com.google.common.collect.Maps;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.storage.Storage;
import dev.trinopaimon.format.store.FileViewStore;
import dev.trinopaimon.format.store.SchemaStore;
import dev.trinopaimon.format.store.ViewStore;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableEnvironment;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static dev.trinopaimon.format.catalog.CatalogErrors.fileSystemFailure;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.SCHEMA_NOT_EMPTY;
import static java.util.Objects.requireNonNull;

/**
 * The catalog that is only the layout of a {@link Warehouse}, where a table exists if it has a schema file.
 */
public final class FileSystemCatalog
        implements Catalog
{
    // Stands in for an empty directory on an object store
    private static final String DATABASE_MARKER = ".$database";

    private final TableEnvironment environment;
    private final Storage storage;
    private final TrinoFileSystem fileSystem;
    private final Warehouse warehouse;

    public FileSystemCatalog(TableEnvironment environment, Location warehouse)
    {
        this.environment = requireNonNull(environment, "environment is null");
        this.storage = environment.storage();
        this.fileSystem = storage.fileSystem();
        this.warehouse = new Warehouse(warehouse);
    }

    @Override
    public TableEnvironment environment()
    {
        return environment;
    }

    @Override
    public List<String> listDatabases()
    {
        return listDirectoryNames(warehouse.root()).stream()
                .filter(name -> name.endsWith(Warehouse.DATABASE_SUFFIX) && !name.equals(Warehouse.DATABASE_SUFFIX))
                .map(name -> name.substring(0, name.length() - Warehouse.DATABASE_SUFFIX.length()))
                .collect(toImmutableList());
    }

    @Override
    public void createDatabase(String database)
    {
        Location location = warehouse.database(database);
        try {
            if (storage.hasDirectories(location)) {
                fileSystem.createDirectory(location);
            }
            else {
                storage.replace(location.appendPath(DATABASE_MARKER), new byte[0]);
            }
        }
        catch (IOException e) {
            throw fileSystemFailure("create schema " + database, e);
        }
    }

    @Override
    public void dropDatabase(String database)
    {
        Location location = warehouse.database(database);
        try {
            fileSystem.deleteDirectory(new StagingArea(fileSystem, location).directory());
            // Whatever is left may be a table in the making, or somebody's files
            FileIterator files = fileSystem.listFiles(location);
            while (files.hasNext()) {
                Location file = files.next().location();
                if (!file.fileName().equals(DATABASE_MARKER)) {
                    throw new TrinoException(SCHEMA_NOT_EMPTY, "Cannot drop schema %s: it still holds the file %s".formatted(database, file));
                }
            }
            fileSystem.deleteDirectory(location);
        }
        catch (IOException e) {
            throw fileSystemFailure("drop schema " + database, e);
        }
    }

    @Override
    public void renameDatabase(String source, String target)
    {
        if (!storage.hasDirectories(warehouse.root())) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot rename schema %s: an object store cannot move a directory".formatted(source));
        }
        try {
            fileSystem.renameDirectory(warehouse.database(source), warehouse.database(target));
        }
        catch (IOException e) {
            throw fileSystemFailure("rename schema %s to %s".formatted(source, target), e);
        }
    }

    @Override
    public ViewStore views()
    {
        return new FileViewStore(storage, warehouse::database);
    }

    @Override
    public List<String> listTables(String database, Predicate<String> nameFilter)
    {
        Location location = warehouse.database(database);
        return listDirectoryNames(location).stream()
                .filter(nameFilter)
                .filter(table -> SchemaStore.mayExist(new TableName(database, table), storage, location.appendPath(table)))
                .collect(toImmutableList());
    }

    @Override
    public List<String> listAllTables(String database, Executor executor)
    {
        Location location = warehouse.database(database);
        Map<String, CompletableFuture<Boolean>> lookUps = Maps.toMap(
                listDirectoryNames(location),
                table -> CompletableFuture.supplyAsync(() -> SchemaStore.mayExist(new TableName(database, table), storage, location.appendPath(table)), executor));
        return lookUps.keySet().stream().filter(table -> lookUps.get(table).join()).collect(toImmutableList());
    }

    @Override
    public Optional<Table> loadTable(TableName name)
    {
        return Table.load(environment, name, TablePaths.main(warehouse.table(name)));
    }

    @Override
    public Table planTable(TableName name, TableSchema schema)
    {
        return new Table(environment, name, TablePaths.main(warehouse.table(name)), schema);
    }

    @Override
    public boolean createTable(TableName name, TableSchema schema)
    {
        return TableDirectories.create(planTable(name, schema));
    }

    @Override
    public Table stageTable(TableName name, TableSchema schema, boolean replace)
    {
        return directories(name.database()).stage(planTable(name, schema), replace);
    }

    @Override
    public boolean publishTable(Table staged, NewRows rows, boolean replace)
    {
        return directories(staged.name().database()).publish(staged, rows, warehouse.table(staged.name()), replace);
    }

    @Override
    public void discardTable(Table staged)
    {
        directories(staged.name().database()).discard(staged);
    }

    @Override
    public boolean alterTable(Table table, TableSchema next)
    {
        return isLatest(table) && table.schemas().publish(next);
    }

    @Override
    public void renameTable(TableName source, TableName target)
    {
        if (!directories(source.database()).move(source, warehouse.table(source), warehouse.table(target))) {
            throw CatalogErrors.renameTargetExists(source, target);
        }
    }

    @Override
    public void dropTable(TableName name)
    {
        directories(name.database()).delete(name, warehouse.table(name));
    }

    @Override
    public int removeAbandonedTables(String database, Instant olderThan, boolean dryRun)
    {
        return directories(database).removeAbandoned(olderThan, dryRun);
    }

    private TableDirectories directories(String database)
    {
        return TableDirectories.in(environment, warehouse.database(database));
    }

    private List<String> listDirectoryNames(Location directory)
    {
        try {
            return storage.listDirectoryNames(directory);
        }
        catch (IOException e) {
            throw fileSystemFailure("list " + directory, e);
        }
    }
}

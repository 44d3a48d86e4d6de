package dev.trinopaimon.catalogs;

import com.google.common.base.Throwables;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.TableEnvironment;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.catalog.CatalogErrors;
import dev.trinopaimon.format.catalog.CatalogServices;
import dev.trinopaimon.format.catalog.LockedStorage;
import dev.trinopaimon.format.catalog.NewRows;
import dev.trinopaimon.format.catalog.PartitionRegistry;
import dev.trinopaimon.format.catalog.StagingArea;
import dev.trinopaimon.format.catalog.TableDirectories;
import dev.trinopaimon.format.path.TablePaths;
import dev.trinopaimon.format.schema.SchemaStore;
import dev.trinopaimon.format.schema.TableSchema;
import dev.trinopaimon.format.storage.Storage;
import dev.trinopaimon.format.view.ViewStore;
import io.airlift.log.Logger;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_METADATA;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_ERROR;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_UNKNOWN;
import static dev.trinopaimon.format.catalog.CatalogErrors.cleanUpAfter;
import static io.trino.spi.StandardErrorCode.TABLE_ALREADY_EXISTS;
import static java.util.Objects.requireNonNull;
import static java.util.UUID.randomUUID;

/**
 * A catalog whose tables are directories entered in a {@link Registry}. The files come first and go last, so an entry
 * always has a whole table behind it.
 */
public final class RegisteredCatalog
        implements Catalog
{
    private static final Logger log = Logger.get(RegisteredCatalog.class);

    private final Registry registry;
    private final TableEnvironment environment;

    /**
     * @param locking whether to take the registry's lock; absent to take it on object stores only, as Paimon does
     */
    public RegisteredCatalog(TableEnvironment environment, Registry registry, Optional<Boolean> locking)
    {
        this.registry = requireNonNull(registry, "registry is null");
        this.environment = environment.withServices(new Services(registry, locking));
    }

    @Override
    public TableEnvironment environment()
    {
        return environment;
    }

    @Override
    public List<String> listDatabases()
    {
        return registry.listDatabases();
    }

    @Override
    public void createDatabase(String database)
    {
        registry.createDatabase(database);
    }

    @Override
    public void dropDatabase(String database)
    {
        Location location = registry.databaseLocation(database);
        registry.dropDatabase(database);
        try {
            TrinoFileSystem fileSystem = storage(location).fileSystem();
            // External tables leave their files behind
            if (!fileSystem.listFiles(location).hasNext()) {
                fileSystem.deleteDirectory(location);
            }
        }
        catch (IOException | TrinoException e) {
            log.warn(e, "Cannot delete the directory of the dropped schema %s", database);
        }
    }

    @Override
    public ViewStore views()
    {
        return registry.views();
    }

    @Override
    public List<String> listTables(String database, Predicate<String> nameFilter)
    {
        return registry.listTables(database, nameFilter);
    }

    @Override
    public boolean isKnownName(TableName name)
    {
        return registry.hasTable(name);
    }

    @Override
    public boolean isForeignTable(TableName name)
    {
        return registry.isForeignTable(name);
    }

    @Override
    public Optional<Table> loadTable(TableName name)
    {
        return registry.find(name).map(entry -> Table.load(environment, name, TablePaths.main(entry.location()))
                .orElseThrow(() -> new TrinoException(PAIMON_BAD_METADATA, "Cannot read table %s: its directory %s has no schema".formatted(name, entry.location()))));
    }

    @Override
    public Table planTable(TableName name, TableSchema schema)
    {
        return tableAt(name, defaultLocation(name), schema);
    }

    @Override
    public boolean createTable(TableName name, TableSchema schema)
    {
        if (registry.find(name).isPresent()) {
            return false;
        }
        Table table = tableAt(name, vacantLocation(name), schema);
        return TableDirectories.create(table) && register(table);
    }

    @Override
    public Table stageTable(TableName name, TableSchema schema, boolean replace)
    {
        Location location = registry.find(name).map(Registry.Entry::location).orElseGet(() -> vacantLocation(name));
        return directories(location).stage(tableAt(name, location, schema), replace);
    }

    @Override
    public boolean publishTable(Table staged, NewRows rows, boolean replace)
    {
        TableName name = staged.name();
        Optional<Registry.Entry> existing;
        Location target;
        try {
            existing = registry.find(name);
            target = StagingArea.holds(staged) ? existing.map(Registry.Entry::location).orElseGet(() -> vacantLocation(name)) : staged.paths().root();
        }
        catch (RuntimeException e) {
            cleanUpAfter(e, () -> discardWithRows(staged, rows));
            throw e;
        }
        if (existing.isPresent() && !(replace && StagingArea.holds(staged))) {
            discardWithRows(staged, rows);
            return false;
        }

        Table table = tableAt(name, target, staged.schema());
        boolean published = existing.isPresent() ? replace(staged, rows, table) : publishNew(staged, rows, table);
        if (published) {
            registry.registerPartitions(table);
        }
        return published;
    }

    @Override
    public void discardTable(Table staged)
    {
        Location root = staged.paths().root();
        directories(StagingArea.holds(staged) ? root.parentDirectory() : root).discard(staged);
    }

    @Override
    public boolean alterTable(Table table, TableSchema next)
    {
        return isLatest(table) && redefine(table.withSchema(next), Optional.of(table.schema()), () -> table.schemas().publish(next));
    }

    @Override
    public void renameTable(TableName source, TableName target)
    {
        Location from = existing(source).location();
        if (registry.recordsLocations()) {
            renameEntry(source, target);
            return;
        }
        Location to = defaultLocation(target);
        if (!directories(from).move(source, from, to)) {
            throw CatalogErrors.renameTargetExists(source, target);
        }
        try {
            renameEntry(source, target);
        }
        catch (RuntimeException e) {
            cleanUpAfter(e, () -> registry.find(source).ifPresent(_ -> directories(to).move(target, to, from)));
            throw e;
        }
    }

    @Override
    public void dropTable(TableName name)
    {
        Registry.Entry entry = existing(name);
        Location location = entry.location();
        // Asked first too, so that a table whose files are out of reach stays whole
        boolean deleteFiles = entry.ownsFiles() && hasFiles(name, location);
        registry.unregister(name, entry);
        // A Hive metastore deletes the files that it can reach
        if (deleteFiles && hasFiles(name, location)) {
            directories(location).delete(name, location);
        }
    }

    @Override
    public int removeAbandonedTables(String database, Instant olderThan, boolean dryRun)
    {
        return TableDirectories.in(environment, registry.databaseLocation(database)).removeAbandoned(olderThan, dryRun);
    }

    @Override
    public void close()
    {
        registry.close();
    }

    private boolean publishNew(Table staged, NewRows rows, Table table)
    {
        Location target = table.paths().root();
        try {
            if (!directories(target).publish(staged, rows, target, false)) {
                return false;
            }
        }
        catch (TrinoException e) {
            if (!StagingArea.holds(staged) && e.getErrorCode().equals(PAIMON_COMMIT_UNKNOWN.toErrorCode())) {
                // Without an entry there is no table, whatever became of the snapshot
                cleanUpAfter(e, () -> directories(target).delete(table.name(), target));
                throw new TrinoException(PAIMON_COMMIT_ERROR, "Cannot create table %s: %s".formatted(table.name(), Throwables.getRootCause(e)), e);
            }
            throw e;
        }
        return register(table);
    }

    private boolean replace(Table staged, NewRows rows, Table table)
    {
        Location target = table.paths().root();
        try {
            return redefine(table, storedSchema(table), () -> directories(target).publish(staged, rows, target, true));
        }
        finally {
            discardTable(staged);
        }
    }

    /**
     * The metastore comes first, because it may refuse a definition, and a published schema cannot be taken back.
     */
    private boolean redefine(Table next, Optional<TableSchema> previous, BooleanSupplier publish)
    {
        registry.describe(next, previous);
        Runnable restore = () -> storedSchema(next).ifPresent(stored -> registry.describe(next.withSchema(stored), Optional.of(next.schema())));
        try {
            if (publish.getAsBoolean()) {
                return true;
            }
        }
        catch (RuntimeException e) {
            cleanUpAfter(e, restore);
            throw e;
        }
        restore.run();
        return false;
    }

    /**
     * Deletes the new directory unless the table is, or may be, registered.
     */
    private boolean register(Table table)
    {
        Location location = table.paths().root();
        Runnable delete = () -> directories(location).delete(table.name(), location);
        try {
            if (registry.register(table)) {
                return true;
            }
        }
        catch (RuntimeException e) {
            cleanUpAfter(e, () -> registry.find(table.name()).ifPresentOrElse(_ -> {}, delete));
            throw e;
        }
        // A rival may have registered this very directory
        if (registry.isForeignTable(table.name()) || registry.find(table.name()).filter(entry -> entry.location().path().equals(location.path())).isEmpty()) {
            delete.run();
        }
        return false;
    }

    private void discardWithRows(Table staged, NewRows rows)
    {
        rows.discard(staged);
        discardTable(staged);
    }

    private void renameEntry(TableName source, TableName target)
    {
        if (!registry.rename(source, target)) {
            throw CatalogErrors.renameTargetExists(source, target);
        }
    }

    private Location vacantLocation(TableName name)
    {
        Location location = defaultLocation(name);
        if (registry.recordsLocations()) {
            // A renamed or external table can keep the directory of its former name
            return hasFiles(name, location) ? location.appendSuffix("-" + randomUUID()) : location;
        }
        if (!new SchemaStore(name, storage(location), TablePaths.main(location)).ids().isEmpty() && registry.find(name).isEmpty()) {
            throw new TrinoException(TABLE_ALREADY_EXISTS, "Cannot create table %s: %s holds a table that the catalog does not list".formatted(name, location));
        }
        return location;
    }

    private boolean hasFiles(TableName name, Location directory)
    {
        try {
            return storage(directory).fileSystem().listFiles(directory).hasNext();
        }
        catch (IOException e) {
            throw TableErrors.fileSystemFailure(name, "list", directory, e);
        }
    }

    private Location defaultLocation(TableName name)
    {
        return TablePaths.child(registry.databaseLocation(name.database()), name.table());
    }

    private Registry.Entry existing(TableName name)
    {
        return registry.find(name).orElseThrow(() -> new TableNotFoundException(new SchemaTableName(name.database(), name.table())));
    }

    private Table tableAt(TableName name, Location location, TableSchema schema)
    {
        return new Table(environment, name, TablePaths.main(location), schema);
    }

    private TableDirectories directories(Location table)
    {
        return TableDirectories.in(environment, table.parentDirectory());
    }

    private Storage storage(Location directory)
    {
        return environment.storage().including(directory);
    }

    private static Optional<TableSchema> storedSchema(Table table)
    {
        try {
            return table.loadBranch(TablePaths.MAIN_BRANCH).map(Table::schema);
        }
        catch (TrinoException _) {
            // A broken table can still be replaced
            return Optional.empty();
        }
    }

    private record Services(Registry registry, Optional<Boolean> locking)
            implements CatalogServices
    {
        @Override
        public Storage storage(Storage shared, Location directory)
        {
            return shared.including(directory);
        }

        @Override
        public Storage storage(Storage shared, TableName name, TablePaths paths, boolean served)
        {
            Storage storage = shared.including(paths.root());
            boolean locked = locking.orElseGet(() -> !storage.hasDirectories(paths.root()));
            return locked ? new LockedStorage(storage, registry.lock(), name, paths.branch()) : storage;
        }

        @Override
        public Optional<PartitionRegistry> partitions()
        {
            return Optional.of(registry.partitions());
        }
    }
}

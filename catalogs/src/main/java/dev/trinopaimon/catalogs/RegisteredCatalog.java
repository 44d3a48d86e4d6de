package dev.trinopaimon.catalogs;

import com.google.common.base.Throwables;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.catalog.CatalogErrors;
import dev.trinopaimon.format.catalog.NewRows;
import dev.trinopaimon.format.catalog.TableDirectories;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.store.ViewStore;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableEnvironment;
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
import java.util.function.Predicate;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_METADATA;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_UNKNOWN;
import static io.trino.spi.StandardErrorCode.CONFIGURATION_INVALID;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static java.util.Objects.requireNonNull;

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
    private final TablePlaces places;
    private final Registration registration;

    /**
     * @param locking whether to take the registry's lock; absent to take it on object stores only, as Paimon does
     */
    public RegisteredCatalog(TableEnvironment environment, Registry registry, Optional<Boolean> locking, boolean externalTables)
    {
        this.registry = requireNonNull(registry, "registry is null");
        this.environment = environment.withServices(new RegistryServices(registry, locking));
        this.places = new TablePlaces(this.environment, registry);
        this.registration = new Registration(registry, places, externalTables);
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
            TrinoFileSystem fileSystem = places.storage(location).fileSystem();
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
        return places.tableAt(name, places.defaultLocation(name), schema);
    }

    @Override
    public boolean createTable(TableName name, TableSchema schema)
    {
        return registration.create(name, schema);
    }

    @Override
    public Table stageTable(TableName name, TableSchema schema, boolean replace)
    {
        return registration.stage(name, schema, replace);
    }

    @Override
    public boolean publishTable(Table staged, NewRows rows, boolean replace)
    {
        return registration.publish(staged, rows, replace);
    }

    @Override
    public void discardTable(Table staged)
    {
        registration.discard(staged);
    }

    @Override
    public boolean alterTable(Table table, TableSchema next)
    {
        return isLatest(table) && registration.alter(table, next);
    }

    @Override
    public void renameTable(TableName source, TableName target)
    {
        Location from = existing(source).location();
        if (registry.recordsLocations()) {
            renameEntry(source, target);
            return;
        }
        Location to = places.defaultLocation(target);
        if (!places.directories(from).move(source, from, to)) {
            throw CatalogErrors.renameTargetExists(source, target);
        }
        try {
            renameEntry(source, target);
        }
        catch (RuntimeException e) {
            try {
                registry.find(source).ifPresent(_ -> places.directories(to).move(target, to, from));
            }
            catch (RuntimeException _) {
                throw new TrinoException(PAIMON_COMMIT_UNKNOWN, "It is unknown whether table %s was renamed: %s. If it is still listed under that name, move %s back to %s".formatted(source, e.getMessage(), to, from), e);
            }
            throw e;
        }
    }

    @Override
    public boolean registerTable(TableName name, Location location)
    {
        if (!registry.recordsLocations()) {
            throw CatalogErrors.holdsNoLocations("register", name);
        }
        Table table = Table.load(environment, name, TablePaths.main(location)).orElseThrow(() -> CatalogErrors.noTableAt(name, location));
        if (!registry.register(table, true)) {
            return false;
        }
        registry.registerPartitions(table);
        return true;
    }

    @Override
    public void unregisterTable(TableName name)
    {
        if (!registry.recordsLocations()) {
            throw CatalogErrors.holdsNoLocations("unregister", name);
        }
        registry.unregister(name);
    }

    @Override
    public void dropTable(TableName name)
    {
        Registry.Entry entry = existing(name);
        Location location = entry.location();
        // Asked first, so that a table whose files are out of reach stays whole
        boolean deleteFiles = entry.ownsFiles() && places.hasFiles(name, location);
        // The entry goes first, because the metastore may refuse that
        registry.unregister(name);
        try {
            if (deleteFiles) {
                places.directories(location).delete(name, location);
            }
        }
        catch (TrinoException e) {
            throw new TrinoException(e::getErrorCode, "Table %s was dropped, but its files remain. Delete %s: %s".formatted(name, location, Throwables.getRootCause(e)), e);
        }
    }

    @Override
    public int removeAbandonedTables(String database, Instant olderThan, boolean dryRun)
    {
        try {
            return TableDirectories.in(environment, registry.databaseLocation(database)).removeAbandoned(olderThan, dryRun);
        }
        catch (TrinoException e) {
            // A schema of external tables may lie on a store that this catalog cannot reach, and so never staged a table in
            if (e.getErrorCode().equals(CONFIGURATION_INVALID.toErrorCode()) || e.getErrorCode().equals(PERMISSION_DENIED.toErrorCode())) {
                return 0;
            }
            throw e;
        }
    }

    @Override
    public void close()
    {
        registry.close();
    }

    private void renameEntry(TableName source, TableName target)
    {
        if (!registry.rename(source, target)) {
            throw CatalogErrors.renameTargetExists(source, target);
        }
    }

    private Registry.Entry existing(TableName name)
    {
        return registry.find(name).orElseThrow(() -> new TableNotFoundException(new SchemaTableName(name.database(), name.table())));
    }
}

package dev.trinopaimon.catalogs;

import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.TableDirectories;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.storage.Storage;
import dev.trinopaimon.format.store.SchemaStore;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableEnvironment;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.io.IOException;

import static io.trino.spi.StandardErrorCode.TABLE_ALREADY_EXISTS;
import static java.util.UUID.randomUUID;

/**
 * Where the tables of a {@link Registry} lie, or will.
 */
record TablePlaces(TableEnvironment environment, Registry registry)
{
    Location vacantLocation(TableName name)
    {
        Location location = defaultLocation(name);
        if (new SchemaStore(name, storage(location), TablePaths.main(location)).ids().isEmpty()) {
            return location;
        }
        if (registry.recordsLocations()) {
            // A renamed or external table can keep the directory of its former name
            return location.appendSuffix("-" + randomUUID());
        }
        if (registry.find(name).isEmpty()) {
            throw new TrinoException(TABLE_ALREADY_EXISTS, "Cannot create table %s: %s holds a table that the catalog does not list".formatted(name, location));
        }
        return location;
    }

    boolean hasFiles(TableName name, Location directory)
    {
        try {
            return storage(directory).fileSystem().listFiles(directory).hasNext();
        }
        catch (IOException e) {
            throw TableErrors.fileSystemFailure(name, "list", directory, e);
        }
    }

    Location defaultLocation(TableName name)
    {
        return TablePaths.child(registry.databaseLocation(name.database()), name.table());
    }

    Table tableAt(TableName name, Location location, TableSchema schema)
    {
        return new Table(environment, name, TablePaths.main(location), schema);
    }

    TableDirectories directories(Location table)
    {
        return TableDirectories.in(environment, table.parentDirectory());
    }

    Storage storage(Location directory)
    {
        return environment.storage().including(directory);
    }
}

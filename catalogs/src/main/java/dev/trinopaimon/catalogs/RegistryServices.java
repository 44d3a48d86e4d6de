package dev.trinopaimon.catalogs;

import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.LockedStorage;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.storage.Storage;
import dev.trinopaimon.format.table.CatalogServices;
import dev.trinopaimon.format.table.PartitionRegistry;
import io.trino.filesystem.Location;

import java.util.Optional;

/**
 * Gives the tables of a {@link Registry} its lock and its list of partitions, and access to wherever it has placed them.
 */
record RegistryServices(Registry registry, Optional<Boolean> locking)
        implements CatalogServices
{
    @Override
    public Storage directoryStorage(Storage shared, Location directory)
    {
        return shared.including(directory);
    }

    @Override
    public Storage tableStorage(Storage shared, TableName name, TablePaths paths, Optional<String> serverId)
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

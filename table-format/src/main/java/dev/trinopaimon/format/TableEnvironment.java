package dev.trinopaimon.format;

import dev.trinopaimon.format.catalog.CatalogServices;
import dev.trinopaimon.format.manifest.ManifestCache;
import dev.trinopaimon.format.path.TablePaths;
import dev.trinopaimon.format.storage.Storage;

import java.time.ZoneId;
import java.util.Optional;

/**
 * What a catalog's tables need from the process that opens them.
 *
 * @param zone stands in for the JVM zone wherever Paimon's files depend on that of their writer
 * @param serverId set for one table whose snapshots a server keeps
 */
public record TableEnvironment(Storage storage, ManifestCache manifestCache, ZoneId zone, CatalogServices services, Optional<String> serverId)
{
    public TableEnvironment(Storage storage, ManifestCache manifestCache, ZoneId zone)
    {
        this(storage, manifestCache, zone, CatalogServices.NONE, Optional.empty());
    }

    public TableEnvironment withServices(CatalogServices services)
    {
        return new TableEnvironment(storage, manifestCache, zone, services, serverId);
    }

    public TableEnvironment withServerId(Optional<String> serverId)
    {
        return new TableEnvironment(storage, manifestCache, zone, services, serverId);
    }

    Storage storageOf(TableName name, TablePaths paths)
    {
        return services.tableStorage(storage, name, paths, serverId.isPresent());
    }
}

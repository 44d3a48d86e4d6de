package dev.trinopaimon.format.table;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.semantics.CatalogRules;
import dev.trinopaimon.format.storage.Storage;
import io.trino.filesystem.Location;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a catalog does for its tables besides naming them.
 */
public interface CatalogServices
{
    CatalogServices NONE = new CatalogServices() {};

    /**
     * The way to a directory that the catalog has named.
     */
    default Storage directoryStorage(Storage shared, Location directory)
    {
        return shared;
    }

    /**
     * The way to one table's files.
     *
     * @param serverId present if a {@link SnapshotServer} keeps the table's history
     */
    default Storage tableStorage(Storage shared, TableName name, TablePaths paths, Optional<String> serverId)
    {
        return directoryStorage(shared, paths.root());
    }

    /**
     * @param tableId the server's own id of the table
     */
    default SnapshotServer snapshotServer(String tableId)
    {
        throw new IllegalStateException("This catalog keeps no snapshots");
    }

    /**
     * The options that the catalog holds a branch to, whatever its schema files say.
     */
    default Map<String, String> imposedOptions(TableName name, String branch, Map<String, String> imposedOnMain)
    {
        return ImmutableMap.of();
    }

    /**
     * Whether some tables may come with {@link CatalogRules}.
     */
    default boolean hasRules()
    {
        return false;
    }

    /**
     * Fails unless the columns may be read, and returns the rules for reading them.
     */
    default CatalogRules authorize(TableName name, List<String> columns)
    {
        return CatalogRules.NONE;
    }

    /**
     * Absent if the catalog cannot tell whether a metastore lists the partitions of its tables.
     */
    default Optional<PartitionRegistry> partitions()
    {
        return Optional.empty();
    }
}

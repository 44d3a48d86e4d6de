package dev.trinopaimon.format.table;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.memory.NodeMemory;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.storage.ReadAhead;
import dev.trinopaimon.format.storage.Storage;
import dev.trinopaimon.format.store.ManifestCache;

import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;

/**
 * What a catalog's tables need from the process that opens them.
 *
 * @param zone stands in for the JVM zone wherever Paimon's files depend on that of their writer
 * @param serverId set for one table whose snapshots a server keeps
 * @param imposedOptions what the catalog demands of that table on every branch and under every schema, whatever the files say
 */
public record TableEnvironment(Storage storage, ManifestCache manifestCache, ReadAhead readAhead, ZoneId zone, NodeMemory memory, CatalogServices services, Optional<String> serverId, Map<String, String> imposedOptions)
{
    public TableEnvironment(Storage storage, ManifestCache manifestCache, ZoneId zone)
    {
        this(storage, manifestCache, new ReadAhead(), zone, NodeMemory.ofProcess(NodeMemory.DEFAULT_LIMIT, NodeMemory.DEFAULT_BUFFER_LIMIT), CatalogServices.NONE, Optional.empty(), ImmutableMap.of());
    }

    public TableEnvironment withServices(CatalogServices services)
    {
        return new TableEnvironment(storage, manifestCache, readAhead, zone, memory, services, serverId, imposedOptions);
    }

    public TableEnvironment withServerId(Optional<String> serverId)
    {
        return new TableEnvironment(storage, manifestCache, readAhead, zone, memory, services, serverId, imposedOptions);
    }

    public TableEnvironment withMemory(NodeMemory memory)
    {
        return new TableEnvironment(storage, manifestCache, readAhead, zone, memory, services, serverId, imposedOptions);
    }

    public TableEnvironment imposing(Map<String, String> options)
    {
        return new TableEnvironment(storage, manifestCache, readAhead, zone, memory, services, serverId, overlay(imposedOptions, options));
    }

    /**
     * The options that count for a table whose schema has the given ones.
     */
    Map<String, String> optionsInForce(Map<String, String> stored)
    {
        return overlay(stored, imposedOptions);
    }

    private static Map<String, String> overlay(Map<String, String> lower, Map<String, String> upper)
    {
        return upper.isEmpty() ? lower : ImmutableMap.<String, String>builder().putAll(lower).putAll(upper).buildKeepingLast();
    }

    Storage storageOf(TableName name, TablePaths paths)
    {
        return services.tableStorage(storage, name, paths, serverId);
    }
}

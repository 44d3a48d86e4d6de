package dev.trinopaimon.catalogs.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.LockedStorage;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.semantics.CatalogRules;
import dev.trinopaimon.format.storage.Storage;
import dev.trinopaimon.format.table.CatalogServices;
import dev.trinopaimon.format.table.PartitionRegistry;
import dev.trinopaimon.format.table.SnapshotServer;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a REST catalog does for its tables.
 */
record RestServices(RestClient client, DataTokens tokens, QueryAuth auth)
        implements CatalogServices
{
    RestServices(RestClient client)
    {
        this(client, new DataTokens(client), new QueryAuth(client));
    }

    static RestRequest tableLookUp(TableName name)
    {
        return RestRequest.of("look up table " + name, RestOperation.GET_TABLE, name);
    }

    static Map<String, String> optionsIn(JsonNode tableEntry)
    {
        return Json.textMap(Json.required(tableEntry, "schema"), "options");
    }

    @Override
    public Storage tableStorage(Storage shared, TableName name, TablePaths paths, Optional<String> serverId)
    {
        Storage storage = tokens.storageOf(shared, name, serverId, paths.root());
        // The server settles the races that matter, so tags need not be refused on a store without conditional puts
        return serverId.isPresent() ? new LockedStorage(storage, _ -> () -> {}, name, paths.branch()) : storage;
    }

    @Override
    public SnapshotServer snapshotServer(String tableId)
    {
        return new RestSnapshots(client, tableId);
    }

    @Override
    public Map<String, String> imposedOptions(TableName name, String branch, Map<String, String> imposedOnMain)
    {
        RestReply reply = client.send(tableLookUp(name.ofBranch(branch)));
        return reply.isMissing() ? ImmutableMap.of() : auth.imposedOnBranch(name, branch, reply.parse(RestServices::optionsIn), imposedOnMain);
    }

    @Override
    public boolean hasRules()
    {
        return true;
    }

    @Override
    public CatalogRules authorize(TableName name, List<String> columns)
    {
        return auth.authorize(name, columns);
    }

    @Override
    public Optional<PartitionRegistry> partitions()
    {
        return Optional.of(PartitionRegistry.NONE);
    }
}

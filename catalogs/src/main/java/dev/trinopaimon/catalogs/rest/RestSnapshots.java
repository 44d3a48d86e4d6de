package dev.trinopaimon.catalogs.rest;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trinopaimon.catalogs.MetastoreValues;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.manifest.DataFileMeta;
import dev.trinopaimon.format.manifest.FileKind;
import dev.trinopaimon.format.manifest.ManifestEntry;
import dev.trinopaimon.format.snapshot.Snapshot;
import dev.trinopaimon.format.snapshot.SnapshotJson;
import dev.trinopaimon.format.snapshot.SnapshotServer;
import dev.trinopaimon.format.storage.PublishRefusedException;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

/**
 * The history of one table as its REST catalog keeps it.
 */
record RestSnapshots(RestClient client, String tableId)
        implements SnapshotServer
{
    @Override
    public Optional<Snapshot> latest(Table table)
    {
        String action = "read the latest snapshot of " + table.name();
        RestClient.Reply reply = client.get(action, RestNames.branchPath(table, "snapshot"));
        if (reply.status() == HttpURLConnection.HTTP_NOT_IMPLEMENTED) {
            return table.snapshots().latestFile();
        }
        // Any other 404 means that the table is gone, and must not pass for an empty one
        if (reply.isMissing() && reply.body().path("resourceType").asText().equals("SNAPSHOT")) {
            return Optional.empty();
        }
        return client.parse(action, reply, body -> Json.optional(body, "snapshot").map(latest -> SnapshotJson.read(Json.required(latest, "snapshot").toString())));
    }

    @Override
    public boolean commit(Table table, Optional<Snapshot> parent, Snapshot snapshot)
            throws IOException
    {
        String action = "commit to table " + table.name();
        ObjectNode request = Json.newObject().put("tableId", tableId);
        parent.flatMap(Snapshot::uuid).ifPresent(uuid -> request.put("baseSnapshotUuid", uuid));
        request.set("snapshot", Json.parse(SnapshotJson.write(snapshot)));
        ArrayNode statistics = request.putArray("statistics");
        MetastoreValues.changes(table, snapshot).forEach((partition, files) -> describe(statistics.addObject(), table.partitionNames().texts(partition), files));

        boolean refused = false;
        try {
            RestClient.Reply reply = client.post(action, RestNames.branchPath(table, "commit"), request);
            refused = isRefusal(reply.status());
            // A proxy may have sent the request twice, and returned the second reply
            return client.parse(action, reply, body -> Json.required(body, "success").asBoolean()) || table.snapshots().find(snapshot.id()).filter(snapshot::isSameCommit).isPresent();
        }
        catch (TrinoException e) {
            if (refused) {
                throw new PublishRefusedException(e::getErrorCode, e.getRawMessage());
            }
            throw new IOException(e.getRawMessage(), e);
        }
    }

    @Override
    public void rollBack(Table table, Snapshot target, Optional<String> tag)
    {
        ObjectNode request = Json.newObject();
        ObjectNode instant = request.putObject("instant");
        tag.ifPresentOrElse(name -> instant.put("type", "tag").put("tagName", name), () -> instant.put("type", "snapshot").put("snapshotId", target.id()));
        String action = "roll back table " + table.name();
        client.check(action, client.post(action, RestNames.branchPath(table, "rollback"), request));
    }

    @Override
    public void createBranch(Table main, String name, Optional<String> tag)
    {
        ObjectNode request = Json.newObject().put("branch", name);
        tag.ifPresent(start -> request.put("fromTag", start));
        String action = "create branch '%s' of table %s".formatted(name, main.name());
        client.check(action, client.post(action, RestNames.branchPath(main, "branches"), request));
    }

    @Override
    public void dropBranch(Table main, String name)
    {
        String action = "drop branch '%s' of table %s".formatted(name, main.name());
        client.check(action, client.delete(action, RestNames.branchPath(main, "branches", name)));
    }

    /**
     * After a time-out or a conflict, the commit may have been made.
     */
    private static boolean isRefusal(int status)
    {
        return status == HttpURLConnection.HTTP_NOT_IMPLEMENTED || (status / 100 == 4 && status != HttpURLConnection.HTTP_CLIENT_TIMEOUT && status != HttpURLConnection.HTTP_CONFLICT);
    }

    /**
     * What the commit adds to a partition's figures.
     */
    private static void describe(ObjectNode node, Map<String, String> partition, List<ManifestEntry> files)
    {
        partition.forEach(node.putObject("spec")::put);
        node.put("recordCount", sum(files, DataFileMeta::rowCount))
                .put("fileSizeInBytes", sum(files, DataFileMeta::fileSize))
                .put("fileCount", sum(files, _ -> 1))
                .put("lastFileCreationTime", System.currentTimeMillis())
                .put("totalBuckets", files.getLast().totalBuckets());
    }

    private static long sum(List<ManifestEntry> files, ToLongFunction<DataFileMeta> figure)
    {
        return files.stream().mapToLong(entry -> (entry.kind() == FileKind.ADD ? 1 : -1) * figure.applyAsLong(entry.file())).sum();
    }
}

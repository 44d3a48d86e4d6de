package dev.trinopaimon.catalogs.rest;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trinopaimon.catalogs.MetastoreValues;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.codec.SnapshotJson;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.FileKind;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.storage.PublishRefusedException;
import dev.trinopaimon.format.table.SnapshotServer;
import dev.trinopaimon.format.table.Table;
import io.trino.spi.TrinoException;

import java.io.IOException;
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
        RestReply reply = client.send(RestRequest.of("read the latest snapshot of " + table.name(), RestOperation.GET_SNAPSHOT, RestNames.branchOf(table.location())));
        if (reply.isNotImplemented()) {
            return table.snapshots().latestFile();
        }
        // Any other 404 means that the table is gone, and must not pass for an empty one
        if (reply.isMissing() && reply.resourceType().equals("SNAPSHOT")) {
            return Optional.empty();
        }
        return reply.parse(body -> Json.optional(body, "snapshot").map(latest -> SnapshotJson.read(Json.required(latest, "snapshot").toString())));
    }

    @Override
    public boolean commit(Table table, Optional<Snapshot> parent, Snapshot snapshot)
            throws IOException
    {
        ObjectNode request = Json.newObject().put("tableId", tableId);
        parent.flatMap(Snapshot::uuid).ifPresent(uuid -> request.put("baseSnapshotUuid", uuid));
        request.set("snapshot", Json.parse(SnapshotJson.write(snapshot)));
        ArrayNode statistics = request.putArray("statistics");
        MetastoreValues.changes(table, snapshot).forEach((partition, files) -> describe(statistics.addObject(), table.semantics().partitionNames().texts(partition), files));

        boolean refused = false;
        try {
            RestReply reply = client.send(RestRequest.of("commit to table " + table.name(), RestOperation.COMMIT, RestNames.branchOf(table.location())).withBody(request));
            // A conflict may be with this very commit
            refused = !reply.isSuccess() && !reply.inDoubt() && !reply.isTaken();
            return reply.parse(body -> Json.required(body, "success").asBoolean()) || wasCommittedEarlier(table, snapshot, reply);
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
        // With this the server refuses a repeated request, which would discard what was committed after the first
        latest(table).ifPresent(latest -> request.put("fromSnapshot", latest.id()));
        client.send(RestRequest.of("roll back table " + table.name(), RestOperation.ROLL_BACK, RestNames.branchOf(table.location())).withBody(request)).check();
    }

    @Override
    public void createBranch(Table main, String name, Optional<String> tag)
    {
        ObjectNode request = Json.newObject().put("branch", name);
        tag.ifPresent(start -> request.put("fromTag", start));
        String action = "create branch '%s' of table %s".formatted(name, main.name());
        client.send(RestRequest.of(action, RestOperation.CREATE_BRANCH, main.name()).withBody(request)).check();
    }

    @Override
    public void dropBranch(Table main, String name)
    {
        String action = "drop branch '%s' of table %s".formatted(name, main.name());
        client.drop(RestRequest.of(action, RestOperation.DROP_BRANCH, main.name().database(), main.name().table(), name));
    }

    /**
     * The server also turns down a commit that it has made already, after a retry of ours or of a proxy.
     *
     * @throws IOException if an earlier try may have been committed, and its snapshot is gone again
     */
    private static boolean wasCommittedEarlier(Table table, Snapshot snapshot, RestReply reply)
            throws IOException
    {
        Optional<Snapshot> winner = table.snapshots().find(snapshot.id());
        if (winner.isEmpty() && reply.inDoubt()) {
            throw new IOException("%s: it turned down a repeated commit%s".formatted(reply.failureText(), RestReply.DOUBT));
        }
        return winner.filter(snapshot::isSameCommit).isPresent();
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

package dev.trinopaimon.format.codec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Ints;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.model.CommitKind;
import dev.trinopaimon.format.model.ManifestListRef;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.SnapshotProperties;
import dev.trinopaimon.format.model.TablePaths;

public final class SnapshotJson
{
    private SnapshotJson() {}

    public static Snapshot read(String json)
    {
        JsonNode node = Json.parse(json);
        return new Snapshot(
                Ints.checkedCast(Json.optionalLong(node, "version").orElse(1)),
                Json.requiredLong(node, "id"),
                Json.optionalText(node, "uuid"),
                Json.requiredLong(node, "schemaId"),
                readList(node, "baseManifestList"),
                readList(node, "deltaManifestList"),
                Json.optional(node, "changelogManifestList").map(_ -> readList(node, "changelogManifestList")),
                Json.optionalText(node, "indexManifest").map(TablePaths::checkFileName),
                Json.required(node, "commitUser").asText(),
                Json.requiredLong(node, "commitIdentifier"),
                CommitKind.valueOf(Json.required(node, "commitKind").asText()),
                Json.requiredLong(node, "timeMillis"),
                Json.optionalLong(node, "totalRecordCount"),
                Json.optionalLong(node, "deltaRecordCount"),
                Json.optionalLong(node, "changelogRecordCount"),
                Json.optionalLong(node, "watermark"),
                Json.optionalText(node, "statistics").map(TablePaths::checkFileName),
                Json.textMap(node, "properties"),
                Json.optionalLong(node, "nextRowId"));
    }

    public static String write(Snapshot snapshot)
    {
        ObjectNode node = Json.newObject().put("version", snapshot.version());
        snapshot.uuid().ifPresent(uuid -> node.put("uuid", uuid));
        node.put("id", snapshot.id()).put("schemaId", snapshot.schemaId());
        writeList(node, "baseManifestList", snapshot.baseManifestList());
        writeList(node, "deltaManifestList", snapshot.deltaManifestList());
        snapshot.changelogManifestList().ifPresent(list -> writeList(node, "changelogManifestList", list));
        snapshot.indexManifest().ifPresent(name -> node.put("indexManifest", name));
        node.put("commitUser", snapshot.commitUser())
                .put("commitIdentifier", snapshot.commitIdentifier())
                .put("commitKind", snapshot.commitKind().name())
                .put("timeMillis", snapshot.timeMillis());
        snapshot.totalRecordCount().ifPresent(count -> node.put("totalRecordCount", count));
        snapshot.deltaRecordCount().ifPresent(count -> node.put("deltaRecordCount", count));
        snapshot.changelogRecordCount().ifPresent(count -> node.put("changelogRecordCount", count));
        snapshot.watermark().ifPresent(watermark -> node.put("watermark", watermark));
        snapshot.statistics().ifPresent(name -> node.put("statistics", name));
        if (!snapshot.properties().isEmpty()) {
            snapshot.properties().forEach(node.putObject("properties")::put);
        }
        snapshot.nextRowId().ifPresent(id -> node.put("nextRowId", id));
        // Not components of the record, because a copy that lacks them, such as a tag, must still equal its snapshot
        snapshot.property(SnapshotProperties.OPERATION).ifPresent(operation -> node.put("operation", operation));
        snapshot.property(SnapshotProperties.WRITER_VERSION).ifPresent(version -> node.put("writerVersion", version));
        return node.toPrettyString();
    }

    private static ManifestListRef readList(JsonNode node, String key)
    {
        return new ManifestListRef(TablePaths.checkFileName(Json.required(node, key).asText()), Json.optionalLong(node, key + "Size"));
    }

    private static void writeList(ObjectNode node, String key, ManifestListRef list)
    {
        node.put(key, list.fileName());
        list.size().ifPresent(size -> node.put(key + "Size", size));
    }
}

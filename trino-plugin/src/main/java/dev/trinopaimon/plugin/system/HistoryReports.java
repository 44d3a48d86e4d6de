package dev.trinopaimon.plugin.system;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.common.collect.Maps;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.codec.SchemaJson;
import dev.trinopaimon.format.codec.SnapshotJson;
import dev.trinopaimon.format.model.ManifestListRef;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.SnapshotProperties;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.model.Tag;
import dev.trinopaimon.format.options.SecretOptions;
import dev.trinopaimon.format.storage.NumberedFiles;
import dev.trinopaimon.format.storage.StoredFile;
import dev.trinopaimon.format.storage.TableLocation;
import dev.trinopaimon.format.store.AnalysisStore;
import dev.trinopaimon.format.store.ConsumerStore;
import dev.trinopaimon.format.store.TagStore;
import dev.trinopaimon.format.table.BranchStore;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.type.DataField;
import io.trino.filesystem.Location;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static dev.trinopaimon.plugin.system.ReportValues.localTime;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TimestampType.TIMESTAMP_MILLIS;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * Paimon's system tables on snapshots, schemas and what points at them.
 */
final class HistoryReports
{
    private record StoredSnapshot(Snapshot snapshot, JsonNode json) {}

    private HistoryReports() {}

    static List<TableReport> all()
    {
        return ImmutableList.of(snapshots(), schemas(), options(), tags(), branches(), consumers(), statistics(), aggregationFields());
    }

    private static TableReport snapshots()
    {
        return new ListedReport<StoredSnapshot>("snapshots", _ -> ImmutableList.of(), table -> table.snapshots().ids().stream().flatMap(id -> readSnapshot(table.location(), id).stream()).iterator())
                .with("snapshot_id", BIGINT, (_, row) -> row.snapshot().id())
                .with("schema_id", BIGINT, (_, row) -> row.snapshot().schemaId())
                .with("commit_user", VARCHAR, (_, row) -> row.snapshot().commitUser())
                .with("commit_identifier", BIGINT, (_, row) -> row.snapshot().commitIdentifier())
                .with("commit_kind", VARCHAR, (_, row) -> row.snapshot().commitKind().name())
                .with("commit_time", TIMESTAMP_MILLIS, (table, row) -> localTime(table.semantics(), row.snapshot().timeMillis()))
                .with("base_manifest_list", VARCHAR, (_, row) -> row.snapshot().baseManifestList().fileName())
                .with("delta_manifest_list", VARCHAR, (_, row) -> row.snapshot().deltaManifestList().fileName())
                .with("changelog_manifest_list", VARCHAR, (_, row) -> row.snapshot().changelogManifestList().map(ManifestListRef::fileName))
                .with("total_record_count", BIGINT, (_, row) -> row.snapshot().totalRecordCount())
                .with("delta_record_count", BIGINT, (_, row) -> row.snapshot().deltaRecordCount())
                .with("changelog_record_count", BIGINT, (_, row) -> row.snapshot().changelogRecordCount())
                .with("watermark", BIGINT, (_, row) -> row.snapshot().watermark())
                .with("next_row_id", BIGINT, (_, row) -> row.snapshot().nextRowId())
                .with("operation", VARCHAR, (_, row) -> Json.optionalText(row.json(), "operation"))
                .with("writer_version", VARCHAR, (_, row) -> Json.optionalText(row.json(), "writerVersion"))
                .with("query_id", VARCHAR, (_, row) -> row.snapshot().property(SnapshotProperties.QUERY_ID))
                .with("query_user", VARCHAR, (_, row) -> row.snapshot().property(SnapshotProperties.QUERY_USER));
    }

    private static TableReport schemas()
    {
        return new ListedReport<TableSchema>("schemas", table -> table.schema().fields(), table -> Iterators.transform(table.schemas().ids().iterator(), table.schemas()::read))
                .with("schema_id", BIGINT, (_, schema) -> schema.id())
                .with("fields", VARCHAR, (_, schema) -> json(schema, "fields"))
                .with("partition_keys", VARCHAR, (_, schema) -> json(schema, "partitionKeys"))
                .with("primary_keys", VARCHAR, (_, schema) -> json(schema, "primaryKeys"))
                .with("options", VARCHAR, (_, schema) -> json(schema.withOptions(SecretOptions.mask(schema.options())), "options"))
                .with("comment", VARCHAR, (_, schema) -> schema.comment())
                .with("update_time", TIMESTAMP_MILLIS, (table, schema) -> localTime(table.semantics(), schema.timeMillis()));
    }

    private static TableReport options()
    {
        return new ListedReport<Map.Entry<String, String>>("options", _ -> ImmutableList.of(), table -> SecretOptions.mask(table.schema().options()).entrySet().iterator())
                .with("key", VARCHAR, (_, option) -> option.getKey())
                .with("value", VARCHAR, (_, option) -> option.getValue());
    }

    private static TableReport tags()
    {
        return new ListedReport<Tag>("tags", _ -> ImmutableList.of(), table -> new TagStore(table.files()).list().iterator())
                .with("tag_name", VARCHAR, (_, tag) -> tag.name())
                .with("snapshot_id", BIGINT, (_, tag) -> tag.snapshot().id())
                .with("schema_id", BIGINT, (_, tag) -> tag.snapshot().schemaId())
                .with("commit_time", TIMESTAMP_MILLIS, (table, tag) -> localTime(table.semantics(), tag.snapshot().timeMillis()))
                .with("record_count", BIGINT, (_, tag) -> tag.snapshot().totalRecordCount())
                .with("create_time", TIMESTAMP_MILLIS, (_, tag) -> tag.createTime().map(ReportValues::timestamp))
                .with("time_retained", VARCHAR, (_, tag) -> tag.retention().map(Object::toString));
    }

    private static TableReport branches()
    {
        return new ListedReport<Table>("branches", _ -> ImmutableList.of(), table -> new BranchStore(table).names().stream().flatMap(name -> table.loadBranch(name).stream()).iterator())
                .with("branch_name", VARCHAR, (_, branch) -> branch.paths().branch())
                .with("create_time", TIMESTAMP_MILLIS, (_, branch) -> localTime(branch.semantics(), creationMillis(branch)));
    }

    private static TableReport consumers()
    {
        return new ListedReport<Map.Entry<String, Long>>("consumers", _ -> ImmutableList.of(), table -> new ConsumerStore(table.location()).nextSnapshots().entrySet().iterator())
                .with("consumer_id", VARCHAR, (_, consumer) -> consumer.getKey())
                .with("next_snapshot_id", BIGINT, (_, consumer) -> consumer.getValue());
    }

    private static TableReport statistics()
    {
        return new ListedReport<JsonNode>("statistics", table -> table.schema().fields(), (table, snapshot) -> snapshot.flatMap(Snapshot::statistics).map(new AnalysisStore(table.location())::readJson).stream().iterator())
                .with("snapshot_id", BIGINT, (_, json) -> Json.optionalLong(json, "snapshotId"))
                .with("schema_id", BIGINT, (_, json) -> Json.optionalLong(json, "schemaId"))
                .with("mergedrecordcount", BIGINT, (_, json) -> Json.optionalLong(json, "mergedRecordCount"))
                .with("mergedrecordsize", BIGINT, (_, json) -> Json.optionalLong(json, "mergedRecordSize"))
                .with("colstat", VARCHAR, (_, json) -> Json.optional(json, "colStats").map(JsonNode::toString));
    }

    private static TableReport aggregationFields()
    {
        // Paimon lists the values of a column's options as its function, and their keys as the function's options
        return new ListedReport<DataField>("aggregation_fields", table -> table.schema().fields(), table -> table.schema().fields().iterator())
                .with("field_name", VARCHAR, (_, field) -> field.name())
                .with("field_type", VARCHAR, (_, field) -> field.type().toString())
                .with("function", VARCHAR, (table, field) -> optionsOf(table.schema(), field).values().toString())
                .with("function_options", VARCHAR, (table, field) -> optionsOf(table.schema(), field).keySet().toString())
                .with("comment", VARCHAR, (_, field) -> field.description());
    }

    private static Map<String, String> optionsOf(TableSchema schema, DataField field)
    {
        return Maps.filterKeys(SecretOptions.mask(schema.options()), key -> key.startsWith("fields.%s.".formatted(field.name())));
    }

    private static Optional<StoredSnapshot> readSnapshot(TableLocation table, long id)
    {
        return new NumberedFiles(table.name(), table.storage(), table.paths().snapshotDirectory(), "snapshot").find(id, json -> new StoredSnapshot(SnapshotJson.read(json), Json.parse(json)));
    }

    private static String json(TableSchema schema, String key)
    {
        return Json.required(Json.parse(SchemaJson.write(schema)), key).toString();
    }

    /**
     * When its first schema was copied. Paimon asks the directory, which not every store has.
     */
    private static long creationMillis(Table branch)
    {
        Location file = new NumberedFiles(branch.name(), branch.location().storage(), branch.paths().schemaDirectory(), "schema").location(branch.schemas().ids().getFirst());
        try {
            return StoredFile.ofTable(branch.location(), file).lastModified().toEpochMilli();
        }
        catch (IOException e) {
            throw TableErrors.metadataFailure(branch.name(), "schema", file, e);
        }
    }
}

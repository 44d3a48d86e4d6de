package dev.trinopaimon.format.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.Analysis;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.storage.MetadataFiles;
import dev.trinopaimon.format.storage.TableLocation;
import io.trino.filesystem.Location;

import java.io.IOException;
import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.lang.Math.toIntExact;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.UUID.randomUUID;

/**
 * The files in {@code statistics/}, which snapshots name.
 */
public final class AnalysisStore
{
    private final TableLocation table;

    public AnalysisStore(TableLocation table)
    {
        this.table = requireNonNull(table, "table is null");
    }

    public Analysis read(String fileName)
    {
        return MetadataFiles.readJson(table.name(), table.storage(), "statistics", location(fileName), text -> {
            JsonNode json = Json.parse(text);
            List<Analysis.Column> columns = json.path("colStats").properties().stream().map(entry -> column(entry.getKey(), entry.getValue())).collect(toImmutableList());
            return new Analysis(Json.requiredLong(json, "snapshotId"), Json.requiredLong(json, "schemaId"), Json.optionalLong(json, "mergedRecordCount"), Json.optionalLong(json, "mergedRecordSize"), columns);
        });
    }

    /**
     * The file as it is stored, with the bounds that {@link #read} leaves out.
     */
    public JsonNode readJson(String fileName)
    {
        return MetadataFiles.readJson(table.name(), table.storage(), "statistics", location(fileName), Json::parse);
    }

    /**
     * Returns the name of the new file.
     */
    public String write(Analysis analysis)
    {
        ObjectNode json = Json.newObject().put("snapshotId", analysis.snapshotId()).put("schemaId", analysis.schemaId());
        analysis.rowCount().ifPresent(value -> json.put("mergedRecordCount", value));
        analysis.sizeInBytes().ifPresent(value -> json.put("mergedRecordSize", value));
        ObjectNode columns = json.putObject("colStats");
        for (Analysis.Column column : analysis.columns()) {
            ObjectNode entry = columns.putObject(column.name()).put("colId", column.id());
            column.distinctCount().ifPresent(value -> entry.put("distinctCount", value));
            column.nullCount().ifPresent(value -> entry.put("nullCount", value));
            column.averageLength().ifPresent(value -> entry.put("avgLen", value));
        }
        String fileName = "stat-%s-0".formatted(randomUUID());
        try {
            table.storage().replace(location(fileName), json.toPrettyString().getBytes(UTF_8));
        }
        catch (IOException e) {
            throw TableErrors.writeFailure(table.name(), location(fileName), e);
        }
        return fileName;
    }

    public Location location(String fileName)
    {
        return TablePaths.child(table.paths().statisticsDirectory(), fileName);
    }

    private static Analysis.Column column(String name, JsonNode json)
    {
        return new Analysis.Column(toIntExact(Json.requiredLong(json, "colId")), name, Json.optionalLong(json, "distinctCount"), Json.optionalLong(json, "nullCount"), Json.optionalLong(json, "avgLen"));
    }
}

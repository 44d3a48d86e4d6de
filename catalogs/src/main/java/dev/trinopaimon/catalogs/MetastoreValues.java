package dev.trinopaimon.catalogs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.codec.ViewJson;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.model.View;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.storage.Locations;
import dev.trinopaimon.format.store.ManifestStore;
import dev.trinopaimon.format.table.Table;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_METADATA;
import static java.util.stream.Collectors.groupingBy;

/**
 * What all metastores exchange with the format's own types.
 */
public final class MetastoreValues
{
    private MetastoreValues() {}

    /**
     * The options and keys that Paimon copies to a metastore, for tools that read only that.
     */
    public static Map<String, String> properties(TableSchema schema)
    {
        Map<String, String> properties = new TreeMap<>(schema.options());
        if (schema.hasPrimaryKey()) {
            properties.put("primary-key", String.join(",", schema.primaryKeys()));
        }
        if (!schema.partitionKeys().isEmpty()) {
            properties.put("partition", String.join(",", schema.partitionKeys()));
        }
        return properties;
    }

    /**
     * @param owner such as "table sales.orders"
     */
    public static Location location(String owner, String text)
    {
        try {
            return Locations.parseDirectory(text);
        }
        catch (IllegalArgumentException e) {
            throw new TrinoException(PAIMON_BAD_METADATA, "The catalog has an invalid location for %s: %s".formatted(owner, e.getMessage()));
        }
    }

    public static View view(TableName name, Supplier<JsonNode> json)
    {
        try {
            return ViewJson.read(json.get());
        }
        catch (IllegalArgumentException | ArithmeticException e) {
            throw new TrinoException(PAIMON_BAD_METADATA, "Cannot read view %s: its definition is unreadable: %s".formatted(name, e.getMessage()), e);
        }
    }

    /**
     * The files that a snapshot adds and removes, by partition.
     */
    public static Map<BinaryRow, List<ManifestEntry>> changes(Table table, Snapshot snapshot)
    {
        ManifestStore manifests = table.manifests();
        return manifests.readList(snapshot.deltaManifestList()).stream()
                .flatMap(manifest -> manifests.readEntries(manifest).stream())
                .collect(groupingBy(entry -> entry.bucket().partition()));
    }
}

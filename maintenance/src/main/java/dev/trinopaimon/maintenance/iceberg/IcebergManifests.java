package dev.trinopaimon.maintenance.iceberg;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.io.Files;
import dev.trinopaimon.format.Limits;
import dev.trinopaimon.format.codec.AvroMetadataFile;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.FileKind;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.options.IcebergOptions;
import dev.trinopaimon.format.storage.Storage;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.reader.scan.ColumnBounds;
import dev.trinopaimon.reader.scan.FileStatistics;
import io.trino.filesystem.Location;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.lang.Math.toIntExact;
import static java.util.UUID.randomUUID;

/**
 * Writes the manifests and manifest lists in one folder of Iceberg metadata. A manifest is known by its record in a list.
 */
final class IcebergManifests
{
    private static final int EXISTING = 0;
    private static final int ADDED = 1;
    private static final int DELETED = 2;
    private static final int ENTRIES_PER_MANIFEST = 10_000;

    private final TableFiles table;
    private final Storage storage;
    private final Location directory;
    private final Schema entrySchema;
    private final FileStatistics statistics;

    IcebergManifests(TableFiles table, Storage storage, Location directory)
    {
        this.table = table;
        this.storage = storage;
        this.directory = directory;
        this.entrySchema = IcebergRecords.manifestEntry(table.schema().partitionFields());
        this.statistics = new FileStatistics(table);
    }

    /**
     * Returns the manifests of the next snapshot. Only those that lose a file are rewritten, and the small ones once there are
     * many.
     *
     * @param changes added and removed files
     */
    List<GenericRecord> apply(List<GenericRecord> manifests, List<ManifestEntry> changes, long snapshotId)
            throws IOException
    {
        Set<String> removed = changes.stream().filter(change -> change.kind() == FileKind.DELETE).map(change -> change.file().fileName()).collect(toImmutableSet());
        Predicate<GenericRecord> isSmall = manifest -> (int) manifest.get("added_files_count") + (int) manifest.get("existing_files_count") < ENTRIES_PER_MANIFEST / 2;
        boolean mergesSmall = manifests.stream().filter(isSmall).count() >= table.options().get(IcebergOptions.MAX_MANIFESTS);
        List<GenericRecord> next = new ArrayList<>();
        List<GenericRecord> entries = new ArrayList<>();
        for (GenericRecord manifest : manifests) {
            boolean merged = mergesSmall && isSmall.test(manifest);
            List<GenericRecord> live = merged || !removed.isEmpty() ? liveEntries(manifest) : ImmutableList.of();
            List<GenericRecord> kept = live.stream().filter(entry -> !removed.contains(fileName(dataFile(entry).get("file_path")))).toList();
            if (merged || kept.size() < live.size()) {
                kept.forEach(entry -> entry.put("status", EXISTING));
                entries.addAll(kept);
            }
            else {
                next.add(manifest);
            }
        }
        changes.stream().filter(change -> change.kind() == FileKind.ADD).forEach(change -> entries.add(entry(change, snapshotId)));
        for (List<GenericRecord> part : Lists.partition(entries, ENTRIES_PER_MANIFEST)) {
            next.add(writeManifest(part, snapshotId));
        }
        return next;
    }

    Location writeList(List<GenericRecord> manifests, long snapshotId)
            throws IOException
    {
        Location list = directory.appendPath("snap-%s-%s.avro".formatted(snapshotId, randomUUID()));
        write(list, IcebergRecords.MANIFEST_FILE, ImmutableMap.of(), manifests);
        return list;
    }

    List<GenericRecord> readList(String path)
            throws IOException
    {
        return read(path, IcebergRecords.MANIFEST_FILE);
    }

    /**
     * Finds a file of the metadata by its name, so that a path which is stored in it leads nowhere else.
     */
    Location locate(Object path)
    {
        return TablePaths.child(directory, fileName(path));
    }

    private List<GenericRecord> liveEntries(GenericRecord manifest)
            throws IOException
    {
        return read(manifest.get("manifest_path"), entrySchema).stream().filter(entry -> (int) entry.get("status") != DELETED).toList();
    }

    private GenericRecord entry(ManifestEntry change, long snapshotId)
    {
        DataFileMeta file = change.file();
        List<DataField> partitionFields = table.schema().partitionFields();
        Map<String, Object> partition = new HashMap<>();
        for (int index = 0; index < partitionFields.size(); index++) {
            String name = IcebergRecords.partitionName(partitionFields, index);
            ScalarType type = (ScalarType) partitionFields.get(index).type();
            table.semantics().partitionCodec().value(change.bucket().partition(), index).flatMap(value -> IcebergTypes.toValue(type, value)).ifPresent(value -> partition.put(name, value));
        }
        ListMultimap<String, Map<String, Object>> columns = ArrayListMultimap.create();
        for (DataField field : table.schema().fields()) {
            // The bounds of a CHAR may be padded
            if (field.type() instanceof ScalarType type && type.kind() != ScalarKind.CHAR) {
                ColumnBounds bounds = statistics.bounds(file, field.id());
                BiConsumer<String, Object> add = (name, value) -> columns.put(name, ImmutableMap.of("key", field.id(), "value", value));
                bounds.nullCount().ifPresent(count -> add.accept("null_value_counts", count));
                if (bounds.min().isPresent() && bounds.max().isPresent()) {
                    IcebergTypes.toValue(type, bounds.min().orElseThrow()).ifPresent(min -> add.accept("lower_bounds", IcebergTypes.toBytes(min)));
                    IcebergTypes.toValue(type, bounds.max().orElseThrow()).ifPresent(max -> add.accept("upper_bounds", IcebergTypes.toBytes(max)));
                }
            }
        }
        Map<String, Object> dataFile = ImmutableMap.<String, Object>builder()
                .put("content", 0)
                // Paimon finds a removed file by its own spelling of the path
                .put("file_path", table.dataPaths().dataFile(change.bucket(), file).toString().replaceFirst("^file:///", "file:/"))
                .put("file_format", Files.getFileExtension(file.fileName()))
                .put("partition", partition)
                .put("record_count", file.rowCount())
                .put("file_size_in_bytes", file.fileSize())
                .putAll(Maps.toMap(ImmutableList.of("null_value_counts", "lower_bounds", "upper_bounds"), columns::get))
                .buildOrThrow();
        return IcebergRecords.build(entrySchema, ImmutableMap.of("status", ADDED, "snapshot_id", snapshotId, "sequence_number", snapshotId, "file_sequence_number", snapshotId, "data_file", dataFile));
    }

    private GenericRecord writeManifest(List<GenericRecord> entries, long snapshotId)
            throws IOException
    {
        Location manifest = directory.appendPath(randomUUID() + "-m1.avro");
        Map<String, String> header = ImmutableMap.of(
                "schema", IcebergTypes.schema(table.schema()).toString(),
                "partition-spec", IcebergTypes.partitionFields(table.schema()).toString(),
                "partition-spec-id", "0",
                "format-version", "2",
                "content", "data");
        Map<String, Object> summary = new HashMap<>(ImmutableMap.of(
                "manifest_path", manifest.toString(),
                "manifest_length", write(manifest, entrySchema, header, entries),
                "partition_spec_id", 0,
                "content", 0,
                "sequence_number", snapshotId,
                "min_sequence_number", entries.stream().mapToLong(entry -> (long) entry.get("sequence_number")).min().orElseThrow(),
                "added_snapshot_id", snapshotId,
                "partitions", IntStream.range(0, table.schema().partitionKeys().size()).mapToObj(field -> partitionSummary(entries, field)).toList()));
        ImmutableMap.of("added", ADDED, "existing", EXISTING, "deleted", DELETED).forEach((name, status) -> {
            LongSummaryStatistics rows = entries.stream().filter(entry -> status.equals(entry.get("status"))).mapToLong(entry -> (long) dataFile(entry).get("record_count")).summaryStatistics();
            summary.put(name + "_files_count", toIntExact(rows.getCount()));
            summary.put(name + "_rows_count", rows.getSum());
        });
        return IcebergRecords.build(IcebergRecords.MANIFEST_FILE, summary);
    }

    private static Map<String, Object> partitionSummary(List<GenericRecord> entries, int field)
    {
        List<Object> values = entries.stream().flatMap(entry -> Stream.ofNullable(((GenericRecord) dataFile(entry).get("partition")).get(field))).toList();
        Comparator<Object> order = (left, right) -> switch (left) {
            case Utf8 text -> text.compareTo((Utf8) right);
            case Boolean flag -> flag.compareTo((Boolean) right);
            default -> Long.compare(((Number) left).longValue(), ((Number) right).longValue());
        };
        Map<String, Object> summary = new HashMap<>(ImmutableMap.of("contains_null", values.size() < entries.size(), "contains_nan", false));
        values.stream().min(order).ifPresent(min -> summary.put("lower_bound", IcebergTypes.toBytes(min)));
        values.stream().max(order).ifPresent(max -> summary.put("upper_bound", IcebergTypes.toBytes(max)));
        return summary;
    }

    private long write(Location file, Schema schema, Map<String, String> header, List<GenericRecord> records)
            throws IOException
    {
        byte[] content = AvroMetadataFile.write(schema, AvroMetadataFile.codec(table.options().get(IcebergOptions.MANIFEST_COMPRESSION)), header, records.iterator(), Long.MAX_VALUE);
        storage.fileSystem().newOutputFile(file).createOrOverwrite(content);
        return content.length;
    }

    private List<GenericRecord> read(Object path, Schema schema)
            throws IOException
    {
        return AvroMetadataFile.read(storage.readAll(locate(path), Limits.MAX_MANIFEST_BYTES), stored -> IcebergRecords.build(schema, stored));
    }

    private static GenericRecord dataFile(GenericRecord entry)
    {
        return (GenericRecord) entry.get("data_file");
    }

    private static String fileName(Object path)
    {
        return path.toString().substring(path.toString().lastIndexOf('/') + 1);
    }
}

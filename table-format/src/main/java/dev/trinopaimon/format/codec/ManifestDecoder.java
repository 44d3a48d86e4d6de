package dev.trinopaimon.format.codec;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.DeletionVectorMeta;
import dev.trinopaimon.format.model.FileKind;
import dev.trinopaimon.format.model.FileSource;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.model.IndexManifestEntry;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.ManifestFileMeta;
import dev.trinopaimon.format.model.SimpleStats;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarType;
import io.trino.filesystem.Location;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.LongFunction;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * Turns stored records into manifest objects. Each partition and key is checked against the schema that wrote it, so
 * the result does not depend on who reads it, and can be cached.
 */
public final class ManifestDecoder
{
    private final LongFunction<TableSchema> schemas;
    private final Map<Long, Layout> layouts = new HashMap<>();

    private record Layout(RowCodec partitionCodec, List<DataField> keyFields, Map<BinaryRow, BinaryRow> canonicalPartitions) {}

    public ManifestDecoder(LongFunction<TableSchema> schemas)
    {
        this.schemas = schemas;
    }

    public ManifestFileMeta manifestFile(MetadataRecord record)
    {
        checkVersion(record, ManifestEncoder.MANIFEST_VERSION);
        SimpleStats partitionStats = stats(record.nested("_PARTITION_STATS"));
        if (partitionStats.minValues().fieldCount() > 0) {
            List<DataField> fields = layout(record.number("_SCHEMA_ID")).partitionCodec().fields();
            checkDecodes(partitionStats.minValues(), fields);
            checkDecodes(partitionStats.maxValues(), fields);
        }
        return new ManifestFileMeta(
                fileName(record.text("_FILE_NAME")),
                record.number("_FILE_SIZE"),
                record.number("_NUM_ADDED_FILES"),
                record.number("_NUM_DELETED_FILES"),
                partitionStats,
                record.number("_SCHEMA_ID"),
                record.optionalInteger("_MIN_BUCKET"),
                record.optionalInteger("_MAX_BUCKET"),
                record.optionalInteger("_MIN_LEVEL"),
                record.optionalInteger("_MAX_LEVEL"),
                record.optionalNumber("_MIN_ROW_ID"),
                record.optionalNumber("_MAX_ROW_ID"));
    }

    public ManifestEntry entry(MetadataRecord record)
    {
        checkVersion(record, ManifestEncoder.MANIFEST_VERSION);
        DataFileMeta file = dataFile(record.nested("_FILE"));
        checkKey(file, file.minKey());
        checkKey(file, file.maxKey());
        return new ManifestEntry(kind(record), bucket(record, file.schemaId()), record.integer("_TOTAL_BUCKETS"), file);
    }

    public IndexManifestEntry indexEntry(MetadataRecord record, long schemaId)
    {
        checkVersion(record, ManifestEncoder.INDEX_MANIFEST_VERSION);
        checkArgument(kind(record) == FileKind.ADD, "it holds a DELETE entry");
        IndexFileMeta file = new IndexFileMeta(
                record.text("_INDEX_TYPE"),
                fileName(record.text("_FILE_NAME")),
                record.number("_FILE_SIZE"),
                record.number("_ROW_COUNT"),
                record.optionalList("_DELETIONS_VECTORS_RANGES", range -> deletionVector(MetadataRecord.of(range))).orElse(ImmutableList.of()),
                externalPath(record));
        checkArgument(!file.indexType().equals(IndexFileMeta.DELETION_VECTORS) || file.rowCount() == 0 || !file.deletionVectors().isEmpty(), "it lists none of the vectors in %s", file.fileName());
        checkArgument(file.indexType().equals(IndexFileMeta.DELETION_VECTORS) || file.deletionVectors().isEmpty(), "it lists vectors in an index of type %s", file.indexType());
        return new IndexManifestEntry(bucket(record, schemaId), file);
    }

    private Layout layout(long schemaId)
    {
        return layouts.computeIfAbsent(schemaId, id -> {
            TableSchema schema = schemas.apply(id);
            return new Layout(new RowCodec(schema.partitionFields()), schema.keyFields(), new HashMap<>());
        });
    }

    private void checkKey(DataFileMeta file, BinaryRow key)
    {
        List<DataField> keyFields = layout(file.schemaId()).keyFields();
        checkArgument(keyFields.isEmpty() || key.fieldCount() == keyFields.size(), "a key of %s has %s values", file.fileName(), key.fieldCount());
        checkDecodes(key, keyFields);
    }

    /**
     * Rows are decoded on use, when it is no longer known which file they came from.
     */
    private static void checkDecodes(BinaryRow row, List<DataField> fields)
    {
        for (int field = 0; row.fieldCount() == fields.size() && field < fields.size(); field++) {
            if (fields.get(field).type() instanceof ScalarType type) {
                RowCodec.value(row, field, type);
            }
        }
    }

    private static String fileName(Object name)
    {
        return TablePaths.checkFileName(name.toString());
    }

    private static Optional<String> externalPath(MetadataRecord record)
    {
        Optional<String> path = record.optionalText("_EXTERNAL_PATH");
        // The storage decides which locations may be reached, and it must not be led astray
        path.ifPresent(text -> checkArgument(!TablePaths.climbs(Location.of(text).path()), "the path %s has '..' in it", text));
        return path;
    }

    private BucketId bucket(MetadataRecord record, long schemaId)
    {
        Layout layout = layout(schemaId);
        BinaryRow partition = record.row("_PARTITION");
        checkArgument(partition.fieldCount() == layout.partitionCodec().fields().size(), "a partition has %s values", partition.fieldCount());
        return new BucketId(layout.canonicalPartitions().computeIfAbsent(partition, layout.partitionCodec()::canonical), record.integer("_BUCKET"));
    }

    private static DataFileMeta dataFile(MetadataRecord record)
    {
        OptionalInt source = record.optionalInteger("_FILE_SOURCE");
        return new DataFileMeta(
                fileName(record.text("_FILE_NAME")),
                record.number("_FILE_SIZE"),
                record.number("_ROW_COUNT"),
                record.row("_MIN_KEY"),
                record.row("_MAX_KEY"),
                stats(record.nested("_KEY_STATS")),
                stats(record.nested("_VALUE_STATS")),
                record.number("_MIN_SEQUENCE_NUMBER"),
                record.number("_MAX_SEQUENCE_NUMBER"),
                record.number("_SCHEMA_ID"),
                record.integer("_LEVEL"),
                record.optionalList("_EXTRA_FILES", ManifestDecoder::fileName).orElse(ImmutableList.of()),
                record.optionalNumber("_CREATION_TIME"),
                record.optionalNumber("_DELETE_ROW_COUNT"),
                record.optionalBytes("_EMBEDDED_FILE_INDEX"),
                source.isPresent() ? Optional.of(isFirstOfTwo("_FILE_SOURCE", source.orElseThrow()) ? FileSource.APPEND : FileSource.COMPACT) : Optional.empty(),
                record.optionalList("_VALUE_STATS_COLS", Object::toString),
                externalPath(record),
                record.optionalNumber("_FIRST_ROW_ID"),
                record.optionalList("_WRITE_COLS", Object::toString));
    }

    private static SimpleStats stats(MetadataRecord record)
    {
        BinaryRow minValues = record.row("_MIN_VALUES");
        List<OptionalLong> nullCounts = record.optionalList("_NULL_COUNTS", count -> count instanceof Number number ? OptionalLong.of(number.longValue()) : OptionalLong.empty())
                .orElseGet(() -> Collections.nCopies(minValues.fieldCount(), OptionalLong.empty()));
        return new SimpleStats(minValues, record.row("_MAX_VALUES"), nullCounts);
    }

    private static DeletionVectorMeta deletionVector(MetadataRecord record)
    {
        return new DeletionVectorMeta(record.text("f0"), record.integer("f1"), record.integer("f2"), record.optionalNumber("_CARDINALITY"));
    }

    private static FileKind kind(MetadataRecord record)
    {
        return isFirstOfTwo("_KIND", record.integer("_KIND")) ? FileKind.ADD : FileKind.DELETE;
    }

    private static boolean isFirstOfTwo(String field, int code)
    {
        checkArgument(code == 0 || code == 1, "%s is %s", field, code);
        return code == 0;
    }

    private static void checkVersion(MetadataRecord record, int expected)
    {
        int version = record.integer("_VERSION");
        checkArgument(version == expected, "record version %s is not supported", version);
    }
}

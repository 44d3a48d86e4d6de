package dev.trinopaimon.format.codec;

import com.google.common.collect.Lists;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.FileKind;
import dev.trinopaimon.format.model.FileSource;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.model.IndexManifestEntry;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.ManifestFileMeta;
import dev.trinopaimon.format.model.SimpleStats;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.Bytes;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * Turns manifest objects into Avro records. Paimon reads them by position, so the order of the fields is part of the format.
 */
public final class ManifestEncoder
{
    static final int MANIFEST_VERSION = 2;
    static final int INDEX_MANIFEST_VERSION = 1;

    private static final Schema TEXTS = SchemaBuilder.array().items().stringType();
    private static final Schema KEY_STATS = statsSchema("record__FILE__KEY_STATS");
    private static final Schema VALUE_STATS = statsSchema("record__FILE__VALUE_STATS");
    private static final Schema PARTITION_STATS = statsSchema("record__PARTITION_STATS");

    private static final Schema DATA_FILE = fieldsOf("record__FILE")
            .requiredString("_FILE_NAME")
            .requiredLong("_FILE_SIZE")
            .requiredLong("_ROW_COUNT")
            .requiredBytes("_MIN_KEY")
            .requiredBytes("_MAX_KEY")
            .name("_KEY_STATS").type(KEY_STATS).noDefault()
            .name("_VALUE_STATS").type(VALUE_STATS).noDefault()
            .requiredLong("_MIN_SEQUENCE_NUMBER")
            .requiredLong("_MAX_SEQUENCE_NUMBER")
            .requiredLong("_SCHEMA_ID")
            .requiredInt("_LEVEL")
            .name("_EXTRA_FILES").type(TEXTS).noDefault()
            .name("_CREATION_TIME").type().optional().type(LogicalTypes.timestampMillis().addToSchema(Schema.create(Schema.Type.LONG)))
            .optionalLong("_DELETE_ROW_COUNT")
            .optionalBytes("_EMBEDDED_FILE_INDEX")
            .optionalInt("_FILE_SOURCE")
            .name("_VALUE_STATS_COLS").type().optional().type(TEXTS)
            .optionalString("_EXTERNAL_PATH")
            .optionalLong("_FIRST_ROW_ID")
            .name("_WRITE_COLS").type().optional().type(TEXTS)
            .endRecord();

    private static final Schema DELETION_VECTOR = fieldsOf("record__DELETIONS_VECTORS_RANGES")
            .requiredString("f0")
            .requiredInt("f1")
            .requiredInt("f2")
            .optionalLong("_CARDINALITY")
            .endRecord();

    public static final Schema ENTRY = bucketEntryFields()
            .requiredInt("_TOTAL_BUCKETS")
            .name("_FILE").type(DATA_FILE).noDefault()
            .endRecord();

    public static final Schema INDEX_ENTRY = bucketEntryFields()
            .requiredString("_INDEX_TYPE")
            .requiredString("_FILE_NAME")
            .requiredLong("_FILE_SIZE")
            .requiredLong("_ROW_COUNT")
            .name("_DELETIONS_VECTORS_RANGES").type().optional().array().items().unionOf().nullType().and().type(DELETION_VECTOR).endUnion()
            .optionalString("_EXTERNAL_PATH")
            .endRecord();

    public static final Schema MANIFEST_FILE = fieldsOf("record")
            .requiredInt("_VERSION")
            .requiredString("_FILE_NAME")
            .requiredLong("_FILE_SIZE")
            .requiredLong("_NUM_ADDED_FILES")
            .requiredLong("_NUM_DELETED_FILES")
            .name("_PARTITION_STATS").type(PARTITION_STATS).noDefault()
            .requiredLong("_SCHEMA_ID")
            .optionalInt("_MIN_BUCKET")
            .optionalInt("_MAX_BUCKET")
            .optionalInt("_MIN_LEVEL")
            .optionalInt("_MAX_LEVEL")
            .optionalLong("_MIN_ROW_ID")
            .optionalLong("_MAX_ROW_ID")
            .endRecord();

    private ManifestEncoder() {}

    public static GenericRecord entry(ManifestEntry entry)
    {
        return record(ENTRY, MANIFEST_VERSION, entry.kind() == FileKind.ADD ? 0 : 1, entry.bucket().partition(), entry.bucket().bucket(), entry.totalBuckets(), dataFile(entry.file()));
    }

    public static GenericRecord indexEntry(IndexManifestEntry entry)
    {
        IndexFileMeta file = entry.file();
        Optional<List<GenericRecord>> vectors = Optional.of(file.deletionVectors())
                .filter(_ -> file.indexType().equals(IndexFileMeta.DELETION_VECTORS))
                .map(metas -> Lists.transform(metas, vector -> record(DELETION_VECTOR, vector.dataFileName(), vector.offset(), vector.length(), vector.cardinality())));
        return record(INDEX_ENTRY, INDEX_MANIFEST_VERSION, 0, entry.bucket().partition(), entry.bucket().bucket(), file.indexType(), file.fileName(), file.fileSize(), file.rowCount(), vectors, file.externalPath());
    }

    public static GenericRecord manifestFile(ManifestFileMeta manifest)
    {
        return record(
                MANIFEST_FILE,
                MANIFEST_VERSION,
                manifest.fileName(),
                manifest.fileSize(),
                manifest.addedFiles(),
                manifest.deletedFiles(),
                stats(PARTITION_STATS, manifest.partitionStats()),
                manifest.schemaId(),
                manifest.minBucket(),
                manifest.maxBucket(),
                manifest.minLevel(),
                manifest.maxLevel(),
                manifest.minRowId(),
                manifest.maxRowId());
    }

    private static GenericRecord dataFile(DataFileMeta file)
    {
        return record(
                DATA_FILE,
                file.fileName(),
                file.fileSize(),
                file.rowCount(),
                file.minKey(),
                file.maxKey(),
                stats(KEY_STATS, file.keyStats()),
                stats(VALUE_STATS, file.valueStats()),
                file.minSequenceNumber(),
                file.maxSequenceNumber(),
                file.schemaId(),
                file.level(),
                file.extraFiles(),
                file.creationTime(),
                file.deleteRowCount(),
                file.embeddedIndex(),
                file.fileSource().map(source -> source == FileSource.APPEND ? 0 : 1),
                file.valueStatsColumns(),
                file.externalPath(),
                file.firstRowId(),
                file.writeColumns());
    }

    private static GenericRecord stats(Schema schema, SimpleStats stats)
    {
        return record(schema, stats.minValues(), stats.maxValues(), stats.nullCounts());
    }

    private static GenericRecord record(Schema schema, Object... values)
    {
        GenericRecord record = new GenericData.Record(schema);
        for (int position = 0; position < values.length; position++) {
            record.put(position, toAvro(values[position]));
        }
        return record;
    }

    private static Object toAvro(Object value)
    {
        return switch (value) {
            case Optional<?> optional -> optional.map(ManifestEncoder::toAvro).orElse(null);
            case OptionalLong optional -> optional.isPresent() ? optional.orElseThrow() : null;
            case OptionalInt optional -> optional.isPresent() ? optional.orElseThrow() : null;
            case BinaryRow row -> ByteBuffer.wrap(row.serialize());
            case Bytes bytes -> ByteBuffer.wrap(bytes.toArray());
            case List<?> list -> Lists.transform(list, ManifestEncoder::toAvro);
            default -> value;
        };
    }

    private static SchemaBuilder.FieldAssembler<Schema> bucketEntryFields()
    {
        return fieldsOf("record").requiredInt("_VERSION").requiredInt("_KIND").requiredBytes("_PARTITION").requiredInt("_BUCKET");
    }

    private static Schema statsSchema(String name)
    {
        return fieldsOf(name)
                .requiredBytes("_MIN_VALUES")
                .requiredBytes("_MAX_VALUES")
                .name("_NULL_COUNTS").type().optional().array().items().unionOf().nullType().and().longType().endUnion()
                .endRecord();
    }

    private static SchemaBuilder.FieldAssembler<Schema> fieldsOf(String name)
    {
        return SchemaBuilder.record(name).namespace("org.apache.paimon.avro.generated").fields();
    }
}

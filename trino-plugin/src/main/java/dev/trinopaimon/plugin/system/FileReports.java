package dev.trinopaimon.plugin.system;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.DeletionVectorMeta;
import dev.trinopaimon.format.model.FileSource;
import dev.trinopaimon.format.model.IndexManifestEntry;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.ManifestFileMeta;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.type.DataField;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.RowBlockBuilder;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.RowType;

import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.TimestampType.TIMESTAMP_MILLIS;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * Paimon's system tables on the files of a snapshot.
 */
final class FileReports
{
    private static final RowType VECTOR_RANGE = RowType.rowType(RowType.field("f0", VARCHAR), RowType.field("f1", INTEGER), RowType.field("f2", INTEGER), RowType.field("_CARDINALITY", BIGINT));

    private record Partition(FileTotals totals, long deletedRecords) {}

    private FileReports() {}

    static List<TableReport> all()
    {
        return ImmutableList.of(manifests(), files(), partitions(), buckets(), indexes());
    }

    private static TableReport manifests()
    {
        return new ListedReport<ManifestFileMeta>("manifests", FileReports::partitionFields, (table, snapshot) -> FileTotals.manifests(table, snapshot).iterator())
                .with("file_name", VARCHAR, (_, manifest) -> manifest.fileName())
                .with("file_size", BIGINT, (_, manifest) -> manifest.fileSize())
                .with("num_added_files", BIGINT, (_, manifest) -> manifest.addedFiles())
                .with("num_deleted_files", BIGINT, (_, manifest) -> manifest.deletedFiles())
                .with("schema_id", BIGINT, (_, manifest) -> manifest.schemaId())
                .with("min_partition_stats", VARCHAR, (table, manifest) -> ReportValues.partition(table.semantics(), manifest.partitionStats().minValues()))
                .with("max_partition_stats", VARCHAR, (table, manifest) -> ReportValues.partition(table.semantics(), manifest.partitionStats().maxValues()))
                .with("min_row_id", BIGINT, (_, manifest) -> manifest.minRowId())
                .with("max_row_id", BIGINT, (_, manifest) -> manifest.maxRowId());
    }

    private static TableReport files()
    {
        return new ListedReport<ManifestEntry>("files", table -> table.schema().fields(), (table, snapshot) -> FileTotals.liveFiles(table, snapshot).iterator())
                .with("partition", VARCHAR, (table, entry) -> ReportValues.partition(table.semantics(), entry.bucket().partition()))
                .with("bucket", INTEGER, (_, entry) -> entry.bucket().bucket())
                .with("file_path", VARCHAR, (table, entry) -> table.files().dataPaths().dataFile(entry.bucket(), entry.file()).toString())
                .with("file_format", VARCHAR, (_, entry) -> entry.file().fileName().substring(entry.file().fileName().lastIndexOf('.') + 1))
                .with("schema_id", BIGINT, (_, entry) -> entry.file().schemaId())
                .with("level", INTEGER, (_, entry) -> entry.file().level())
                .with("record_count", BIGINT, (_, entry) -> entry.file().rowCount())
                .with("file_size_in_bytes", BIGINT, (_, entry) -> entry.file().fileSize())
                .with("min_key", VARCHAR, (table, entry) -> ReportValues.key(table.files(), entry.file(), DataFileMeta::minKey))
                .with("max_key", VARCHAR, (table, entry) -> ReportValues.key(table.files(), entry.file(), DataFileMeta::maxKey))
                .with("null_value_counts", VARCHAR, (table, entry) -> ReportValues.nullCounts(table.files(), entry.file()))
                .with("min_value_stats", VARCHAR, (table, entry) -> ReportValues.bounds(table.files(), entry.file(), entry.file().valueStats().minValues()))
                .with("max_value_stats", VARCHAR, (table, entry) -> ReportValues.bounds(table.files(), entry.file(), entry.file().valueStats().maxValues()))
                .with("min_sequence_number", BIGINT, (_, entry) -> entry.file().minSequenceNumber())
                .with("max_sequence_number", BIGINT, (_, entry) -> entry.file().maxSequenceNumber())
                .with("creation_time", TIMESTAMP_MILLIS, (_, entry) -> creationTime(entry))
                .with("deleterowcount", BIGINT, (_, entry) -> entry.file().deleteRowCount())
                .with("file_source", VARCHAR, (_, entry) -> entry.file().fileSource().map(FileSource::name))
                .with("first_row_id", BIGINT, (_, entry) -> entry.file().firstRowId())
                .with("write_cols", new ArrayType(VARCHAR), (_, entry) -> entry.file().writeColumns().map(FileReports::texts))
                .withPartitionValues(entry -> entry.bucket().partition());
    }

    private static TableReport partitions()
    {
        // Only a REST catalog knows the columns that are constant here
        return new ListedReport<Partition>("partitions", FileReports::partitionFields, FileReports::listPartitions)
                .with("partition", VARCHAR, (table, row) -> ReportValues.partitionName(table.semantics(), row.totals().newest().bucket().partition()))
                .with("record_count", BIGINT, (_, row) -> row.totals().records())
                .with("file_size_in_bytes", BIGINT, (_, row) -> row.totals().bytes())
                .with("file_count", BIGINT, (_, row) -> row.totals().files())
                .with("last_update_time", TIMESTAMP_MILLIS, (_, row) -> creationTime(row.totals().newest()))
                .with("created_at", TIMESTAMP_MILLIS, (_, _) -> Optional.empty())
                .with("created_by", VARCHAR, (_, _) -> Optional.empty())
                .with("updated_by", VARCHAR, (_, _) -> Optional.empty())
                .with("options", VARCHAR, (_, _) -> Optional.empty())
                .with("total_buckets", INTEGER, (_, row) -> row.totals().newest().totalBuckets())
                .with("done", BOOLEAN, (_, _) -> false)
                .with("deleted_record_count", BIGINT, (_, row) -> row.deletedRecords())
                .withPartitionValues(row -> row.totals().newest().bucket().partition());
    }

    private static TableReport buckets()
    {
        return new ListedReport<FileTotals>("buckets", FileReports::partitionFields, (table, snapshot) -> FileTotals.by(table, snapshot, ManifestEntry::bucket).iterator())
                .with("partition", VARCHAR, (table, row) -> ReportValues.partition(table.semantics(), row.newest().bucket().partition()))
                .with("bucket", INTEGER, (_, row) -> row.newest().bucket().bucket())
                .with("record_count", BIGINT, (_, row) -> row.records())
                .with("file_size_in_bytes", BIGINT, (_, row) -> row.bytes())
                .with("file_count", BIGINT, (_, row) -> row.files())
                .with("last_update_time", TIMESTAMP_MILLIS, (_, row) -> creationTime(row.newest()))
                .withPartitionValues(row -> row.newest().bucket().partition());
    }

    private static TableReport indexes()
    {
        // The last four describe global indexes, which are not decoded
        return new ListedReport<IndexManifestEntry>("table_indexes", FileReports::partitionFields, (table, snapshot) -> indexEntries(table, snapshot).iterator())
                .with("partition", VARCHAR, (table, entry) -> ReportValues.partition(table.semantics(), entry.bucket().partition()))
                .with("bucket", INTEGER, (_, entry) -> entry.bucket().bucket())
                .with("index_type", VARCHAR, (_, entry) -> entry.file().indexType())
                .with("file_name", VARCHAR, (_, entry) -> entry.file().fileName())
                .with("file_size", BIGINT, (_, entry) -> entry.file().fileSize())
                .with("row_count", BIGINT, (_, entry) -> entry.file().rowCount())
                .with("dv_ranges", new ArrayType(VECTOR_RANGE), (_, entry) -> Optional.of(entry.file().deletionVectors()).filter(vectors -> !vectors.isEmpty()).map(FileReports::ranges))
                .with("row_range_start", BIGINT, (_, _) -> Optional.empty())
                .with("row_range_end", BIGINT, (_, _) -> Optional.empty())
                .with("index_field_id", INTEGER, (_, _) -> Optional.empty())
                .with("index_field_name", VARCHAR, (_, _) -> Optional.empty());
    }

    private static Iterator<Partition> listPartitions(Table table, Optional<Snapshot> snapshot)
    {
        Map<BinaryRow, Long> deleted = new HashMap<>();
        for (IndexManifestEntry entry : indexEntries(table, snapshot)) {
            entry.file().deletionVectors().forEach(vector -> deleted.merge(entry.bucket().partition(), vector.cardinality().orElse(0), Long::sum));
        }
        return FileTotals.by(table, snapshot, entry -> entry.bucket().partition()).stream()
                .map(totals -> new Partition(totals, deleted.getOrDefault(totals.newest().bucket().partition(), 0L)))
                .iterator();
    }

    private static List<IndexManifestEntry> indexEntries(Table table, Optional<Snapshot> snapshot)
    {
        FileTotals.checkNoServerRules(table.semantics());
        return snapshot.map(table.manifests()::readIndexEntries).orElse(ImmutableList.of());
    }

    private static List<DataField> partitionFields(Table table)
    {
        return table.schema().partitionFields();
    }

    private static Optional<Long> creationTime(ManifestEntry entry)
    {
        return entry.file().creationTime().stream().mapToObj(ReportValues::timestamp).findFirst();
    }

    private static Block texts(List<String> texts)
    {
        BlockBuilder block = VARCHAR.createBlockBuilder(null, texts.size());
        texts.forEach(text -> VARCHAR.writeString(block, text));
        return block.build();
    }

    private static Block ranges(List<DeletionVectorMeta> vectors)
    {
        RowBlockBuilder block = VECTOR_RANGE.createBlockBuilder(null, vectors.size());
        for (DeletionVectorMeta vector : vectors) {
            block.buildEntry(fields -> {
                VARCHAR.writeString(fields.get(0), vector.dataFileName());
                INTEGER.writeInt(fields.get(1), vector.offset());
                INTEGER.writeInt(fields.get(2), vector.length());
                vector.cardinality().ifPresentOrElse(count -> BIGINT.writeLong(fields.get(3), count), fields.get(3)::appendNull);
            });
        }
        return block.build();
    }
}

package dev.trinopaimon.product.differential;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonValues;
import org.apache.paimon.append.AppendCompactTask;
import org.apache.paimon.crosspartition.GlobalIndexAssigner;
import org.apache.paimon.crosspartition.IndexBootstrap;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.deletionvectors.Bitmap64DeletionVector;
import org.apache.paimon.deletionvectors.BitmapDeletionVector;
import org.apache.paimon.deletionvectors.DeletionVector;
import org.apache.paimon.deletionvectors.append.BaseAppendDeleteFileMaintainer;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.index.HashBucketAssigner;
import org.apache.paimon.index.IndexFileHandler;
import org.apache.paimon.index.IndexFileMeta;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.IndexManifestEntry;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.operation.BaseAppendFileStoreWrite;
import org.apache.paimon.table.BucketMode;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.SpecialFields;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.table.sink.RowPartitionKeyExtractor;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.LongFunction;
import java.util.stream.LongStream;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

/**
 * Writes, compacts and deletes in every kind of table with Paimon's library, doing the routing that its Flink and
 * Spark sinks do around it. Each method takes options that hold for that commit alone.
 */
public final class OracleWriter
{
    private static final String USER = "oracle";

    private final OracleTable oracle;

    private record Bucket(BinaryRow partition, int number, int total) {}

    private interface Action
    {
        void run()
                throws Exception;
    }

    public OracleWriter(OracleTable oracle)
    {
        this.oracle = requireNonNull(oracle, "oracle is null");
    }

    /**
     * A partition keeps its bucket count. A new one takes the option {@code bucket}; in a postpone table, giving that
     * option sends the records to real buckets.
     */
    public void write(Map<String, String> options, List<OracleTable.Change> changes)
    {
        FileStoreTable table = oracle.paimon().copy(options);
        List<InternalRow> rows = changes.stream().map(change -> toRow(table, change)).toList();
        switch (table.bucketMode()) {
            case HASH_FIXED -> writeFixed(table, options, rows);
            case HASH_DYNAMIC -> oracle.commit(options, (current, writer) -> writeDynamic(current, writer, rows));
            case KEY_DYNAMIC -> oracle.commit(options, (current, writer) -> writeCrossPartition(current, writer, rows));
            case BUCKET_UNAWARE, POSTPONE_MODE -> oracle.commit(options, (_, writer) -> writeAll(writer, rows));
        }
    }

    /**
     * Compacts the buckets that the filter picks.
     */
    public void compact(Map<String, String> options, boolean full, BooleanSupplier filter)
            throws Exception
    {
        FileStoreTable table = oracle.paimon().copy(options);
        if (table.coreOptions().dataEvolutionEnabled()) {
            EvolvingTable.compact(table);
            return;
        }
        Map<Bucket, List<DataFileMeta>> buckets = liveFiles(table);
        buckets.keySet().removeIf(_ -> !filter.getAsBoolean());
        if (table.bucketMode() == BucketMode.BUCKET_UNAWARE) {
            compactUnaware(table, buckets);
            return;
        }
        buckets.keySet().stream().collect(groupingBy(Bucket::total, TreeMap::new, toList())).forEach((total, alike) -> oracle.commit(withBuckets(options, total), (_, writer) -> {
            for (Bucket bucket : alike) {
                writer.compact(bucket.partition(), bucket.number(), full);
            }
        }));
    }

    /**
     * Marks rows of an append table in its deletion vectors.
     *
     * @param positions picks the rows of a file, given its row count
     */
    public void deleteRows(LongFunction<LongStream> positions)
            throws Exception
    {
        FileStoreTable table = oracle.paimon();
        IndexFileHandler indexes = table.store().newIndexFileHandler();
        List<CommitMessage> messages = new ArrayList<>();
        liveFiles(table).forEach((bucket, files) -> {
            BaseAppendDeleteFileMaintainer maintainer = table.bucketMode() == BucketMode.BUCKET_UNAWARE
                    ? BaseAppendDeleteFileMaintainer.forUnawareAppend(indexes, table.snapshotManager().latestSnapshot(), bucket.partition())
                    : BaseAppendDeleteFileMaintainer.forBucketedAppend(indexes, table.snapshotManager().latestSnapshot(), bucket.partition(), bucket.number());
            for (DataFileMeta file : table.coreOptions().dataEvolutionEnabled() ? EvolvingTable.anchors(files) : files) {
                DeletionVector vector = table.coreOptions().deletionVectorBitmap64() ? new Bitmap64DeletionVector() : new BitmapDeletionVector();
                positions.apply(file.rowCount()).forEach(vector::delete);
                if (!vector.isEmpty()) {
                    maintainer.notifyNewDeletionVector(file.fileName(), vector);
                }
            }
            List<IndexManifestEntry> entries = maintainer.persist();
            DataIncrement increment = new DataIncrement(ImmutableList.of(), ImmutableList.of(), ImmutableList.of(), indexFiles(entries, FileKind.ADD), indexFiles(entries, FileKind.DELETE));
            messages.add(new CommitMessageImpl(bucket.partition(), bucket.number(), bucket.total(), increment, CompactIncrement.emptyIncrement()));
        });
        commit(table, messages);
    }

    /**
     * Replaces the partitions that the rows fall into, giving them the table's present bucket count.
     */
    public void overwrite(Map<String, String> options, List<OracleTable.Change> changes)
            throws Exception
    {
        FileStoreTable table = oracle.paimon().copy(options);
        BatchWriteBuilder builder = table.newBatchWriteBuilder().withOverwrite();
        try (IOManager scratch = newScratch(); BatchTableWrite writer = builder.newWrite(); BatchTableCommit commit = builder.newCommit()) {
            writer.withIOManager(scratch);
            writeAll(writer, changes.stream().map(change -> toRow(table, change)).toList());
            commit.commit(writer.prepareCommit());
        }
    }

    private void writeFixed(FileStoreTable table, Map<String, String> options, List<InternalRow> rows)
    {
        Map<BinaryRow, Integer> totals = new HashMap<>();
        liveFiles(table).keySet().forEach(bucket -> totals.put(bucket.partition(), bucket.total()));
        RowPartitionKeyExtractor keys = new RowPartitionKeyExtractor(table.schema());
        rows.stream()
                .collect(groupingBy(row -> totals.getOrDefault(keys.partition(row), table.coreOptions().bucket()), TreeMap::new, toList()))
                .forEach((total, alike) -> oracle.commit(withBuckets(options, total), (_, writer) -> writeAll(writer, alike)));
    }

    private static void writeAll(BatchTableWrite writer, List<InternalRow> rows)
            throws Exception
    {
        for (InternalRow row : rows) {
            writer.write(row);
        }
    }

    private static void writeDynamic(FileStoreTable table, BatchTableWrite writer, List<InternalRow> rows)
            throws Exception
    {
        HashBucketAssigner assigner = new HashBucketAssigner(table.snapshotManager(), USER, table.store().newIndexFileHandler(), 1, 1, 0, table.coreOptions().dynamicBucketTargetRowNum(), -1);
        RowPartitionKeyExtractor keys = new RowPartitionKeyExtractor(table.schema());
        for (InternalRow row : rows) {
            writer.write(row, assigner.assign(keys.partition(row), keys.trimmedPrimaryKey(row).hashCode()));
        }
    }

    private static void writeCrossPartition(FileStoreTable table, BatchTableWrite writer, List<InternalRow> rows)
            throws Exception
    {
        try (IOManager scratch = newScratch(); GlobalIndexAssigner assigner = new GlobalIndexAssigner(table)) {
            assigner.open(0, null, scratch, 1, 0, (row, bucket) -> unchecked(() -> writer.write(row, bucket)));
            new IndexBootstrap(table).bootstrap(1, 0, key -> unchecked(() -> assigner.bootstrapKey(key)));
            assigner.endBoostrap(false);
            for (InternalRow row : rows) {
                assigner.processInput(row);
            }
        }
    }

    private static void compactUnaware(FileStoreTable table, Map<Bucket, List<DataFileMeta>> buckets)
            throws Exception
    {
        BaseAppendFileStoreWrite write = (BaseAppendFileStoreWrite) table.store().newWrite(USER);
        if (table.coreOptions().rowTrackingEnabled()) {
            write.withWriteType(SpecialFields.rowTypeWithRowTracking(table.rowType()));
        }
        List<CommitMessage> messages = new ArrayList<>();
        for (Map.Entry<Bucket, List<DataFileMeta>> bucket : buckets.entrySet()) {
            if (bucket.getValue().size() > 1) {
                messages.add(new AppendCompactTask(bucket.getKey().partition(), bucket.getValue()).doCompact(table, write));
            }
        }
        write.close();
        commit(table, messages);
    }

    private static Map<Bucket, List<DataFileMeta>> liveFiles(FileStoreTable table)
    {
        Map<Bucket, List<DataFileMeta>> buckets = new LinkedHashMap<>();
        for (ManifestEntry entry : table.store().newScan().plan().files()) {
            if (entry.bucket() >= 0) {
                buckets.computeIfAbsent(new Bucket(entry.partition(), entry.bucket(), entry.totalBuckets()), _ -> new ArrayList<>()).add(entry.file());
            }
        }
        return buckets;
    }

    private static void commit(FileStoreTable table, List<CommitMessage> messages)
            throws Exception
    {
        try (BatchTableCommit commit = table.newBatchWriteBuilder().newCommit()) {
            commit.commit(messages);
        }
    }

    private static List<IndexFileMeta> indexFiles(List<IndexManifestEntry> entries, FileKind kind)
    {
        return entries.stream().filter(entry -> entry.kind() == kind).map(IndexManifestEntry::indexFile).toList();
    }

    private static Map<String, String> withBuckets(Map<String, String> options, int total)
    {
        return total > 0 ? ImmutableMap.<String, String>builder().putAll(options).put("bucket", String.valueOf(total)).buildKeepingLast() : options;
    }

    private static InternalRow toRow(FileStoreTable table, OracleTable.Change change)
    {
        GenericRow row = PaimonValues.toPaimonRow(table.rowType(), change.row());
        row.setRowKind(change.kind());
        return row;
    }

    private static IOManager newScratch()
    {
        return IOManager.create(System.getProperty("java.io.tmpdir"));
    }

    private static void unchecked(Action action)
    {
        try {
            action.run();
        }
        catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}

package dev.trinopaimon.product.differential;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonValues;
import org.apache.paimon.KeyValue;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.serializer.InternalRowSerializer;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.PostponeMergePlan;
import org.apache.paimon.table.source.PostponeMergeRead;
import org.apache.paimon.table.source.PostponeMergeReadBuilder;
import org.apache.paimon.utils.IteratorRecordReader;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

import static java.util.Comparator.comparing;

/**
 * The rows that Flink and Spark show of a table. Paimon's library leaves part of a postponed merge to them.
 */
public final class OracleRows
{
    private record Bucket(BinaryRow partition, int number) {}

    private OracleRows() {}

    public static List<List<Object>> of(Table table)
    {
        if (table instanceof FileStoreTable stored && stored.coreOptions().postponeMergeOnRead()) {
            // One split for each bucket
            FileStoreTable unsplit = stored.copy(ImmutableMap.of("source.split.target-size", "1 gb"));
            return PostponeMergeReadBuilder.createSnapshotBound(unsplit, null).map(read -> merge(unsplit, read)).orElse(ImmutableList.of());
        }
        return OracleTable.rows(table.newReadBuilder());
    }

    /**
     * The records of the postpone bucket, oldest first.
     */
    public static List<OracleTable.Change> waitingRecords(FileStoreTable table)
            throws IOException
    {
        List<OracleTable.Change> changes = new ArrayList<>();
        PostponeMergeReadBuilder builder = PostponeMergeReadBuilder.createSnapshotBound(table, null).orElseThrow();
        for (DataSplit split : oldestFirst(builder.plan().postponeSplits())) {
            try (RecordReader<KeyValue> reader = builder.newRead().createPostponeReader(split)) {
                reader.forEachRemaining(record -> changes.add(new OracleTable.Change(record.valueKind(), PaimonValues.toJavaRow(table.rowType(), record.value()))));
            }
        }
        return changes;
    }

    private static List<List<Object>> merge(FileStoreTable table, PostponeMergeReadBuilder builder)
    {
        PostponeMergePlan plan = builder.plan();
        PostponeMergeRead read = builder.newRead();
        Map<Bucket, DataSplit> real = Maps.uniqueIndex(plan.realSplits(), split -> new Bucket(split.partition(), split.bucket()));
        List<List<Object>> rows = new ArrayList<>();
        try {
            ListMultimap<Bucket, KeyValue> waiting = route(plan, read);
            for (Bucket bucket : Sets.union(real.keySet(), waiting.keySet())) {
                try (RecordReader<InternalRow> reader = read.createBucketMergeReader(real.get(bucket), new IteratorRecordReader<>(waiting.get(bucket).iterator()))) {
                    reader.forEachRemaining(row -> rows.add(PaimonValues.toJavaRow(table.rowType(), row)));
                }
            }
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows;
    }

    private static ListMultimap<Bucket, KeyValue> route(PostponeMergePlan plan, PostponeMergeRead read)
            throws IOException
    {
        InternalRowSerializer keys = new InternalRowSerializer(plan.keyType());
        InternalRowSerializer values = new InternalRowSerializer(plan.mergeReadType());
        ListMultimap<Bucket, KeyValue> waiting = ArrayListMultimap.create();
        for (DataSplit split : oldestFirst(plan.postponeSplits())) {
            try (RecordReader<KeyValue> reader = read.createPostponeReader(split)) {
                reader.forEachRemaining(record -> {
                    BinaryRow key = keys.toBinaryRow(record.key()).copy();
                    waiting.put(new Bucket(split.partition(), plan.bucketRouter().bucket(split.partition(), key)), new KeyValue().replace(key, record.valueKind(), values.toBinaryRow(record.value()).copy()));
                });
            }
        }
        return waiting;
    }

    /**
     * One split for each file. Paimon gives no order to the files of different commits, or to those of one millisecond.
     */
    private static List<DataSplit> oldestFirst(List<DataSplit> splits)
    {
        return splits.stream()
                .flatMap(split -> split.dataFiles().stream().map(file -> DataSplit.builder()
                        .withPartition(split.partition())
                        .withBucket(split.bucket())
                        .withBucketPath(split.bucketPath())
                        .withDataFiles(ImmutableList.of(file))
                        .build()))
                .sorted(comparing((DataSplit split) -> split.dataFiles().getFirst().creationTime())
                        .thenComparing(split -> Integer.parseInt(split.dataFiles().getFirst().fileName().replaceFirst(".*-(\\d+)\\..*", "$1"))))
                .toList();
    }
}

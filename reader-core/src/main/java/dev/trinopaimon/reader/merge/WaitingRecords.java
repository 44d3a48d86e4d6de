package dev.trinopaimon.reader.merge;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.blocks.RowBuffer;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.BucketHasher;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.format.type.SystemFields;
import dev.trinopaimon.reader.file.DataFiles;
import dev.trinopaimon.reader.file.FileRead;
import io.trino.memory.context.LocalMemoryContext;
import io.trino.spi.Page;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.Type;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

import static io.trino.spi.type.TinyintType.TINYINT;
import static java.util.Comparator.comparing;

/**
 * Reads the postpone bucket of a partition. Its files are unsorted and their sequence numbers mean nothing: records count in the
 * order in which they were written, and are newer than all those in real buckets.
 */
public final class WaitingRecords
{
    // A writer can finish several files within a millisecond. Their names end with a counter.
    private static final Comparator<DataFileMeta> WRITING_ORDER = Comparator.<DataFileMeta>comparingLong(file -> file.creationTime().orElse(0))
            .thenComparingInt(file -> file.fileName().length())
            .thenComparing(DataFileMeta::fileName);

    private WaitingRecords() {}

    /**
     * Gives the records that belong in some of the partition's buckets, oldest first. Pages have the fields, then the row kind.
     *
     * @param fields must include the key
     */
    public static PageReader open(TableFiles table, BinaryRow partition, List<LiveFile> files, List<DataField> fields, int bucketCount, IntPredicate buckets, ReadContext context)
    {
        BucketId source = new BucketId(partition, CoreOptions.POSTPONE_BUCKET);
        List<DataField> withKind = ImmutableList.<DataField>builder().addAll(fields).add(SystemFields.VALUE_KIND).build();
        BucketHasher hasher = table.semantics().newBucketHasher();
        int[] keyChannels = Pages.channels(fields, table.semantics().bucketKeyFields());
        return PageReader.concat(files.stream()
                        .sorted(comparing(LiveFile::meta, WRITING_ORDER))
                        .<Supplier<PageReader>>map(file -> () -> DataFiles.open(table, source, file, FileRead.wholeFile(file.meta(), withKind, TupleDomain.all()), context))
                        .iterator())
                .map(page -> {
                    Page keys = page.getColumns(keyChannels);
                    int[] own = IntStream.range(0, page.getPositionCount()).filter(position -> buckets.test(hasher.bucket(keys, position, bucketCount))).toArray();
                    page.selectPositions(own, 0, own.length);
                    return page;
                });
    }

    /**
     * The rows of a bucket with its waiting records merged in. Those are sorted in memory.
     *
     * @param filter a hint by field id
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The engine waits for memory between pages
    public static PageReader liveRows(TableFiles table, BucketFiles bucket, List<LiveFile> waiting, List<DataField> fields, TupleDomain<Integer> filter, ReadContext context)
    {
        Merger merger = new Merger(table, fields);
        // The sorted records must keep all channels of the merge, not only the wanted ones
        Merger sorter = new Merger(table, merger.layout().fields());
        List<DataField> read = sorter.layout().fields();
        RowBuffer buffer = new RowBuffer(ImmutableList.<Type>builder().addAll(StorageTypes.of(read)).add(TINYINT).build());
        LocalMemoryContext memory = context.memory().newLocalMemoryContext(WaitingRecords.class.getSimpleName());
        Pages.drain(open(table, bucket.bucket().partition(), waiting, read, bucket.totalBuckets(), number -> number == bucket.bucket().bucket(), context), page -> {
            buffer.append(page);
            memory.setBytes(buffer.retainedBytes());
        });

        // A record that fails a filter on values may still hide an older one that passes
        TupleDomain<Integer> onKeys = new SafeFilters(table.semantics(), filter).onKeys();
        List<SortedRun> runs = new ArrayList<>(merger.openRuns(bucket.bucket(), bucket.files(), KeyRange.ALL, _ -> onKeys, context));
        merger.checkRunCount(bucket.bucket(), runs.size());
        if (!buffer.isEmpty()) {
            Page records = buffer.take();
            long first = bucket.nextSequenceNumber();
            Page numbered = Pages.firstChannels(records, read.size())
                    .appendColumn(Blocks.ofLongs(LongStream.range(first, first + records.getPositionCount()).toArray()))
                    .appendColumn(records.getBlock(read.size()));
            runs.add(SortedRun.of(sorter.sortAndMerge(numbered)));
        }
        return runs.isEmpty() ? PageReader.ofRowCount(0) : merger.liveRows(runs, KeyRange.ALL, onKeys, context);
    }
}

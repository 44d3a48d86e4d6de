package dev.trinopaimon.writer;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.memory.NodeMemory;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.options.WriteOptions;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.writer.bucket.BucketWriter;
import dev.trinopaimon.writer.bucket.WriterFiles;
import dev.trinopaimon.writer.bucket.WrittenBucket;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.FileChanges;
import dev.trinopaimon.writer.route.BaseFiles;
import dev.trinopaimon.writer.route.BucketAssigner;
import dev.trinopaimon.writer.route.CrossPartitionAssigner;
import dev.trinopaimon.writer.route.RowRouter;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_WRITE_ERROR;
import static io.trino.spi.StandardErrorCode.ALREADY_EXISTS;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

/**
 * One thread's share of a statement: the buckets that it owns, under one memory budget. After any failure the caller
 * must {@link #abort}. Its methods are synchronized because the node has it spill from another thread.
 */
public final class TableWriter<W extends BucketWriter>
{
    /**
     * A column of a buffer is a single array.
     */
    private static final long MAX_BUFFER_SIZE = 1 << 30;
// A page of repeated values is small until it is copied
    private static final long MAX_PAGE_SIZE = 4 << 20;

    private final WriteContext context;
    private final Table table;
    private final Factory<W> factory;
    private final BucketAssigner assigner;
    private final WriterFiles files;
    private final long bufferSize;
    private final Map<BucketId, W> buckets = new LinkedHashMap<>();
    private final NodeMemory.Reservation bufferMemory;
    private final NodeMemory.Reservation indexMemory;
    private volatile long retainedBytes;
    private long checkedBytes;
// From the first row until the buffers are written or dropped
    private boolean writing;
    private Optional<RuntimeException> failure = Optional.empty();

    public interface Factory<W>
    {
        /**
         * @param first whether this is the writer's first bucket
         */
        W create(WriterFiles files, BucketFiles base, boolean first);
    }

    public TableWriter(WriteContext context, Factory<W> factory)
    {
        this.context = requireNonNull(context, "context is null");
        this.factory = requireNonNull(factory, "factory is null");
        this.table = context.table();
        boolean rowLevel = context.mode() == WriteMode.CHANGE_ROWS;
        this.files = new WriterFiles(table.files(), context.spillDirectory(), !rowLevel);
        this.assigner = table.semantics().layout().movesKeys()
                ? new CrossPartitionAssigner(context.base(), rowLevel, files.spillFile())
                : new RowRouter(context.base(), context.lanes());
        this.bufferMemory = table.files().memory().forBuffer(this::spillForOthers);
        this.indexMemory = table.files().memory().forStatement("the new keys of table " + table.name());
        this.bufferSize = Math.min(table.options().get(WriteOptions.BUFFER_SIZE), MAX_BUFFER_SIZE);
    }

    /**
     * @param changes one channel per field of the table, in storage types, and then the row kind
     */
    public synchronized void write(Page changes)
    {
        checkHasAllRows();
        if (changes.getSizeInBytes() > MAX_PAGE_SIZE) {
            Pages.drain(Pages.split(changes), this::assign);
        }
        else if (changes.getPositionCount() > 0) {
            assign(changes);
        }
    }

    /**
     * Hands changes to the writer of a known bucket, in whatever form that writer takes.
     */
    public synchronized void write(BucketId bucket, Consumer<W> change)
    {
        checkHasAllRows();
        startWriting();
        change.accept(writerOf(bucket));
        enforceBudget();
    }

    public synchronized W writerOf(BucketId bucket)
    {
        W writer = buckets.get(bucket);
        if (writer == null) {
            BaseFiles base = context.base();
            if (context.mode() == WriteMode.NEW_PARTITIONS_ONLY && base.hasFiles(bucket.partition())) {
                throw new TrinoException(ALREADY_EXISTS, "Cannot insert into table %s: %s already has data, and insert_existing_partitions_behavior is ERROR"
                        .formatted(table.name(), base.describe(bucket.partition())));
            }
            writer = factory.create(files, base.bucket(bucket), buckets.isEmpty());
            buckets.put(bucket, writer);
        }
        return writer;
    }

    public synchronized List<BucketChange> finish()
    {
        checkHasAllRows();
        assigner.finish((bucket, changes) -> {
            append(bucket, changes);
// Adding up all buckets for each small page would take quadratic time
            retainedBytes += changes.getSizeInBytes();
            if (retainedBytes - checkedBytes > Math.min(bufferSize, MAX_PAGE_SIZE) / 4) {
                enforceBudget();
            }
        });
        Map<BucketId, FileChanges> writes = new LinkedHashMap<>();
        for (BucketId bucket : ImmutableList.copyOf(buckets.keySet())) {
            FileChanges write = buckets.remove(bucket).finish();
            writes.put(bucket, assigner.writeIndex(bucket).map(index -> write.plus(files.adoptIndex(bucket, index))).orElse(write));
        }
        // Compaction starts once all buffers are free
        files.spillFile().close();
        releaseMemory();

        ImmutableList.Builder<BucketChange> changes = ImmutableList.builder();
        writes.forEach((bucket, write) -> {
            BucketFiles base = context.base().bucket(bucket);
            if (!write.changesNothing()) {
                changes.add(new BucketChange(bucket, base.totalBuckets(), write, files.adopt(bucket, compact(base, write))));
            }
        });
        return changes.build();
    }

    /**
     * Deletes all that was written, also after {@link #finish}.
     */
    public synchronized void abort()
    {
        failure = failure.or(() -> Optional.of(new TrinoException(PAIMON_WRITE_ERROR, "The write to table %s was aborted".formatted(table.name()))));
        buckets.clear();
        releaseMemory();
        files.deleteAll();
    }

    public long retainedBytes()
    {
        return retainedBytes;
    }

    public synchronized long writtenBytes()
    {
        return files.writtenBytes();
    }

    private void startWriting()
    {
        if (!writing) {
            context.base().retain();
            writing = true;
        }
    }

    private void assign(Page changes)
    {
        startWriting();
        assigner.assign(changes, this::append);
        enforceBudget();
        if (context.mode() == WriteMode.CHANGE_ROWS) {
            indexMemory.setBytes(assigner.retainedBytes());
        }
    }

    private void releaseMemory()
    {
        if (writing) {
            context.base().release();
            writing = false;
        }
        bufferMemory.close();
        indexMemory.close();
        retainedBytes = 0;
    }

    private synchronized void spillForOthers()
    {
        try {
            if (writing && failure.isEmpty()) {
                enforceBudget();
            }
        }
        catch (RuntimeException | Error e) {
            failure = Optional.of(e instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(e));
        }
    }

    /**
     * A failed spill or an abort has lost rows, so nothing may be reported as written afterwards.
     */
    private void checkHasAllRows()
    {
        if (failure.isPresent()) {
            throw failure.orElseThrow();
        }
    }

    private void append(BucketId bucket, Page changes)
    {
        writerOf(bucket).append(changes);
    }

    /**
     * Frees the largest buffers first, since they make the longest runs. Memory that cannot be freed shrinks the
     * budget, but only so far.
     */
    private void enforceBudget()
    {
        long buffered = assigner.bufferedBytes();
        long pinned = assigner.retainedBytes();
        for (W writer : buckets.values()) {
            buffered += writer.bufferedBytes();
            pinned += writer.pinnedBytes();
        }
        long share = bufferMemory.share(buffered);
        long budget = Math.min(bufferSize, Math.max(share - pinned, share / 4));
        if (buffered > budget) {
            buffered -= assigner.bufferedBytes();
            assigner.releaseBuffer();
            for (W writer : ImmutableList.sortedCopyOf(comparingLong(BucketWriter::bufferedBytes).reversed(), buckets.values())) {
                if (buffered > budget / 2) {
                    buffered -= writer.bufferedBytes();
                    writer.releaseBuffer();
                }
            }
            bufferMemory.share(buffered);
        }
        checkedBytes = buffered + pinned;
        retainedBytes = checkedBytes;
    }

    private FileChanges compact(BucketFiles base, FileChanges write)
    {
        // The compactor sees only additions. Without buckets, other writers may be rewriting the same partition.
        boolean deletesRows = !write.removed().isEmpty() || write.indexFiles().stream().anyMatch(index -> index.indexType().equals(IndexFileMeta.DELETION_VECTORS));
        if (write.added().isEmpty() || deletesRows || (context.mode() == WriteMode.CHANGE_ROWS && !table.semantics().layout().hasBuckets())) {
            return FileChanges.NONE;
        }
        List<LiveFile> live = Stream.concat(base.files().stream(), write.added().stream().map(LiveFile::of)).collect(toImmutableList());
        WrittenBucket written = new WrittenBucket(table, context.base().snapshot(), new BucketFiles(base.bucket(), base.totalBuckets(), live), write.added(), context.mode() == WriteMode.OVERWRITE);
        return context.compactor().compact(written, ReadContext.onNode(table.files().memory(), table.name()));
    }
}

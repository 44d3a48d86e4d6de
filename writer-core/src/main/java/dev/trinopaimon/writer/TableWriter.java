package dev.trinopaimon.writer;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.TableKind;
import dev.trinopaimon.format.manifest.BucketFiles;
import dev.trinopaimon.format.manifest.BucketId;
import dev.trinopaimon.format.manifest.IndexFileMeta;
import dev.trinopaimon.format.manifest.LiveFile;
import dev.trinopaimon.format.options.WriteOptions;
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
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.StandardErrorCode.ALREADY_EXISTS;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

/**
 * One thread's share of a statement: the buckets that it owns, under one memory budget. After any failure the caller
 * must {@link #abort}.
 */
public final class TableWriter<W extends BucketWriter>
{
    /**
     * A column of a buffer is a single array.
     */
    private static final long MAX_BUFFER_SIZE = 1 << 30;

    private final WriteContext context;
    private final Table table;
    private final Factory<W> factory;
    private final BucketAssigner assigner;
    private final WriterFiles files;
    private final long bufferSize;
    private final Map<BucketId, W> buckets = new LinkedHashMap<>();
    private long retainedBytes;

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
        this.assigner = table.kind() == TableKind.CROSS_PARTITION
                ? new CrossPartitionAssigner(context.base(), context.mode() == WriteMode.CHANGE_ROWS)
                : new RowRouter(context.base(), context.lanes());
        this.files = new WriterFiles(table, context.spillDirectory());
        this.bufferSize = Math.min(table.options().get(WriteOptions.BUFFER_SIZE), MAX_BUFFER_SIZE);
    }

    /**
     * @param changes one channel per field of the table, in storage types, and then the row kind
     */
    public void write(Page changes)
    {
        if (changes.getPositionCount() > 0) {
            assigner.assign(changes, this::append);
            enforceBudget();
        }
    }

    public W writerOf(BucketId bucket)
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

    public List<BucketChange> finish()
    {
        assigner.finish(this::append);
        Map<BucketId, FileChanges> writes = new LinkedHashMap<>();
        for (BucketId bucket : ImmutableList.copyOf(buckets.keySet())) {
            FileChanges write = buckets.remove(bucket).finish();
            writes.put(bucket, assigner.writeIndex(bucket).map(index -> write.plus(files.adoptIndex(bucket, index))).orElse(write));
        }
        // Compaction starts once all buffers are free
        files.spillFile().close();
        context.bufferPool().leave(this);
        retainedBytes = 0;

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
    public void abort()
    {
        buckets.clear();
        context.bufferPool().leave(this);
        retainedBytes = 0;
        files.deleteAll();
    }

    public long retainedBytes()
    {
        return retainedBytes;
    }

    public long writtenBytes()
    {
        return files.writtenBytes();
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
        long buffered = 0;
        long pinned = assigner.retainedBytes();
        for (W writer : buckets.values()) {
            buffered += writer.bufferedBytes();
            pinned += writer.pinnedBytes();
        }
        long share = context.bufferPool().share(this);
        long budget = Math.min(bufferSize, Math.max(share - pinned, share / 4));
        if (buffered > budget) {
            for (W writer : ImmutableList.sortedCopyOf(comparingLong(BucketWriter::bufferedBytes).reversed(), buckets.values())) {
                if (buffered > budget / 2) {
                    buffered -= writer.bufferedBytes();
                    writer.releaseBuffer();
                }
            }
        }
        retainedBytes = buffered + pinned;
    }

    private FileChanges compact(BucketFiles base, FileChanges write)
    {
        // The compactor sees only additions. Without buckets, other writers may be rewriting the same partition.
        boolean deletesRows = !write.removed().isEmpty() || write.indexFiles().stream().anyMatch(index -> index.indexType().equals(IndexFileMeta.DELETION_VECTORS));
        if (write.added().isEmpty() || deletesRows || (context.mode() == WriteMode.CHANGE_ROWS && table.kind() == TableKind.UNAWARE_APPEND)) {
            return FileChanges.NONE;
        }
        List<LiveFile> live = Stream.concat(base.files().stream(), write.added().stream().map(LiveFile::of)).collect(toImmutableList());
        WrittenBucket written = new WrittenBucket(table, context.base().snapshot(), new BucketFiles(base.bucket(), base.totalBuckets(), live), write.added(), context.mode() == WriteMode.OVERWRITE);
        return context.compactor().compact(written, ReadContext.unaccounted());
    }
}

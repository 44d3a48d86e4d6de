package dev.trinopaimon.writer.route;

import com.google.common.base.Suppliers;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.memory.NodeMemory;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.model.IndexManifestEntry;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.ManifestFileMeta;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.semantics.PartitionBounds;
import dev.trinopaimon.format.storage.Pending;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

/**
 * The files of the snapshot that a statement starts from. It is shared by the statement's threads on a node, and reads
 * a manifest or an index when a partition first needs it.
 */
public final class BaseFiles
{
    private final Table table;
    private final Optional<Snapshot> snapshot;
    private final Supplier<List<ManifestFileMeta>> manifests = Suppliers.memoize(this::listManifests);
    // Soft, because most entries belong to partitions that the statement may never touch
    private final ConcurrentMap<String, ListMultimap<BinaryRow, ManifestEntry>> manifestEntries = CacheBuilder.newBuilder().softValues().<String, ListMultimap<BinaryRow, ManifestEntry>>build().asMap();
    private final Supplier<ListMultimap<BinaryRow, IndexManifestEntry>> indexEntries = Suppliers.memoize(this::readIndexEntries);
    private final Map<BinaryRow, Partition> partitions = new ConcurrentHashMap<>();

    private final NodeMemory.Reservation indexMemory;
    private long indexBytes;
    private int users;

    private record Partition(Supplier<Map<Integer, BucketFiles>> buckets, Supplier<HashIndex> hashIndex) {}

    /**
     * @param snapshot empty for a new table, and for a write that replaces its partitions
     */
    public BaseFiles(Table table, Optional<Snapshot> snapshot)
    {
        this.table = requireNonNull(table, "table is null");
        this.snapshot = requireNonNull(snapshot, "snapshot is null");
        this.indexMemory = table.files().memory().forStatement("the hash index of table " + table.name());
    }

    public Table table()
    {
        return table;
    }

    public Optional<Snapshot> snapshot()
    {
        return snapshot;
    }

    public boolean hasHashIndex()
    {
        return snapshot.isPresent() && table.semantics().layout().hasHashIndex();
    }

    public boolean hasFiles(BinaryRow partition)
    {
        return !partition(partition).buckets().get().isEmpty();
    }

    /**
     * The live files of a bucket, with the bucket count that new files must record.
     */
    public BucketFiles bucket(BucketId bucket)
    {
        Map<Integer, BucketFiles> buckets = partition(bucket.partition()).buckets().get();
        int totalBuckets = totalBuckets(bucket.partition());
        for (BucketFiles other : buckets.values()) {
            if (totalBuckets > 0 && !other.bucket().isPostponed() && other.totalBuckets() != totalBuckets) {
                throw TableErrors.unsupported(table.name(), "write", "option 'bucket' asks for %s buckets, but %s has %s; run ALTER TABLE ... EXECUTE rescale(bucket => %s) or overwrite it"
                        .formatted(totalBuckets, describe(bucket.partition()), other.totalBuckets(), totalBuckets));
            }
        }
        return new BucketFiles(bucket, totalBuckets, Optional.ofNullable(buckets.get(bucket.bucket())).map(BucketFiles::files).orElse(ImmutableList.of()));
    }

    public String describe(BinaryRow partition)
    {
        return partition.fieldCount() == 0 ? "the table" : "partition " + table.semantics().partitionNames().path(partition);
    }

    /**
     * A postpone table has a count per partition.
     */
    public int totalBuckets(BinaryRow partition)
    {
        if (!table.semantics().layout().postponesRows()) {
            int option = table.options().get(CoreOptions.BUCKET);
            return option > 0 ? rescaledCount(partition, option).orElse(option) : option;
        }
        Collection<BucketFiles> buckets = partition(partition).buckets().get().values();
        return buckets.stream()
                .filter(bucket -> !bucket.bucket().isPostponed())
                .map(BucketFiles::totalBuckets)
                .findAny()
                .orElseGet(() -> PostponeBuckets.countFor(table.options(), buckets.stream().flatMap(waiting -> waiting.files().stream()).map(LiveFile::meta).toList()));
    }

    /**
     * A rescale that was cut short has moved the rows but not set the option. Its files tell that from a change of the
     * option that awaits its rescale: they were written under the present option, yet for another count.
     */
    private Optional<Integer> rescaledCount(BinaryRow partition, int option)
    {
        return partition(partition).buckets().get().values().stream()
                .findAny()
                .filter(bucket -> bucket.totalBuckets() > 0 && bucket.totalBuckets() != option)
                .filter(bucket -> table.withSchema(table.schema(bucket.files().getFirst().meta().schemaId())).options().get(CoreOptions.BUCKET) == option)
                .map(BucketFiles::totalBuckets);
    }

    /**
     * The hash indexes count against the node's budget until each call of this has been followed by a {@link #release}.
     */
    public synchronized void retain()
    {
        indexMemory.setBytes(indexBytes);
        users++;
    }

    public synchronized void release()
    {
        users--;
        if (users == 0) {
            indexMemory.close();
        }
    }

    private synchronized void reserveIndex(long bytes)
    {
        indexMemory.setBytes(indexBytes + bytes);
        indexBytes += bytes;
        if (users == 0) {
            // No release would follow, and the bytes would stay in the budget until a garbage collection
            indexMemory.close();
        }
    }

    HashIndex hashIndex(BinaryRow partition)
    {
        return partition(partition).hashIndex().get();
    }

    private Partition partition(BinaryRow partition)
    {
        return partitions.computeIfAbsent(partition, _ -> new Partition(Suppliers.memoize(() -> readBuckets(partition)), Suppliers.memoize(() -> readHashIndex(partition))));
    }

    private Map<Integer, BucketFiles> readBuckets(BinaryRow partition)
    {
        Stream<ManifestFileMeta> candidates = manifests.get().stream().filter(manifest -> PartitionBounds.mayHold(table.semantics().partitionCodec(), manifest, partition));
        List<ManifestEntry> live = SnapshotFiles.fold(Pending.map(table.paths().root(), candidates, this::entries).flatMap(entries -> entries.get(partition).stream()));
        return Maps.uniqueIndex(SnapshotFiles.byBucket(table, live, indexEntries.get().get(partition)), bucket -> bucket.bucket().bucket());
    }

    private HashIndex readHashIndex(BinaryRow partition)
    {
        List<IndexManifestEntry> entries = indexEntries.get().get(partition).stream().filter(entry -> entry.file().indexType().equals(IndexFileMeta.HASH)).collect(toImmutableList());
        return new HashIndex(table.files(), entries, this::reserveIndex);
    }

    private List<ManifestFileMeta> listManifests()
    {
        return snapshot.map(table.manifests()::cachedDataManifests).orElse(ImmutableList.of());
    }

    private ListMultimap<BinaryRow, ManifestEntry> entries(ManifestFileMeta manifest)
    {
        return manifestEntries.computeIfAbsent(manifest.fileName(), _ -> Multimaps.index(table.manifests().readEntries(manifest), entry -> entry.bucket().partition()));
    }

    private ListMultimap<BinaryRow, IndexManifestEntry> readIndexEntries()
    {
        List<IndexManifestEntry> entries = snapshot.map(table.manifests()::cachedIndexEntries).orElse(ImmutableList.of());
        for (IndexManifestEntry entry : entries) {
            String type = entry.file().indexType();
            if (!type.equals(IndexFileMeta.HASH) && !type.equals(IndexFileMeta.DELETION_VECTORS)) {
                throw TableErrors.unsupported(table.name(), "write", "its index of type '%s' would go stale".formatted(type));
            }
        }
        return Multimaps.index(entries, entry -> entry.bucket().partition());
    }
}

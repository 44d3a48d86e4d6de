package dev.trinopaimon.writer.commit;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.model.IndexManifestEntry;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.ManifestFileMeta;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.semantics.PartitionBounds;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import io.trino.spi.TrinoException;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

import static java.util.Objects.requireNonNull;

/**
 * What one snapshot holds in the partitions that a commit touches. Each part is read on first use.
 */
public final class TableState
{
    private final Table table;
    private final Optional<Snapshot> snapshot;
    private final Set<BinaryRow> partitions;
    private final Supplier<List<ManifestFileMeta>> manifests = Suppliers.memoize(this::readManifests);
    private final Supplier<List<IndexManifestEntry>> indexEntries = Suppliers.memoize(this::readIndexEntries);
    private final Supplier<ImmutableListMultimap<BucketId, IndexManifestEntry>> indexesByBucket = Suppliers.memoize(() -> Multimaps.index(indexEntries(), IndexManifestEntry::bucket));
    private final Supplier<ImmutableListMultimap<BucketId, ManifestEntry>> entries = Suppliers.memoize(this::readEntries);
    private final Supplier<Map<BucketId, BucketFiles>> buckets = Suppliers.memoize(this::readBuckets);

    public TableState(Table table, Optional<Snapshot> snapshot, Set<BinaryRow> partitions)
    {
        this.table = requireNonNull(table, "table is null");
        this.snapshot = requireNonNull(snapshot, "snapshot is null");
        this.partitions = ImmutableSet.copyOf(partitions);
    }

    /**
     * The same partitions at another snapshot.
     */
    public TableState at(Optional<Snapshot> other)
    {
        return other.equals(snapshot) ? this : new TableState(table, other, partitions);
    }

    public Optional<Snapshot> snapshot()
    {
        return snapshot;
    }

    public List<ManifestFileMeta> manifests()
    {
        return manifests.get();
    }

    /**
     * The index files of all partitions.
     */
    public List<IndexManifestEntry> indexEntries()
    {
        return indexEntries.get();
    }

    public List<IndexFileMeta> indexFiles(BucketId bucket)
    {
        return Lists.transform(indexesByBucket.get().get(bucket), IndexManifestEntry::file);
    }

    public Collection<ManifestEntry> entries()
    {
        return entries.get().values();
    }

    public List<ManifestEntry> entries(BucketId bucket)
    {
        return entries.get().get(bucket);
    }

    public Optional<BucketFiles> bucket(BucketId bucket)
    {
        return Optional.ofNullable(buckets.get().get(bucket));
    }

    public List<LiveFile> files(BucketId bucket)
    {
        return bucket(bucket).map(BucketFiles::files).orElse(ImmutableList.of());
    }

    /**
     * Returns empty if a file that the read needs is missing, as it is once the snapshot has expired.
     */
    public <T> Optional<T> unlessExpired(Function<TableState, T> read)
    {
        try {
            return Optional.of(read.apply(this));
        }
        catch (TrinoException e) {
            if (TableErrors.isMissingFile(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private List<ManifestFileMeta> readManifests()
    {
        return snapshot.map(table.manifests()::dataManifests).orElse(ImmutableList.of());
    }

    private List<IndexManifestEntry> readIndexEntries()
    {
        return snapshot.map(table.manifests()::readIndexEntries).orElse(ImmutableList.of());
    }

    private ImmutableListMultimap<BucketId, ManifestEntry> readEntries()
    {
        List<ManifestEntry> live = SnapshotFiles.fold(table.manifests().readEntries(manifests().stream()
                        .filter(manifest -> partitions.stream().anyMatch(partition -> PartitionBounds.mayHold(table.semantics().partitionCodec(), manifest, partition))))
                .filter(entry -> partitions.contains(entry.bucket().partition())));
        return Multimaps.index(live, ManifestEntry::bucket);
    }

    private Map<BucketId, BucketFiles> readBuckets()
    {
        return Maps.uniqueIndex(SnapshotFiles.byBucket(table, ImmutableList.copyOf(entries()), indexEntries()), BucketFiles::bucket);
    }
}

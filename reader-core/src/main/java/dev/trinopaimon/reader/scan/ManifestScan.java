package dev.trinopaimon.reader.scan;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.files.io.ReadCounter;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.manifest.BucketFiles;
import dev.trinopaimon.format.manifest.ManifestEntry;
import dev.trinopaimon.format.manifest.ManifestFileMeta;
import dev.trinopaimon.format.manifest.SnapshotFiles;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.snapshot.Snapshot;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarType;
import io.trino.spi.predicate.Domain;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

/**
 * Finds the files that a batch read of a snapshot sees, in the partitions and buckets that a filter leaves.
 */
public final class ManifestScan
{
    private static final int PARALLEL_READS = 8;

    private final Table table;
    private final ScanFilter filter;
    private final Executor executor;
    private final ReadMetrics metrics;
    private final Map<BinaryRow, Boolean> includedPartitions = new HashMap<>();

    public ManifestScan(Table table, ScanFilter filter, Executor executor, ReadMetrics metrics)
    {
        this.table = requireNonNull(table, "table is null");
        this.filter = requireNonNull(filter, "filter is null");
        this.executor = requireNonNull(executor, "executor is null");
        this.metrics = requireNonNull(metrics, "metrics is null");
    }

    public List<BucketFiles> buckets(Snapshot snapshot)
    {
        List<ManifestEntry> live = entries(snapshot);
        boolean hasDeletionVectors = !live.isEmpty() && table.options().get(CoreOptions.DELETION_VECTORS);
        return SnapshotFiles.byBucket(table, live, hasDeletionVectors ? table.manifests().cachedIndexEntries(snapshot) : ImmutableList.of());
    }

    public List<ManifestEntry> entries(Snapshot snapshot)
    {
        ReadSupport.check(table, snapshot);
        if (filter.domains().isNone()) {
            return ImmutableList.of();
        }
        List<ManifestFileMeta> all = table.manifests().cachedDataManifests(snapshot);
        List<ManifestFileMeta> manifests = all.stream().filter(this::mayMatch).collect(toImmutableList());
        metrics.add(ReadCounter.MANIFESTS_READ, manifests.size());
        metrics.add(ReadCounter.MANIFESTS_SKIPPED, all.size() - manifests.size());

        BucketFilter buckets = new BucketFilter(table, filter.domains());
        boolean levelZeroHidden = table.hidesLevelZero();
        List<ManifestEntry> live = SnapshotFiles.fold(Lists.partition(manifests, PARALLEL_READS).stream()
                .flatMap(this::readInParallel)
                // Postponed records wait in a negative bucket until a compaction places them
                .filter(entry -> entry.bucket().bucket() >= 0 && (entry.file().level() > 0 || !levelZeroHidden))
                .filter(buckets::mayMatch));
        metrics.add(ReadCounter.FILES_SKIPPED, all.stream().mapToLong(manifest -> manifest.addedFiles() - manifest.deletedFiles()).sum() - live.size());
        return live;
    }

    // Manifests are read in parallel, and the filter need not be thread-safe
    private synchronized boolean includes(BinaryRow partition)
    {
        return includedPartitions.computeIfAbsent(partition, filter.partitions()::test);
    }

    private boolean mayMatch(ManifestFileMeta manifest)
    {
        Map<Integer, Domain> domains = filter.domains().getDomains().orElseThrow();
        List<DataField> fields = table.partitionCodec().fields();
        return IntStream.range(0, fields.size())
                .filter(position -> domains.containsKey(fields.get(position).id()))
                .allMatch(position -> ColumnBounds.of(manifest.partitionStats(), position, (ScalarType) fields.get(position).type(), manifest.entryCount())
                        .mayMatch(domains.get(fields.get(position).id())));
    }

    private Stream<ManifestEntry> readInParallel(List<ManifestFileMeta> manifests)
    {
        List<CompletableFuture<List<ManifestEntry>>> reads = manifests.stream()
                .map(manifest -> CompletableFuture.supplyAsync(() -> table.manifests().readEntries(manifest, this::includes), executor))
                .collect(toImmutableList());
        return reads.stream().flatMap(read -> join(read).stream());
    }

    private static <T> T join(CompletableFuture<T> future)
    {
        try {
            return future.join();
        }
        catch (CompletionException e) {
            Throwables.throwIfUnchecked(e.getCause());
            throw e;
        }
    }
}

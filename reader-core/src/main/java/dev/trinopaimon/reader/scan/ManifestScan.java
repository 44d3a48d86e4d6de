package dev.trinopaimon.reader.scan;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import com.google.common.util.concurrent.Futures;
import dev.trinopaimon.files.io.ReadCounter;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.FileKind;
import dev.trinopaimon.format.model.IndexManifestEntry;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.ManifestFileMeta;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarType;
import io.trino.spi.predicate.Domain;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

/**
 * Finds the files that a batch read of a snapshot sees, in the partitions and buckets that a filter leaves.
 */
public final class ManifestScan
{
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
        return Streams.stream(bucketBatches(snapshot)).flatMap(List::stream).collect(toImmutableList());
    }

    public List<ManifestEntry> entries(Snapshot snapshot)
    {
        return Streams.stream(entryBatches(snapshot)).flatMap(List::stream).collect(toImmutableList());
    }

    /**
     * Each batch holds whole partitions, and costs the reading of a few manifests.
     */
    Iterator<List<BucketFiles>> bucketBatches(Snapshot snapshot)
    {
        Supplier<List<IndexManifestEntry>> indexes = Suppliers.memoize(() -> table.semantics().hasDeletionVectors() ? table.manifests().cachedIndexEntries(snapshot) : ImmutableList.of());
        return Iterators.transform(entryBatches(snapshot), live -> live.isEmpty() ? ImmutableList.of() : SnapshotFiles.byBucket(table, live, indexes.get()));
    }

    private Iterator<List<ManifestEntry>> entryBatches(Snapshot snapshot)
    {
        ReadSupport.check(table.semantics(), snapshot);
        if (filter.domains().isNone()) {
            return Collections.emptyIterator();
        }
        List<ManifestFileMeta> manifests = new ArrayList<>();
        for (ManifestFileMeta manifest : table.manifests().cachedDataManifests(snapshot)) {
            if (mayMatch(manifest)) {
                manifests.add(manifest);
            }
            else {
                metrics.add(ReadCounter.MANIFESTS_SKIPPED, 1);
                metrics.add(ReadCounter.FILES_SKIPPED, manifest.addedFiles() - manifest.deletedFiles());
            }
        }
        BucketFilter buckets = new BucketFilter(table.files(), filter.domains());
        return new PartitionBatches(table.name(), table.semantics().partitionCodec(), manifests, manifest -> Futures.submit(() -> visibleEntries(manifest, buckets), executor));
    }

    private List<ManifestEntry> visibleEntries(ManifestFileMeta manifest, BucketFilter buckets)
    {
        boolean showsWaitingRows = table.semantics().showsWaitingRows();
        // Level 0 is older than the waiting rows, so a query that shows them shows it too
        boolean levelZeroHidden = table.semantics().hidesLevelZero() && !showsWaitingRows;
        List<ManifestEntry> entries = table.manifests().readEntries(manifest, this::includes).stream()
                .filter(entry -> entry.bucket().isPostponed() ? showsWaitingRows : entry.file().level() > 0 || !levelZeroHidden)
                .filter(buckets::mayMatch)
                .collect(toImmutableList());
        long keptFiles = entries.stream().mapToLong(entry -> entry.kind() == FileKind.ADD ? 1 : -1).sum();
        metrics.add(ReadCounter.MANIFESTS_READ, 1);
        metrics.add(ReadCounter.FILES_SKIPPED, manifest.addedFiles() - manifest.deletedFiles() - keptFiles);
        return entries;
    }

    // Manifests are read in parallel, and the filter need not be thread-safe
    private synchronized boolean includes(BinaryRow partition)
    {
        return includedPartitions.computeIfAbsent(partition, filter.partitions()::test);
    }

    private boolean mayMatch(ManifestFileMeta manifest)
    {
        Map<Integer, Domain> domains = filter.domains().getDomains().orElseThrow();
        List<DataField> fields = table.semantics().partitionCodec().fields();
        return IntStream.range(0, fields.size())
                .filter(position -> domains.containsKey(fields.get(position).id()))
                .allMatch(position -> ColumnBounds.of(manifest.partitionStats(), position, (ScalarType) fields.get(position).type(), manifest.entryCount())
                        .mayMatch(domains.get(fields.get(position).id())));
    }
}

package dev.trinopaimon.plugin.scan;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Futures;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.options.ScanOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.plugin.handle.PaimonColumnHandle;
import dev.trinopaimon.plugin.handle.PaimonTableHandle;
import dev.trinopaimon.plugin.handle.PartitionFilter;
import dev.trinopaimon.plugin.handle.Selection;
import dev.trinopaimon.plugin.handle.SqlDomains;
import dev.trinopaimon.reader.scan.ScanFilter;
import dev.trinopaimon.reader.scan.ScanTask;
import dev.trinopaimon.reader.scan.TableScan;
import io.airlift.concurrent.MoreFutures;
import io.trino.filesystem.cache.SplitAffinityProvider;
import io.trino.spi.SplitWeight;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.metrics.Metrics;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;

import static java.util.Comparator.comparingLong;

/**
 * Plans on the connector's executor, and hands over the splits of each partition as soon as its manifests are read.
 * The dynamic filters known at the first batch skip manifests and files. Later ones skip only partitions.
 */
public final class PaimonSplitSource
        implements ConnectorSplitSource
{
    private final Table table;
    private final PaimonTableHandle handle;
    private final Predicate<BinaryRow> constraint;
    private final Executor executor;
    private final SplitAffinityProvider affinity;
    private final long dynamicFilterWaitMillis;
    private final double minimumWeight;
    private final ReadMetrics metrics = new ReadMetrics();
    private Optional<Iterator<Iterator<TableScan.PlannedTask>>> batches = Optional.empty();
    private Iterator<TableScan.PlannedTask> tasks = Collections.emptyIterator();
    private long guaranteedRows;
    private volatile boolean finished;

    public PaimonSplitSource(Table table, PaimonTableHandle handle, Predicate<BinaryRow> constraint, Executor executor, SplitAffinityProvider affinity, long dynamicFilterWaitMillis, double minimumWeight)
    {
        this.table = table;
        this.handle = handle;
        this.constraint = constraint;
        this.executor = executor;
        this.affinity = affinity;
        this.dynamicFilterWaitMillis = dynamicFilterWaitMillis;
        this.minimumWeight = minimumWeight;
    }

    @Override
    public CompletableFuture<List<ConnectorSplit>> getNextBatch(int maxSize, DynamicFilterSnapshot dynamicFilter)
    {
        // Not supplyAsync, which would wrap a failure and so put a class name before its message
        return MoreFutures.toCompletableFuture(Futures.submit(() -> nextBatch(maxSize, dynamicFilter.currentPredicate().transformKeys(PaimonColumnHandle.class::cast)), executor));
    }

    @Override
    public boolean isFinished()
    {
        return finished;
    }

    @Override
    public long getRequestedDynamicFilterWaitTimeoutMillis()
    {
        return dynamicFilterWaitMillis;
    }

    @Override
    public Metrics getMetrics()
    {
        return ScanMetrics.toMetrics(metrics);
    }

    @Override
    public void close()
    {
        finished = true;
    }

    private synchronized List<ConnectorSplit> nextBatch(int maxSize, TupleDomain<PaimonColumnHandle> dynamicFilter)
    {
        Predicate<BinaryRow> joinedPartitions = PartitionFilter.of(table.semantics(), dynamicFilter);
        if (batches.isEmpty()) {
            ScanFilter filter = new ScanFilter(
                    PartitionFilter.of(table.semantics(), handle).and(joinedPartitions).and(constraint),
                    SqlDomains.toStorage(handle.partitionFilter().intersect(handle.rowFilter()).intersect(dynamicFilter)),
                    handle.keyLimit());
            batches = Optional.of(plan(filter));
        }
        Iterator<Iterator<TableScan.PlannedTask>> remaining = batches.orElseThrow();
        while (!finished && !tasks.hasNext() && remaining.hasNext()) {
            tasks = remaining.next();
        }
        long limit = handle.limit().orElse(Long.MAX_VALUE);
        List<ConnectorSplit> splits = new ArrayList<>();
        while (splits.size() < maxSize && !finished && guaranteedRows < limit && tasks.hasNext()) {
            TableScan.PlannedTask planned = tasks.next();
            if (joinedPartitions.test(planned.task().bucket().partition())) {
                splits.add(toSplit(planned));
                guaranteedRows += handle.limit().isPresent() ? planned.guaranteedRows() : 0;
            }
        }
        if (guaranteedRows >= limit || (!tasks.hasNext() && !remaining.hasNext())) {
            finished = true;
        }
        return splits;
    }

    private Iterator<Iterator<TableScan.PlannedTask>> plan(ScanFilter filter)
    {
        TableScan scan = new TableScan(filter, executor, metrics);
        TableScan.Source source = new TableScan.Source(table, handle.snapshot());
        if (handle.selection() instanceof Selection.Appended(long afterId)) {
            return scan.planAppended(source, afterId);
        }
        return handle.selection() instanceof Selection.ReadOptimized && table.semantics().isKeyed() ? scan.planTopLevel(source) : scan.plan(source);
    }

    private PaimonSplit toSplit(TableScan.PlannedTask planned)
    {
        double share = (double) planned.task().length() / Math.max(1, table.options().get(ScanOptions.SPLIT_TARGET_SIZE));
        return new PaimonSplit(
                planned.task(),
                Optional.of(planned.table()).filter(source -> !source.paths().equals(table.paths())).map(Table::reference),
                SplitWeight.fromProportion(Math.clamp(share, minimumWeight, 1)),
                affinityKey(planned.task()));
    }

    /**
     * Uses the largest file, so that the key stays the same while small runs are added and compacted.
     */
    private Optional<String> affinityKey(ScanTask task)
    {
        if (task.files().isEmpty()) {
            return Optional.empty();
        }
        DataFileMeta largest = Collections.max(Lists.transform(task.files(), LiveFile::meta), comparingLong(DataFileMeta::fileSize));
        return switch (task) {
            case ScanTask.FileScan scan -> affinity.getKey(largest.fileName(), scan.start(), 0);
            // The merge cache helps whether or not the file system has a cache
            case ScanTask.MergeScan scan -> Optional.of(largest.fileName() + ":" + scan.keys().hashCode());
            case ScanTask.RangeScan scan -> affinity.getKey(largest.fileName(), scan.start(), 0);
            case ScanTask.EndScan _, ScanTask.WaitingScan _, ScanTask.FolderScan _ -> affinity.getKey(largest.fileName(), 0, 0);
        };
    }
}

package dev.trinopaimon.plugin.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Futures;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.manifest.BucketFiles;
import dev.trinopaimon.format.manifest.DataFileMeta;
import dev.trinopaimon.format.manifest.LiveFile;
import dev.trinopaimon.format.options.CompactionOptions;
import dev.trinopaimon.format.options.ScanOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.plugin.PaimonColumnHandle;
import dev.trinopaimon.plugin.PaimonTableHandle;
import dev.trinopaimon.plugin.type.SqlDomains;
import dev.trinopaimon.reader.scan.ManifestScan;
import dev.trinopaimon.reader.scan.ScanFilter;
import dev.trinopaimon.reader.scan.ScanPlanner;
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
 * Plans off the scheduler's thread, with the dynamic filters known by the first batch. Those that come later still drop partitions.
 */
final class PaimonSplitSource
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
    private Optional<Iterator<TableScan.PlannedTask>> tasks = Optional.empty();
    private long guaranteedRows;
    private volatile boolean finished;

    PaimonSplitSource(Table table, PaimonTableHandle handle, Predicate<BinaryRow> constraint, Executor executor, SplitAffinityProvider affinity, long dynamicFilterWaitMillis, double minimumWeight)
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
        Predicate<BinaryRow> joinedPartitions = PartitionFilter.of(table, dynamicFilter);
        if (tasks.isEmpty()) {
            ScanFilter filter = new ScanFilter(
                    PartitionFilter.of(table, handle).and(joinedPartitions).and(constraint),
                    SqlDomains.toStorage(handle.partitionFilter().intersect(handle.rowFilter()).intersect(dynamicFilter)));
            tasks = Optional.of(plan(filter));
        }
        Iterator<TableScan.PlannedTask> remaining = tasks.orElseThrow();
        long limit = handle.limit().orElse(Long.MAX_VALUE);
        List<ConnectorSplit> splits = new ArrayList<>();
        while (splits.size() < maxSize && !finished && guaranteedRows < limit && remaining.hasNext()) {
            TableScan.PlannedTask planned = remaining.next();
            if (joinedPartitions.test(planned.task().bucket().partition())) {
                splits.add(toSplit(planned));
                guaranteedRows += planned.guaranteedRows();
            }
        }
        if (guaranteedRows >= limit || !remaining.hasNext()) {
            finished = true;
        }
        return splits;
    }

    private Iterator<TableScan.PlannedTask> plan(ScanFilter filter)
    {
        if (handle.selection().kind() != Selection.Kind.READ_OPTIMIZED || !table.schema().hasPrimaryKey()) {
            return new TableScan(filter, executor, metrics).plan(new TableScan.Source(table, handle.snapshot()));
        }
        int topLevel = CompactionOptions.topLevel(table.options());
        ScanPlanner planner = new ScanPlanner(table, filter.domains(), metrics);
        return handle.snapshot().stream()
                .flatMap(snapshot -> new ManifestScan(table, filter, executor, metrics).buckets(snapshot).stream())
                .flatMap(bucket -> bucket.files().stream().filter(file -> file.meta().level() == topLevel).map(file -> new BucketFiles(bucket.bucket(), bucket.totalBuckets(), ImmutableList.of(file))))
                .flatMap(file -> planner.plan(file).stream())
                .map(task -> new TableScan.PlannedTask(table, task, planner.guaranteedRows(task)))
                .iterator();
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
     * Follows the largest file, which outlasts the runs that come and go above it.
     */
    private Optional<String> affinityKey(ScanTask task)
    {
        DataFileMeta largest = Collections.max(Lists.transform(task.files(), LiveFile::meta), comparingLong(DataFileMeta::fileSize));
        return affinity.getKey(largest.fileName(), task.start() + task.keys().hashCode(), 0);
    }
}

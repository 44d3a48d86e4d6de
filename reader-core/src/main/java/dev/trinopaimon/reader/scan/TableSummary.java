package dev.trinopaimon.reader.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.NativeOrder;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.storage.Pending;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.reader.merge.KeyLimit;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.Type;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static java.util.Comparator.comparing;

/**
 * Answers which partitions have rows, and which is the smallest or greatest value of the first key column. Metadata tells most of
 * it. Files are read only where deletes may have removed a bound or a whole partition, and then only at their ends.
 */
public final class TableSummary
{
    private final Table table;
    private final ListMultimap<BinaryRow, BucketFiles> buckets;
    private final ScanPlanner planner;
    private final ReadContext context;

    /**
     * @param filter on partitions only
     */
    public TableSummary(Table table, Optional<Snapshot> snapshot, ScanFilter filter, Executor executor, ReadContext context)
    {
        this.table = table;
        this.buckets = Multimaps.index(snapshot.map(new ManifestScan(table, filter, executor, context.metrics())::buckets).orElse(ImmutableList.of()), bucket -> bucket.bucket().partition());
        this.planner = new ScanPlanner(table.files(), TupleDomain.all(), new ReadMetrics());
        this.context = context;
        buckets.values().forEach(bucket -> bucket.files().forEach(file -> ReadSupport.check(table.files(), file.meta())));
    }

    /**
     * One partition with rows for each combination of values that those have in the given partition columns.
     */
    public List<BinaryRow> distinctPartitions(List<Integer> columns)
    {
        Collection<Collection<BinaryRow>> groups = Multimaps.index(buckets.keySet(), partition -> columns.stream().map(column -> valueOf(partition, column)).toList()).asMap().values();
        return Pending.map(table.paths().root(), groups.stream(), group -> group.stream().filter(this::hasRows).findFirst()).flatMap(Optional::stream).collect(toImmutableList());
    }

    public Optional<Object> extremePartitionValue(int column, boolean greatest)
    {
        Comparator<Object> order = bestFirst(table.schema().partitionFields().get(column), greatest);
        return buckets.keySet().stream()
                .filter(partition -> !partition.isNull(column))
                .sorted(comparing(partition -> valueOf(partition, column).orElseThrow(), order))
                .filter(this::hasRows)
                .findFirst()
                .flatMap(partition -> valueOf(partition, column));
    }

    public Optional<Object> extremeKey(boolean greatest)
    {
        DataField key = table.schema().keyFields().getFirst();
        Comparator<Object> order = bestFirst(key, greatest);
        RowCodec codec = table.semantics().keyCodec();
        Function<ScanTask, Object> bound = task -> task.files().stream()
                .map(file -> codec.value(greatest ? file.meta().maxKey() : file.meta().minKey(), 0).orElseThrow())
                .min(order)
                .orElseThrow();
        List<Object> best = new ArrayList<>();
        for (ScanTask task : buckets.values().stream().flatMap(bucket -> planner.planEnd(bucket, new KeyLimit(1, greatest)).stream()).sorted(comparing(bound, order)).toList()) {
            // Other tasks are planned where the bounds cannot be trusted
            if (task instanceof ScanTask.EndScan && !best.isEmpty() && order.compare(best.getFirst(), bound.apply(task)) <= 0) {
                continue;
            }
            Pages.drain(task.open(table.files(), RowRequest.uncached(ImmutableList.of(key), TupleDomain.all()), context), page -> {
                IntStream.range(0, page.getPositionCount()).forEach(position -> best.add(readNativeValue(key.storageType(), page.getBlock(0), position)));
                Object found = Collections.min(best, order);
                best.clear();
                best.add(found);
            });
        }
        return best.stream().findFirst();
    }

    private boolean hasRows(BinaryRow partition)
    {
        List<BucketFiles> own = buckets.get(partition);
        return own.stream().anyMatch(bucket -> RowCounts.atLeast(table.files(), bucket.files()) > 0) || own.stream()
                .flatMap(bucket -> (table.semantics().isKeyed() ? planner.planEnd(bucket, new KeyLimit(1, false)) : planner.plan(bucket)).stream())
                .anyMatch(task -> {
                    try (PageReader rows = task.open(table.files(), RowRequest.uncached(ImmutableList.of(), TupleDomain.all()), context)) {
                        return Pages.next(rows).isPresent();
                    }
                });
    }

    private Optional<Object> valueOf(BinaryRow partition, int column)
    {
        return table.semantics().partitionCodec().value(partition, column);
    }

    private static Comparator<Object> bestFirst(DataField field, boolean greatest)
    {
        Type type = field.storageType();
        Comparator<Object> ascending = (left, right) -> NativeOrder.compare(type, left, right);
        return greatest ? ascending.reversed() : ascending;
    }
}

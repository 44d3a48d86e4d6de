package dev.trinopaimon.reader.scan;

import com.google.common.collect.FluentIterable;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.CompactionOptions;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.semantics.TableKind;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.table.AppendedFiles;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.reader.merge.KeyLimit;
import dev.trinopaimon.reader.merge.KeyRange;
import io.trino.spi.TrinoException;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

/**
 * Plans a batch read of a table, with the partitions that it takes from another branch.
 */
public final class TableScan
{
    private final ScanFilter filter;
    private final Executor executor;
    private final ReadMetrics metrics;

    /**
     * One branch at one snapshot.
     */
    public record Source(Table table, Optional<Snapshot> snapshot) {}

    public record PlannedTask(Table table, ScanTask task)
    {
        /**
         * How many rows the task is sure to give when there is no filter.
         */
        public long guaranteedRows()
        {
            return switch (task) {
                case ScanTask.FileScan scan -> scan.length() < scan.file().meta().fileSize() ? 0 : RowCounts.ofFile(table.semantics(), scan.file()).orElse(0);
                case ScanTask.MergeScan scan -> scan.keys().equals(KeyRange.ALL) ? RowCounts.atLeast(table.files(), scan.files()) : 0;
                case ScanTask.RangeScan scan -> scan.end() - scan.start() < scan.range().rowCount() ? 0 : RowCounts.atLeast(table.files(), scan.files());
                case ScanTask.EndScan _, ScanTask.WaitingScan _, ScanTask.FolderScan _ -> 0;
            };
        }
    }

    public TableScan(ScanFilter filter, Executor executor, ReadMetrics metrics)
    {
        this.filter = requireNonNull(filter, "filter is null");
        this.executor = requireNonNull(executor, "executor is null");
        this.metrics = requireNonNull(metrics, "metrics is null");
    }

    /**
     * Gives the tasks in batches of whole partitions, of which some may be empty. Taking a batch reads a few more
     * manifests, and a bucket is planned when its tasks are asked for.
     */
    public Iterator<Iterator<PlannedTask>> plan(Source source)
    {
        Table table = source.table();
        return switch (table.semantics().kind()) {
            case SNAPSHOTS -> planSnapshot(source);
            case USER_FILES -> {
                ScanPlanner planner = new ScanPlanner(table.files(), filter.domains(), metrics);
                yield UserFiles.dataFiles(table.files())
                        .filter(file -> filter.partitions().test(file.partition()))
                        .map(file -> Iterators.transform(planner.planUserFile(file).iterator(), task -> new PlannedTask(table, task)))
                        .iterator();
            }
            case FILE_LIST -> Iterators.singletonIterator(Iterators.singletonIterator(new PlannedTask(table, new ScanTask.FolderScan(new BucketId(BinaryRow.EMPTY, 0)))));
        };
    }

    /**
     * Whether the table's rows are just those in the buckets of its own snapshot, so that the bounds and counts of those files
     * describe them.
     */
    public static boolean showsOnlyItsBuckets(TableFiles table)
    {
        return table.semantics().kind() == TableKind.SNAPSHOTS && !table.semantics().showsWaitingRows() && otherBranchOption(table).isEmpty();
    }

    private Iterator<Iterator<PlannedTask>> planSnapshot(Source source)
    {
        Optional<Source> other = otherBranch(source.table());
        if (other.isEmpty()) {
            return tasks(source, filter, ImmutableList::of);
        }
        boolean ownFirst = branchName(source.table().files(), CoreOptions.FALLBACK_BRANCH.key()).isPresent();
        Source preferred = ownFirst ? source : other.orElseThrow();
        Source fallback = ownFirst ? other.orElseThrow() : source;
        return Iterators.concat(
                tasks(preferred, filter, ImmutableList::of),
                // Planned last, since it needs all manifests of the preferred branch
                Iterators.concat(Iterators.transform(Iterators.singletonIterator(fallback), rest -> tasks(rest, without(preferred), ImmutableList::of))));
    }

    /**
     * Plans a read-optimized read of a primary-key table, which sees only the top level and merges nothing.
     */
    public Iterator<Iterator<PlannedTask>> planTopLevel(Source source)
    {
        int topLevel = CompactionOptions.topLevel(source.table().options());
        return tasks(source, filter, bucket -> bucket.files().stream()
                .filter(file -> file.meta().level() == topLevel)
                .map(file -> new BucketFiles(bucket.bucket(), bucket.totalBuckets(), ImmutableList.of(file)))
                .collect(toImmutableList()));
    }

    /**
     * Plans a read of the files that an append table has gained after a snapshot.
     */
    public Iterator<Iterator<PlannedTask>> planAppended(Source source, long afterId)
    {
        Table table = source.table();
        if (source.snapshot().map(Snapshot::id).orElse(0L) == afterId) {
            return Collections.emptyIterator();
        }
        List<ManifestEntry> files = AppendedFiles.between(table, afterId, source.snapshot().orElseThrow())
                .orElseThrow(() -> new TrinoException(TRANSACTION_CONFLICT, "Cannot read the new rows of table %s: its snapshots after %s have just expired. Run the statement again".formatted(table.name(), afterId)));
        ScanPlanner planner = new ScanPlanner(table.files(), filter.domains(), metrics);
        return SnapshotFiles.byBucket(table, files, ImmutableList.of()).stream()
                .filter(bucket -> filter.partitions().test(bucket.bucket().partition()))
                .map(bucket -> Iterators.transform(planner.plan(bucket).iterator(), task -> new PlannedTask(table, task)))
                .iterator();
    }

    /**
     * The option, if any, that makes reads of the table show rows of another branch.
     */
    public static Optional<String> otherBranchOption(TableFiles table)
    {
        return Stream.of(CoreOptions.FALLBACK_BRANCH.key(), CoreOptions.PRIMARY_BRANCH.key()).filter(key -> branchName(table, key).isPresent()).findFirst();
    }

    /**
     * @param parts picks the groups of a bucket's files that are each planned on their own
     */
    private Iterator<Iterator<PlannedTask>> tasks(Source source, ScanFilter filter, Function<BucketFiles, List<BucketFiles>> parts)
    {
        Table table = source.table();
        ScanPlanner planner = new ScanPlanner(table.files(), filter.domains(), metrics);
        Iterator<List<BucketFiles>> batches = source.snapshot().map(new ManifestScan(table, filter, executor, metrics)::bucketBatches).orElse(Collections.emptyIterator());
        return Iterators.transform(batches, buckets -> FluentIterable.from(Multimaps.asMap(Multimaps.index(FluentIterable.from(buckets).transformAndConcat(parts::apply), bucket -> bucket.bucket().partition())).values())
                .transformAndConcat(partition -> planPartition(planner, partition, filter.keyLimit()))
                .transform(task -> new PlannedTask(table, task))
                .iterator());
    }

    private static Iterable<ScanTask> planPartition(ScanPlanner planner, List<BucketFiles> buckets, Optional<KeyLimit> keyLimit)
    {
        Map<Boolean, List<BucketFiles>> waiting = buckets.stream().collect(partitioningBy(bucket -> bucket.bucket().isPostponed()));
        if (!waiting.get(true).isEmpty()) {
            return planner.planWithWaiting(waiting.get(true).getFirst(), waiting.get(false));
        }
        return FluentIterable.from(buckets).transformAndConcat(files -> keyLimit.map(limit -> planner.planEnd(files, limit)).orElseGet(() -> planner.plan(files)));
    }

    /**
     * The filter without the partitions in which a read of the given branch sees a file.
     */
    private ScanFilter without(Source branch)
    {
        Set<BinaryRow> taken = branch.snapshot().stream()
                .flatMap(snapshot -> new ManifestScan(branch.table(), ScanFilter.ALL, executor, new ReadMetrics()).entries(snapshot).stream())
                .map(entry -> entry.bucket().partition())
                .collect(toImmutableSet());
        return new ScanFilter(filter.partitions().and(partition -> !taken.contains(partition)), filter.domains(), filter.keyLimit());
    }

    private static Optional<Source> otherBranch(Table table)
    {
        // Paimon reads the table alone if the branch does not exist
        return otherBranchOption(table.files()).flatMap(key -> table.loadBranch(branchName(table.files(), key).orElseThrow()).map(branch -> {
            ReadSupport.check(branch.files());
            if (!shape(branch.semantics()).equals(shape(table.semantics())) || !branch.schema().partitionKeys().equals(table.schema().partitionKeys())) {
                throw TableErrors.unsupported(table.name(), "read", "branch '%s' named by '%s' has other columns than the table".formatted(branch.paths().branch(), key));
            }
            return new Source(branch, branch.snapshots().latest());
        }));
    }

    private static Optional<String> branchName(TableFiles table, String key)
    {
        return Optional.ofNullable(table.options().values().get(key)).filter(name -> !name.isBlank() && !name.equals(table.location().paths().branch()));
    }

    private static List<String> shape(TableSemantics table)
    {
        return Lists.transform(table.schema().fields(), field -> field.id() + " " + field.type().withNullable(true));
    }
}

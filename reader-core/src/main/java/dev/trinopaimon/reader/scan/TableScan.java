package dev.trinopaimon.reader.scan;

import com.google.common.collect.FluentIterable;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.manifest.BucketFiles;
import dev.trinopaimon.format.manifest.SnapshotFiles;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.snapshot.Snapshot;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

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

    public record PlannedTask(Table table, ScanTask task, long guaranteedRows) {}

    public TableScan(ScanFilter filter, Executor executor, ReadMetrics metrics)
    {
        this.filter = requireNonNull(filter, "filter is null");
        this.executor = requireNonNull(executor, "executor is null");
        this.metrics = requireNonNull(metrics, "metrics is null");
    }

    /**
     * Reads the manifests at once, and plans each bucket when its tasks are asked for.
     */
    public Iterator<PlannedTask> plan(Source source)
    {
        Optional<Source> other = otherBranch(source.table());
        if (other.isEmpty()) {
            return tasks(source, filter);
        }
        boolean ownFirst = branchName(source.table(), CoreOptions.FALLBACK_BRANCH.key()).isPresent();
        Source preferred = ownFirst ? source : other.orElseThrow();
        Source fallback = ownFirst ? other.orElseThrow() : source;
        Set<BinaryRow> taken = preferred.snapshot().stream()
                .flatMap(snapshot -> SnapshotFiles.liveEntries(preferred.table(), snapshot, _ -> true).stream())
                // A partition whose files are all hidden from reads counts as missing
                .filter(entry -> entry.bucket().bucket() >= 0 && (entry.file().level() > 0 || !preferred.table().hidesLevelZero()))
                .map(entry -> entry.bucket().partition())
                .collect(toImmutableSet());
        return Iterators.concat(
                tasks(preferred, filter),
                tasks(fallback, new ScanFilter(filter.partitions().and(partition -> !taken.contains(partition)), filter.domains())));
    }

    /**
     * The option, if any, that makes reads of the table show rows of another branch.
     */
    public static Optional<String> otherBranchOption(Table table)
    {
        return Stream.of(CoreOptions.FALLBACK_BRANCH.key(), CoreOptions.PRIMARY_BRANCH.key()).filter(key -> branchName(table, key).isPresent()).findFirst();
    }

    private Iterator<PlannedTask> tasks(Source source, ScanFilter filter)
    {
        Table table = source.table();
        ScanPlanner planner = new ScanPlanner(table, filter.domains(), metrics);
        List<BucketFiles> buckets = source.snapshot().map(new ManifestScan(table, filter, executor, metrics)::buckets).orElse(ImmutableList.of());
        return FluentIterable.from(buckets)
                .transformAndConcat(planner::plan)
                .transform(task -> new PlannedTask(table, task, planner.guaranteedRows(task)))
                .iterator();
    }

    private static Optional<Source> otherBranch(Table table)
    {
        // Paimon reads the table alone if the branch does not exist
        return otherBranchOption(table).flatMap(key -> table.loadBranch(branchName(table, key).orElseThrow()).map(branch -> {
            ReadSupport.check(branch);
            if (!shape(branch).equals(shape(table)) || !branch.schema().partitionKeys().equals(table.schema().partitionKeys())) {
                throw TableErrors.unsupported(table.name(), "read", "branch '%s' named by '%s' has other columns than the table".formatted(branch.paths().branch(), key));
            }
            return new Source(branch, branch.snapshots().latest());
        }));
    }

    private static Optional<String> branchName(Table table, String key)
    {
        return Optional.ofNullable(table.options().values().get(key)).filter(name -> !name.isBlank() && !name.equals(table.paths().branch()));
    }

    private static List<String> shape(Table table)
    {
        return Lists.transform(table.schema().fields(), field -> field.id() + " " + field.type().withNullable(true));
    }
}

package dev.trinopaimon.maintenance.cluster;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.semantics.Structure;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.cluster.ClusterPicker.Pick;
import dev.trinopaimon.maintenance.compaction.CompactionMetrics;
import dev.trinopaimon.maintenance.job.JobPlan;
import dev.trinopaimon.maintenance.sort.Share;
import dev.trinopaimon.maintenance.sort.SortResult;
import dev.trinopaimon.maintenance.sort.SortSettings;
import dev.trinopaimon.writer.WriteSupport;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.FileChanges;
import dev.trinopaimon.writer.commit.publish.Committer;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

/**
 * Sorts the files of an append table. It commits as a compaction, which replaces only the files that it read, so rows
 * that are inserted meanwhile stay. A bucket whose files another commit changed first is clustered again by the
 * coordinator if that fits the {@code CommitBudget}, and otherwise counted as skipped.
 */
public final class TableClustering
        implements JobPlan
{
    private static final int MAX_RETRIES = 5;

    private final Table table;
    private final ClusterOrder order;
    private final ClusterPicker picker;
    private final Committer committer;
    private final SortSettings settings;
    private final Round round;

    private record Unit(Pick pick, List<String> jobs) {}

    private record Round(Optional<Snapshot> base, List<Unit> units)
    {
        List<String> jobs()
        {
            return units.stream().flatMap(unit -> unit.jobs().stream()).collect(toImmutableList());
        }
    }

    public TableClustering(Table table, CommitHooks hooks, SortSettings settings, ClusterOrder order, ClusterScope scope, Predicate<BinaryRow> partitions, int parallelism)
    {
        checkClusterable(table.semantics());
        WriteSupport.checkCompactable(table);
        this.table = table;
        this.order = requireNonNull(order, "order is null");
        this.picker = new ClusterPicker(table.files(), order, scope);
        this.committer = new Committer(table, hooks);
        this.settings = requireNonNull(settings, "settings is null");
        this.round = plan(bucket -> partitions.test(bucket.partition()), parallelism);
    }

    public static boolean isClusterable(TableSemantics table)
    {
        return table.structure() == Structure.APPENDED_FILES && (!table.layout().keepsArrivalOrder() || !table.options().get(FileOptions.BUCKET_APPEND_ORDERED));
    }

    public static void checkClusterable(TableSemantics table)
    {
        if (!isClusterable(table)) {
            throw TableErrors.unsupported(table.name(), "cluster", table.structure() != Structure.APPENDED_FILES
                    ? "its files are sorted by " + (table.isKeyed() ? "the primary key" : "row id (option 'data-evolution.enabled')")
                    : "its buckets keep rows in the order of their arrival, unless option '%s' is false".formatted(FileOptions.BUCKET_APPEND_ORDERED.key()));
        }
    }

    @Override
    public List<String> jobs()
    {
        return round.jobs();
    }

    @Override
    public Map<String, Long> finish(List<String> results)
    {
        CompactionMetrics metrics = new CompactionMetrics();
        Set<BucketId> lost = commit(round, results, metrics);
        for (int retry = 0; retry < MAX_RETRIES && !lost.isEmpty(); retry++) {
            Round again = plan(lost::contains, 1);
            // A job reads its files twice, to sample and to sort
            if (!committer.budget().allows(again.units().stream().mapToLong(unit -> 2 * unit.pick().bytes() * unit.jobs().size()).sum())) {
                break;
            }
            lost = commit(again, again.jobs().stream().map(this::runHere).collect(toImmutableList()), metrics);
        }
        return metrics.toMap(results.size(), lost.size());
    }

    private Round plan(Predicate<BucketId> buckets, int parallelism)
    {
        Optional<Snapshot> base = table.snapshots().latest();
        // Largest first, so that no long job starts last
        List<Pick> picks = base.stream()
                .flatMap(snapshot -> SnapshotFiles.buckets(table, snapshot, buckets).stream())
                .flatMap(bucket -> picker.pick(bucket).stream())
                .sorted(comparingLong(Pick::bytes).reversed())
                .collect(toImmutableList());
        long totalBytes = picks.stream().mapToLong(Pick::bytes).sum();
        ImmutableList.Builder<Unit> units = ImmutableList.builder();
        for (Pick pick : picks) {
            List<LiveFile> files = LiveFile.withoutStats(pick.inputs().files());
            units.add(new Unit(pick, Share.cut(table.semantics(), pick.bytes(), totalBytes, parallelism, Integer.MAX_VALUE).stream()
                    .map(share -> new ClusterTask(pick.inputs().bucket(), files, order, share).toJson())
                    .collect(toImmutableList())));
        }
        return new Round(base, units.build());
    }

    private Set<BucketId> commit(Round done, List<String> results, CompactionMetrics metrics)
    {
        Iterator<String> remaining = results.iterator();
        List<BucketChange> changes = new ArrayList<>();
        for (Unit unit : done.units()) {
            BucketFiles inputs = unit.pick().inputs();
            List<SortResult> shares = unit.jobs().stream().map(_ -> SortResult.fromJson(remaining.next())).collect(toImmutableList());
            List<DataFileMeta> outputs = Lists.transform(SortResult.combine(table.semantics(), shares).get(inputs.bucket().bucket()), file -> file.withLevel(unit.pick().outputLevel()));
            changes.add(BucketChange.ofCompaction(inputs.bucket(), inputs.totalBuckets(), FileChanges.replacing(Lists.transform(inputs.files(), LiveFile::meta), outputs)));
        }
        Set<BucketId> lost = changes.isEmpty() ? ImmutableSet.of() : committer.compact(done.base(), changes).lostCompactions();
        changes.stream().filter(change -> !lost.contains(change.bucket())).forEach(metrics::add);
        return lost;
    }

    private String runHere(String description)
    {
        return new ClusterJob(table.files(), description, settings, committer.budget().readContext()).runWhile(table.name(), () -> true).orElseThrow();
    }
}

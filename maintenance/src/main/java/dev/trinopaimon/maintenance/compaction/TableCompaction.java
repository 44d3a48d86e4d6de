package dev.trinopaimon.maintenance.compaction;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.job.JobPlan;
import dev.trinopaimon.reader.scan.ReadSupport;
import dev.trinopaimon.writer.WriteSupport;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.CommitHooks;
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
 * A compaction that a user asked for: planned from the latest snapshot, run as parallel jobs and committed as one snapshot.
 * <p>
 * A bucket loses its compaction if a writer compacts it first. It is then compacted again by the coordinator if that
 * fits the {@code CommitBudget}, and is otherwise counted as skipped.
 */
public final class TableCompaction
        implements JobPlan
{
    private static final int TASKS_PER_THREAD = 4;
    private static final int MAX_RETRIES = 5;

    private final Table table;
    private final Committer committer;
    private final Strategy strategy;
    private final Optional<Snapshot> base;
    private final List<BucketCompaction> compactions;
    private final List<String> jobs;

    /**
     * @param parallelism how many jobs can run at once
     */
    public TableCompaction(Table table, CommitHooks hooks, Strategy strategy, Predicate<BinaryRow> partitions, int parallelism)
    {
        ReadSupport.check(table.files());
        WriteSupport.checkCompactable(table);
        this.table = table;
        this.committer = new Committer(table, hooks);
        this.strategy = requireNonNull(strategy, "strategy is null");
        this.base = table.snapshots().latest();
        base.ifPresent(snapshot -> WriteSupport.checkBase(table.semantics(), snapshot));
        this.compactions = plan(buckets(base, bucket -> !bucket.isPostponed() && partitions.test(bucket.partition())), parallelism);
        this.jobs = compactions.stream().flatMap(compaction -> compaction.tasks().stream()).map(CompactionTask::toJson).collect(toImmutableList());
    }

    @Override
    public List<String> jobs()
    {
        return jobs;
    }

    @Override
    public Map<String, Long> finish(List<String> results)
    {
        Iterator<String> remaining = results.iterator();
        List<BucketChange> changes = new ArrayList<>();
        for (BucketCompaction compaction : compactions) {
            changes.add(compaction.toChange(compaction.tasks().stream().map(_ -> CompactionJob.parseResult(remaining.next())).toList()));
        }
        CompactionMetrics metrics = new CompactionMetrics();
        Set<BucketId> lost = commit(base, changes, metrics);
        for (int retry = 0; retry < MAX_RETRIES && !lost.isEmpty(); retry++) {
            Optional<Snapshot> latest = table.snapshots().latest();
            List<BucketCompaction> again = plan(buckets(latest, lost::contains), CompactionPlanner.forOneThread(table.files(), true));
            // Files of a newer schema may have columns that this statement would drop
            boolean newerSchema = latest.map(Snapshot::schemaId).orElse(0L) > table.schema().id();
            Optional<List<BucketChange>> repeated = newerSchema ? Optional.empty() : BucketCompaction.runWithin(table.files(), again, committer.budget());
            if (repeated.isEmpty()) {
                break;
            }
            lost = commit(latest, repeated.orElseThrow(), metrics);
        }
        return metrics.toMap(jobs.size(), lost.size());
    }

    private List<BucketFiles> buckets(Optional<Snapshot> snapshot, Predicate<BucketId> filter)
    {
        return snapshot.map(value -> SnapshotFiles.buckets(table, value, filter)).orElse(ImmutableList.of());
    }

    private List<BucketCompaction> plan(List<BucketFiles> buckets, int parallelism)
    {
        // A task smaller than a file would trade small files for parallelism
        long bytes = BucketCompaction.rewrittenBytes(plan(buckets, CompactionPlanner.forOneThread(table.files(), true)));
        long taskSize = Math.max(table.semantics().targetFileSize(), bytes / ((long) parallelism * TASKS_PER_THREAD));
        return plan(buckets, new CompactionPlanner(table.files(), true, taskSize));
    }

    private List<BucketCompaction> plan(List<BucketFiles> buckets, CompactionPlanner planner)
    {
        // Largest first, so that no long job starts last
        return buckets.stream()
                .map(bucket -> planner.plan(bucket, strategy))
                .sorted(comparingLong(BucketCompaction::rewrittenBytes).reversed())
                .flatMap(List::stream)
                .collect(toImmutableList());
    }

    private Set<BucketId> commit(Optional<Snapshot> snapshot, List<BucketChange> changes, CompactionMetrics metrics)
    {
        if (changes.isEmpty()) {
            return ImmutableSet.of();
        }
        Set<BucketId> lost = committer.compact(snapshot, changes).lostCompactions();
        changes.stream().filter(change -> !lost.contains(change.bucket())).forEach(metrics::add);
        return lost;
    }
}

package dev.trinopaimon.maintenance.compaction;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.job.Job;
import dev.trinopaimon.maintenance.job.JobPlan;
import dev.trinopaimon.maintenance.sort.Share;
import dev.trinopaimon.reader.scan.ReadSupport;
import dev.trinopaimon.writer.WriteSupport;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.CommitErrors;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.FileChanges;
import dev.trinopaimon.writer.commit.publish.Committer;
import dev.trinopaimon.writer.route.BaseFiles;
import io.trino.spi.TrinoException;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.airlift.units.DataSize.succinctBytes;

/**
 * Moves the rows that wait in postpone buckets into real buckets, in one snapshot.
 * <p>
 * Whoever does that applies them as the newest records of their keys. So a statement that writes to a partition does it first, or
 * rows that are older than the statement would undo it later.
 */
public final class BucketAssignment
        implements JobPlan
{
    private static final int MAX_ATTEMPTS = 5;

    private final Table table;
    private final Committer committer;
    private final Optional<Snapshot> base;
    private final List<BucketFiles> waiting;
    private final List<String> jobs = new ArrayList<>();

    /**
     * @param strategy for the compaction of the partitions that have waiting rows
     */
    public BucketAssignment(Table table, CommitHooks hooks, Optional<Snapshot> base, Predicate<BinaryRow> partitions, Strategy strategy, int parallelism)
    {
        this.table = table;
        this.committer = new Committer(table, hooks);
        this.base = base;
        this.waiting = base.filter(_ -> table.semantics().layout().postponesRows())
                .map(snapshot -> SnapshotFiles.buckets(table, snapshot, bucket -> bucket.isPostponed() && partitions.test(bucket.partition())))
                .orElse(ImmutableList.of());
        BaseFiles files = new BaseFiles(table, base);
        for (BucketFiles bucket : waiting) {
            WriteSupport.checkCompactable(table);
            bucket.files().forEach(file -> ReadSupport.check(table.files(), file.meta()));
            // Each job reads all waiting files of its partition
            int shares = Math.clamp(Math.ceilDiv(parallelism, waiting.size()), 1, files.totalBuckets(bucket.bucket().partition()));
            for (int share = 0; share < shares; share++) {
                jobs.add(AssignmentJob.Task.CODEC.toJson(new AssignmentJob.Task(base.orElseThrow(), bucket.bucket().partition(), LiveFile.withoutStats(bucket.files()), new Share(share, shares), strategy)));
            }
        }
    }

    /**
     * Assigns the waiting rows of some partitions on this thread, and returns whether there were any.
     *
     * @param maxBytes of waiting
     *         files; more are refused
     */
    public static boolean beforeStatement(Table table, CommitHooks hooks, Optional<Snapshot> base, Predicate<BinaryRow> partitions, long maxBytes, Path spillDirectory)
    {
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            BucketAssignment assignment = new BucketAssignment(table, hooks, attempt == 0 ? base : table.snapshots().latest(), partitions, Strategy.MINOR, 1);
            if (assignment.waiting.isEmpty()) {
                return attempt > 0;
            }
            if (assignment.waiting.stream().mapToLong(bucket -> Levels.totalSize(bucket.files())).sum() > maxBytes) {
                throw TableErrors.unsupported(table.name(), "change rows of", "more than %s of rows wait in the postpone bucket (option 'bucket' = '-2') and could undo the statement; run ALTER TABLE ... EXECUTE compact first"
                        .formatted(succinctBytes(maxBytes)));
            }
            if (assignment.commit(assignment.runHere(spillDirectory))) {
                return true;
            }
        }
        throw CommitErrors.conflict(table.semantics(), "other commits kept changing the buckets that its waiting rows belong in");
    }

    public static Job start(Table table, String description, Path spillDirectory, ReadContext context)
    {
        return new AssignmentJob(table, AssignmentJob.Task.CODEC.fromJson(description), spillDirectory, context);
    }

    /**
     * The partitions that this plan compacts.
     */
    public Set<BinaryRow> partitions()
    {
        return waiting.stream().map(bucket -> bucket.bucket().partition()).collect(toImmutableSet());
    }

    @Override
    public List<String> jobs()
    {
        return jobs;
    }

    @Override
    public Map<String, Long> finish(List<String> results)
    {
        List<BucketChange> changes = results.stream().flatMap(result -> AssignmentJob.RESULT_CODEC.fromJson(result).stream()).toList();
        boolean committed = waiting.isEmpty() || commit(changes);
        CompactionMetrics metrics = new CompactionMetrics();
        changes.stream().filter(_ -> committed).forEach(metrics::add);
        return ImmutableMap.<String, Long>builder()
                .putAll(metrics.toMap(jobs.size(), committed ? 0 : changes.size()))
                .put("assigned_records_count", committed ? waiting.stream().flatMap(bucket -> bucket.files().stream()).mapToLong(file -> file.meta().rowCount()).sum() : 0)
                .buildOrThrow();
    }

    private List<BucketChange> runHere(Path spillDirectory)
    {
        List<BucketChange> changes = new ArrayList<>();
        try {
            for (String job : jobs) {
                String result = start(table, job, spillDirectory, ReadContext.onNode(table.files().memory(), table.name())).runWhile(table.name(), () -> true).orElseThrow();
                changes.addAll(AssignmentJob.RESULT_CODEC.fromJson(result));
            }
            return changes;
        }
        catch (RuntimeException e) {
            committer.discard(changes);
            throw e;
        }
    }

    /**
     * Returns false if another commit came first.
     */
    private boolean commit(List<BucketChange> changes)
    {
        Stream<BucketChange> removals = waiting.stream().map(bucket -> BucketChange.ofCompaction(bucket.bucket(), bucket.totalBuckets(), FileChanges.replacing(Lists.transform(bucket.files(), LiveFile::meta), ImmutableList.of())));
        try {
            committer.assignWaitingRows(base, Stream.concat(removals, changes.stream()).toList());
            return true;
        }
        catch (TrinoException e) {
            if (!CommitErrors.isConflict(e)) {
                throw e;
            }
            return false;
        }
    }
}

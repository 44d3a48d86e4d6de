package dev.trinopaimon.maintenance.compaction;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.ChangelogProducer;
import dev.trinopaimon.format.options.CompactionOptions;
import dev.trinopaimon.format.options.FileOptions;
import dev.trinopaimon.format.options.WriteOptions;
import dev.trinopaimon.format.semantics.Structure;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.writer.bucket.BucketCompactor;
import dev.trinopaimon.writer.bucket.WrittenBucket;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.CommitBudget;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.FileChanges;
import io.airlift.log.Logger;
import io.trino.spi.TrinoException;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * The compaction that a statement does to the buckets that it writes.
 * <p>
 * It runs on the worker that wrote the bucket, and is committed right after the write. If another commit gets in between,
 * it is discarded. The coordinator then compacts again if the bucket owes a changelog or has reached the stop trigger, and the
 * work fits the {@link CommitBudget}. Otherwise the bucket waits for its next write. Only the lifting of a level 0 that reads skip cannot wait.
 */
public final class CompactionOnWrite
        implements BucketCompactor, CommitHooks.Recompactor
{
    private static final Logger log = Logger.get(CompactionOnWrite.class);

    // Room for the compactions and other partitions' commits that lie between a bucket's own
    private static final int SNAPSHOTS_PER_COUNTED_COMMIT = 8;

    // All buckets of a statement ask about the same snapshot, which its commit user and time identify
    private final Cache<Snapshot, RecentWrites> recentWrites = CacheBuilder.newBuilder().maximumSize(8).softValues().build();

    @Override
    public FileChanges compact(WrittenBucket written, ReadContext context)
    {
        Table table = written.table();
        BucketFiles bucket = written.files();
        CompactionPlanner planner = CompactionPlanner.forOneThread(table.files(), !written.overwrite());
        if (isOff(table.semantics())) {
            return table.semantics().hidesLevelZero() ? run(table.files(), planner.planLevel0(bucket), context) : FileChanges.NONE;
        }
        // After an overwrite, the next full compaction must not report the new rows as changes
        boolean full = written.overwrite() ? fullCompactionInterval(table.semantics()).isPresent() : isFullCompactionDue(table, written.base(), committedFiles(written), 1);
        // New rows get their ids only from the commit
        BucketFiles inputs = table.semantics().tracksRows() || leavesOutNewFiles(written) ? committedFiles(written) : bucket;
        // One group at most: an append table's backlog may be of any size, and all writers of a partition without buckets see the same one
        List<BucketCompaction> compactions = full ? planner.plan(inputs, Strategy.FULL) : planner.plan(inputs, Strategy.MINOR).stream().limit(1).collect(toImmutableList());
        try {
            return run(table.files(), compactions, context);
        }
        catch (TrinoException e) {
            if (full || table.semantics().needsLookup() || reachesStopTrigger(table.semantics(), bucket) || Thread.currentThread().isInterrupted()) {
                throw e;
            }
            log.warn(e, "Skipping the compaction of %s after a write", table.files().dataPaths().bucketDirectory(bucket.bucket()));
            return FileChanges.NONE;
        }
    }

    @Override
    public List<BucketChange> compact(Table table, Snapshot snapshot, List<BucketFiles> buckets, CommitBudget budget)
    {
        CompactionPlanner planner = CompactionPlanner.forOneThread(table.files(), true);
        List<BucketCompaction> compactions = new ArrayList<>();
        for (BucketFiles bucket : buckets) {
            if (isOff(table.semantics())) {
                compactions.addAll(table.semantics().hidesLevelZero() ? planner.planLevel0(bucket) : ImmutableList.of());
            }
            else if (isFullCompactionDue(table, Optional.of(snapshot), bucket, 0)) {
                compactions.addAll(planner.plan(bucket, Strategy.FULL));
            }
            else if (table.semantics().needsLookup()) {
                compactions.addAll(planner.planLevel0(bucket));
            }
            else if (reachesStopTrigger(table.semantics(), bucket)) {
                compactions.addAll(planner.plan(bucket, Strategy.MINOR));
            }
        }
        if (table.semantics().hidesLevelZero()) {
            List<BucketCompaction> lifts = budget.allows(BucketCompaction.rewrittenBytes(compactions))
                    ? compactions
                    : buckets.stream().flatMap(bucket -> planner.planLevel0(bucket).stream()).collect(toImmutableList());
            return BucketCompaction.runAll(table.files(), lifts, budget.readContext());
        }
        return BucketCompaction.runWithin(table.files(), compactions, budget).orElse(ImmutableList.of());
    }

    private static FileChanges run(TableFiles table, List<BucketCompaction> compactions, ReadContext context)
    {
        return BucketCompaction.runAll(table, compactions, context).stream().map(BucketChange::compaction).reduce(FileChanges.NONE, FileChanges::plus);
    }

    /**
     * A compaction is discarded if the commit renumbers new files that it took in, which happens to every write while
     * concurrent writers share keys. A bucket that has piled up runs that way is compacted without the new files.
     */
    private static boolean leavesOutNewFiles(WrittenBucket written)
    {
        Table table = written.table();
        return !table.semantics().hidesLevelZero() && reachesStopTrigger(table.semantics(), committedFiles(written)) && !table.snapshots().latest().equals(written.base());
    }

    private static BucketFiles committedFiles(WrittenBucket written)
    {
        BucketFiles bucket = written.files();
        return new BucketFiles(bucket.bucket(), bucket.totalBuckets(), bucket.files().stream().filter(file -> !written.added().contains(file.meta())).collect(toImmutableList()));
    }

    /**
 * Merging row ranges would fail the updates that run beside an INSERT, so Paimon's writers leave that to a compaction of its own
 * too.
 */
    private static boolean isOff(TableSemantics table)
    {
        return table.options().get(WriteOptions.WRITE_ONLY) || table.structure() == Structure.COLUMN_FILES || (!table.isKeyed() && table.options().get(FileOptions.CLUSTERING_INCREMENTAL));
    }

    private static boolean reachesStopTrigger(TableSemantics table, BucketFiles bucket)
    {
        return table.isKeyed() && Levels.of(table.options(), bucket.files()).runs().size() >= CompactionOptions.stopTrigger(table.options());
    }

    private static Optional<Integer> fullCompactionInterval(TableSemantics table)
    {
        boolean producesChangelog = table.changelog() == ChangelogProducer.FULL_COMPACTION;
        return table.options().find(CompactionOptions.FULL_COMPACTION_DELTA_COMMITS).or(() -> producesChangelog ? Optional.of(1) : Optional.empty());
    }

    /**
     * @param pendingCommits the commits to the bucket that are not yet in the snapshot
     */
    private boolean isFullCompactionDue(Table table, Optional<Snapshot> snapshot, BucketFiles bucket, int pendingCommits)
    {
        Optional<Integer> interval = fullCompactionInterval(table.semantics());
        if (interval.isEmpty() || interval.orElseThrow() <= 1) {
            return interval.isPresent();
        }
        if (snapshot.isEmpty()) {
            return false;
        }
        int commits = interval.orElseThrow();

        RecentWrites recent = recentWrites.asMap().computeIfAbsent(snapshot.orElseThrow(), latest -> new RecentWrites(table, latest, (long) commits * SNAPSHOTS_PER_COUNTED_COMMIT));
        return recent.sinceFullCompaction(bucket.bucket(), Lists.transform(bucket.files(), LiveFile::meta)).orElse(commits) >= commits - pendingCommits;
    }
}

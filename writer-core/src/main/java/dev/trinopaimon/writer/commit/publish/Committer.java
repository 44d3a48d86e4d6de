package dev.trinopaimon.writer.commit.publish;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.Analysis;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.CommitBudget;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.CommitQueue;
import dev.trinopaimon.writer.commit.CommitResult;
import dev.trinopaimon.writer.commit.StagedFiles;
import dev.trinopaimon.writer.commit.conflict.ConcurrentWrites;
import dev.trinopaimon.writer.commit.conflict.SchemaConflicts;
import dev.trinopaimon.writer.commit.conflict.WritePlanner;
import io.airlift.log.Logger;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

import static java.util.Objects.requireNonNull;

/**
 * Commits the files that the workers of one statement wrote. Each method commits the files of its changes, or deletes them
 * and throws, or keeps them and throws {@code PAIMON_COMMIT_UNKNOWN}. That code also reports rows that are committed but not yet visible.
 * <p>
 * {@code base} is the snapshot from which the statement read rows, sequence numbers and indexes, exactly as it was read
 * then (an id alone can mean another snapshot after a rollback). It is empty if the table had none.
 */
public final class Committer
{
    private static final Logger log = Logger.get(Committer.class);

    private final Table table;
    private final CommitHooks hooks;

    private final CommitBudget budget;

    public Committer(Table table, CommitHooks hooks)
    {
        this.table = requireNonNull(table, "table is null");
        this.hooks = requireNonNull(hooks, "hooks is null");
        this.budget = new CommitBudget(table.files());
    }

    /**
     * The budget that all commits of this instance share.
     */
    public CommitBudget budget()
    {
        return budget;
    }

    /**
     * Adds rows, as newer records than those of all commits made since {@code base}.
     */
    public CommitResult insert(Optional<Snapshot> base, List<BucketChange> changes)
    {
        return run(changes, commit -> commit.write(WritePlanner.Mode.INSERT, base));
    }

    /**
     * Like {@link #insert}, but fails if one of the written partitions has data at the time of the commit.
     */
    public CommitResult insertIntoEmptyPartitions(Optional<Snapshot> base, List<BucketChange> changes)
    {
        return run(changes, commit -> commit.write(WritePlanner.Mode.INSERT_INTO_EMPTY_PARTITIONS, base));
    }

    /**
     * Commits an UPDATE, DELETE or MERGE, unless another commit since {@code base} changed one of its rows.
     */
    public CommitResult changeRows(Optional<Snapshot> base, List<BucketChange> changes)
    {
        return run(changes, commit -> commit.write(WritePlanner.Mode.CHANGE_ROWS, base));
    }

    /**
     * Replaces whatever the chosen partitions hold at the time of the commit. They must include every partition written,
     * and the changes must have been made as if those were empty.
     */
    public CommitResult overwrite(Predicate<BinaryRow> partitions, List<BucketChange> changes)
    {
        return run(changes, commit -> commit.overwrite(partitions, Optional.empty()));
    }

    /**
     * Like {@link #overwrite}, for a change that follows from the partitions' rows at {@code base}. Fails if those have changed.
     */
    public CommitResult rewrite(Optional<Snapshot> base, Predicate<BinaryRow> partitions, List<BucketChange> changes)
    {
        return run(changes, commit -> {
            SchemaConflicts.checkReadAllColumns(table.files(), base);
            return commit.overwrite(partitions, Optional.of(new ConcurrentWrites(table, base)));
        });
    }

    /**
     * Removes all files of the chosen partitions. TRUNCATE chooses every partition.
     */
    public CommitResult dropPartitions(Predicate<BinaryRow> partitions)
    {
        return overwrite(partitions, ImmutableList.of());
    }

    /**
     * Commits the compactions that still apply, and discards and reports the others.
     */
    public CommitResult compact(Optional<Snapshot> base, List<BucketChange> changes)
    {
        return run(changes, commit -> commit.compact(base));
    }

    /**
     * Commits, as one compaction, the removal of files from the postpone bucket together with the writes that put their rows into
     * real buckets.
     */
    public CommitResult assignWaitingRows(Optional<Snapshot> base, List<BucketChange> changes)
    {
        return run(changes, commit -> commit.assignWaitingRows(base));
    }

    /**
     * Rewrites the manifests without the entries of removed files, unless that would change nothing.
     */
    public CommitResult compactManifests()
    {
        return run(ImmutableList.of(), StatementCommit::compactManifests);
    }

    /**
     * Adds a snapshot that changes no row and refers to new statistics. Later snapshots inherit them until the schema changes.
     */
    public CommitResult analyze(Analysis analysis)
    {
        return run(ImmutableList.of(), commit -> commit.analyze(analysis));
    }

    /**
     * Adds a snapshot that changes nothing, for the sake of its properties.
     */
    public CommitResult stampOnly()
    {
        return run(ImmutableList.of(), StatementCommit::stampOnly);
    }

    /**
     * Deletes the files of changes that will not be committed.
     */
    public void discard(List<BucketChange> changes)
    {
        try (StagedFiles staged = new StagedFiles(table.files())) {
            staged.add(changes);
        }
    }

    private CommitResult run(List<BucketChange> changes, Function<StatementCommit, CommitResult> action)
    {
        long start = System.nanoTime();
        CommitResult result;
        try (StagedFiles staged = new StagedFiles(table.files())) {
            staged.add(changes);
            StatementCommit commit = new StatementCommit(table, hooks, staged, budget, new AppendConsolidation(table.files(), staged, budget).apply(changes));
            result = CommitQueue.inTurn(table.files(), () -> action.apply(commit));
        }
        catch (RuntimeException e) {
            hooks.listener().failed(e);
            throw e;
        }
        hooks.listener().committed(result, Duration.ofNanos(System.nanoTime() - start));
        if (!result.snapshots().isEmpty()) {
            try {
                // The snapshot names the latest schema. The statement may be older than a change of the retention.
                hooks.afterCommit().accept(table.withSchema(table.schema(result.snapshots().getLast().schemaId())), result.snapshots());
            }
            catch (RuntimeException e) {
                log.warn(e, "Maintenance after a commit to table %s failed", table.name());
            }
        }
        return result;
    }
}

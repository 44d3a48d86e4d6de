package dev.trinopaimon.writer.commit.publish;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.trinopaimon.format.model.Analysis;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.CommitKind;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.store.AnalysisStore;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.BucketEdit;
import dev.trinopaimon.writer.commit.CommitBudget;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.CommitResult;
import dev.trinopaimon.writer.commit.SnapshotDelta;
import dev.trinopaimon.writer.commit.StagedFiles;
import dev.trinopaimon.writer.commit.conflict.AssignmentPlanner;
import dev.trinopaimon.writer.commit.conflict.ConcurrentWrites;
import dev.trinopaimon.writer.commit.conflict.DeltaPlanner;
import dev.trinopaimon.writer.commit.conflict.OverwritePlanner;
import dev.trinopaimon.writer.commit.conflict.WritePlanner;
import dev.trinopaimon.writer.file.Cleanup;
import io.trino.spi.TrinoException;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_UNKNOWN;

/**
 * Publishes the snapshots of one statement: first its write, then the compactions that its workers made.
 */
final class StatementCommit
{
    private final Table table;
    private final List<BucketEdit> writes;
    private final List<BucketEdit> compactions;
    private final StagedFiles staged;

    private final CommitBudget budget;
    private final SnapshotPublisher publisher;
    private final CompactionCommits compactionCommits;
    private final List<Snapshot> snapshots = new ArrayList<>();

    StatementCommit(Table table, CommitHooks hooks, StagedFiles staged, CommitBudget budget, List<BucketChange> changes)
    {
        this.table = table;
        this.writes = BucketEdit.ofWrites(changes);
        this.compactions = BucketEdit.ofCompactions(table.semantics(), changes);
        this.staged = staged;
        this.budget = budget;
        this.publisher = new SnapshotPublisher(table, staged, hooks.stamp());
        this.compactionCommits = new CompactionCommits(table, hooks.recompactor(), staged, budget, this::publish);
    }

    CommitResult write(WritePlanner.Mode mode, Optional<Snapshot> base)
    {
        // Rewritten files are visible at once. So that no snapshot shows half a statement, the level-0 files are lifted in the same one.
        boolean lifts = table.semantics().hidesLevelZero() && writes.stream().anyMatch(BucketEdit::takesRowsAway);
        WritePlanner planner = new WritePlanner(table, mode, base, writes, lifts ? Maps.uniqueIndex(compactions, BucketEdit::bucket) : ImmutableMap.of(), staged, budget);
        if (!writes.isEmpty()) {
            publish(writes, planner);
        }
        Set<BucketId> lost = compactionCommits.afterWrite(base, writes, planner.planned(), lifts ? ImmutableList.of() : compactions, UnaryOperator.identity());
        return new CommitResult(snapshots, ImmutableList.of(), lost);
    }

    /**
     * As in Paimon, an overwrite and its compactions have no changelog.
     */
    CommitResult overwrite(Predicate<BinaryRow> partitions, Optional<ConcurrentWrites> forbiddenWrites)
    {
        // Where reads skip level 0, the new files are lifted in the same snapshot, or it would show the partitions as empty
        Map<BucketId, BucketEdit> lifts = table.semantics().hidesLevelZero() ? Maps.uniqueIndex(compactions, BucketEdit::bucket) : ImmutableMap.of();
        List<BucketEdit> edits = writes.stream()
                .map(write -> Optional.ofNullable(lifts.get(write.bucket())).map(write::followedBy).orElse(write).withoutChangelog())
                .collect(toImmutableList());
        OverwritePlanner planner = new OverwritePlanner(table, partitions, edits, forbiddenWrites, staged);
        publish(edits, planner);
        Set<BucketId> lost = compactionCommits.afterWrite(
                snapshots.stream().findFirst(),
                writes,
                edits.stream().filter(edit -> !lifts.containsKey(edit.bucket())).collect(toImmutableList()),
                lifts.isEmpty() ? compactions : ImmutableList.of(),
                BucketEdit::withoutChangelog);
        return new CommitResult(snapshots, planner.removed(), lost);
    }

    CommitResult compact(Optional<Snapshot> base)
    {
        checkArgument(writes.isEmpty(), "a compaction cannot write rows");
        Set<BucketId> lost = compactionCommits.alone(base, compactions);
        return new CommitResult(snapshots, ImmutableList.of(), lost);
    }

    CommitResult assignWaitingRows(Optional<Snapshot> base)
    {
        Map<BucketId, BucketEdit> edits = new LinkedHashMap<>();
        Iterables.concat(writes, compactions).forEach(edit -> edits.merge(edit.bucket(), edit, BucketEdit::followedBy));
        List<BucketEdit> all = ImmutableList.copyOf(edits.values());
        publish(all, new AssignmentPlanner(table.files(), base, all, staged));
        return new CommitResult(snapshots, ImmutableList.of(), ImmutableSet.of());
    }

    CommitResult compactManifests()
    {
        publish(ImmutableList.of(), (latest, _) -> ManifestMerger.canShrink(table.semantics(), latest.manifests())
                ? Optional.of(new SnapshotDelta(CommitKind.COMPACT, ImmutableList.of(), ImmutableList.of(), latest.indexEntries(), true))
                : Optional.empty());
        return new CommitResult(snapshots, ImmutableList.of(), ImmutableSet.of());
    }

    CommitResult analyze(Analysis analysis)
    {
        AnalysisStore store = new AnalysisStore(table.location());
        String fileName = store.write(analysis);
        try {
            publish(ImmutableList.of(), (latest, _) -> Optional.of(new SnapshotDelta(CommitKind.ANALYZE, ImmutableList.of(), ImmutableList.of(), latest.indexEntries(), false, Optional.of(fileName))));
        }
        catch (TrinoException e) {
            if (!e.getErrorCode().equals(PAIMON_COMMIT_UNKNOWN.toErrorCode())) {
                Cleanup.deleteQuietly(table.location(), ImmutableList.of(store.location(fileName)));
            }
            throw e;
        }
        return new CommitResult(snapshots, ImmutableList.of(), ImmutableSet.of());
    }

    CommitResult stampOnly()
    {
        publish(ImmutableList.of(), (latest, _) -> Optional.of(new SnapshotDelta(CommitKind.APPEND, ImmutableList.of(), ImmutableList.of(), latest.indexEntries(), false)));
        return new CommitResult(snapshots, ImmutableList.of(), ImmutableSet.of());
    }

    private void publish(List<BucketEdit> edits, DeltaPlanner planner)
    {
        publisher.publish(Sets.newHashSet(Lists.transform(edits, edit -> edit.bucket().partition())), planner).ifPresent(snapshots::add);
    }
}

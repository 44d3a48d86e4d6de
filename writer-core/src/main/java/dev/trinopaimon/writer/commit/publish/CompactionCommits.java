package dev.trinopaimon.writer.commit.publish;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.CommitOptions;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.BucketEdit;
import dev.trinopaimon.writer.commit.CommitBudget;
import dev.trinopaimon.writer.commit.CommitErrors;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.StagedFiles;
import dev.trinopaimon.writer.commit.TableState;
import dev.trinopaimon.writer.commit.conflict.CompactionConflicts;
import dev.trinopaimon.writer.commit.conflict.CompactionConflicts.Outcome;
import dev.trinopaimon.writer.commit.conflict.DeltaPlanner;
import dev.trinopaimon.writer.commit.conflict.SchemaConflicts;
import io.airlift.log.Logger;
import io.trino.spi.TrinoException;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Publishes the compactions of a statement, and asks the {@link CommitHooks.Recompactor} to replace those that lose a race.
 * <p>
 * Where reads skip level 0, the compactions are what makes a write visible, so they are published together or not at all.
 * Those that still apply are then withheld until the buckets that lost have been compacted again.
 */
final class CompactionCommits
{
    private static final Logger log = Logger.get(CompactionCommits.class);

    private final Table table;
    private final CommitHooks.Recompactor recompactor;
    private final StagedFiles staged;

    private final CommitBudget budget;
    private final BiConsumer<List<BucketEdit>, DeltaPlanner> publisher;

    CompactionCommits(Table table, CommitHooks.Recompactor recompactor, StagedFiles staged, CommitBudget budget, BiConsumer<List<BucketEdit>, DeltaPlanner> publisher)
    {
        this.table = table;
        this.recompactor = recompactor;
        this.staged = staged;
        this.budget = budget;
        this.publisher = publisher;
    }

    /**
     * Returns the buckets whose compaction was lost.
     */
    Set<BucketId> alone(Optional<Snapshot> base, List<BucketEdit> compactions)
    {
        return publish(table.files(), base, compactions, _ -> true).lost();
    }

    /**
     * The write is already committed, so this throws only if its rows stay invisible. Returns the buckets whose compaction by a worker was lost.
     *
     * @param written the write as the workers made it
     * @param committed the write as it was published
     */
    Set<BucketId> afterWrite(Optional<Snapshot> base, List<BucketEdit> written, List<BucketEdit> committed, List<BucketEdit> compactions, UnaryOperator<BucketEdit> adjust)
    {
        // A compaction that takes in the worker's new files is void if those were renumbered or rerouted
        Set<BucketId> altered = alteredBuckets(written, committed);
        Map<BucketId, List<DataFileMeta>> newFiles = addedFiles(written);
        Predicate<BucketEdit> takesNewFiles = edit -> newFiles.getOrDefault(edit.bucket(), ImmutableList.of()).stream().anyMatch(edit.files()::removes);
        List<BucketEdit> valid = compactions.stream().filter(edit -> !altered.contains(edit.bucket()) || !takesNewFiles.test(edit)).map(adjust).collect(toImmutableList());
        Set<BucketId> hidden = table.semantics().hidesLevelZero() ? buckets(Iterables.filter(committed, BucketEdit::addsToLevelZero)) : ImmutableSet.of();
        boolean showsAll = buckets(valid).containsAll(hidden);
        Outcome outcome = Outcome.losing(buckets(valid));
        try {
            outcome = publish(table.files(), base, valid, lost -> hidden.isEmpty() || (showsAll && lost.isEmpty()));
        }
        catch (RuntimeException e) {
            log.warn(e, "Cannot commit the compaction that followed a write to table %s", table.name());
        }
        Set<BucketId> won = Sets.difference(buckets(valid), outcome.lost());
        Set<BucketId> done = Sets.intersection(won, buckets(Iterables.filter(valid, takesNewFiles::test)));
        Set<BucketId> pending = ImmutableSet.copyOf(Sets.difference(buckets(committed), done));
        try {
            recompact(new Outcome(pending, outcome.withheld(), outcome.checkedAt()), adjust);
        }
        catch (RuntimeException e) {
            if (!Collections.disjoint(pending, hidden)) {
                throw CommitErrors.hidden(table, e);
            }
            log.warn(e, "Cannot compact table %s after a write", table.name());
        }
        return ImmutableSet.copyOf(Sets.difference(buckets(compactions), won));
    }

    private void recompact(Outcome first, UnaryOperator<BucketEdit> adjust)
    {
        Outcome outcome = first;
        for (int round = 0; !outcome.lost().isEmpty(); round++) {
            if (round > table.options().get(CommitOptions.MAX_RETRIES)) {
                throw CommitErrors.conflict(table.semantics(), "other compactions kept coming first");
            }
            // Withheld and new compactions are checked against one base snapshot, so the new ones start where the withheld were last checked
            Optional<Snapshot> snapshot = outcome.withheld().isEmpty() ? table.snapshots().latest() : outcome.checkedAt();
            // Files of other commits may have newer columns
            Table current = table.withSchema(SchemaConflicts.checkLatestSchema(table));
            TableState state = new TableState(current, snapshot, outcome.lost().stream().map(BucketId::partition).collect(toImmutableSet()));
            List<BucketEdit> edits;
            try {
                List<BucketFiles> files = outcome.lost().stream().flatMap(bucket -> state.bucket(bucket).stream()).collect(toImmutableList());
                List<BucketChange> changes = recompactor.compact(current, snapshot.orElseThrow(), files, budget);
                staged.add(changes);
                edits = BucketEdit.ofCompactions(current.semantics(), changes);
            }
            catch (TrinoException e) {
                if (TableErrors.isMissingFile(e) && !table.snapshots().latest().equals(snapshot)) {
                    outcome = Outcome.losing(Sets.union(outcome.lost(), buckets(outcome.withheld())));
                    continue;
                }
                throw e;
            }

            List<BucketEdit> all = Stream.concat(outcome.withheld().stream(), edits.stream().map(adjust)).collect(toImmutableList());
            outcome = publish(current.files(), snapshot, all, lost -> lost.isEmpty() || !table.semantics().hidesLevelZero());
        }
    }

    private Outcome publish(TableFiles compacted, Optional<Snapshot> base, List<BucketEdit> edits, Predicate<Set<BucketId>> publishesDespite)
    {
        CompactionConflicts planner = new CompactionConflicts(compacted, base, edits, publishesDespite, staged);
        if (!edits.isEmpty()) {
            publisher.accept(edits, planner);
        }
        return planner.outcome();
    }

    private static Set<BucketId> alteredBuckets(List<BucketEdit> written, List<BucketEdit> committed)
    {
        Map<BucketId, List<DataFileMeta>> before = addedFiles(written);
        Map<BucketId, List<DataFileMeta>> after = addedFiles(committed);
        return Sets.filter(Sets.union(before.keySet(), after.keySet()), bucket -> !Objects.equals(before.get(bucket), after.get(bucket)));
    }

    private static Map<BucketId, List<DataFileMeta>> addedFiles(List<BucketEdit> edits)
    {
        return edits.stream().collect(toImmutableMap(BucketEdit::bucket, edit -> edit.files().added()));
    }

    private static Set<BucketId> buckets(Iterable<BucketEdit> edits)
    {
        return ImmutableSet.copyOf(Iterables.transform(edits, BucketEdit::bucket));
    }
}

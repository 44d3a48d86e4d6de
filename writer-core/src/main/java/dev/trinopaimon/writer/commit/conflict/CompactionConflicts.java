package dev.trinopaimon.writer.commit.conflict;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.CommitKind;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.writer.KeyPlacement;
import dev.trinopaimon.writer.commit.BucketEdit;
import dev.trinopaimon.writer.commit.CommitErrors;
import dev.trinopaimon.writer.commit.SnapshotDelta;
import dev.trinopaimon.writer.commit.StagedFiles;
import dev.trinopaimon.writer.commit.TableState;
import io.airlift.log.Logger;
import io.trino.spi.TrinoException;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Picks the compactions that still apply to the latest snapshot. Level-0 files that were added meanwhile are no conflict.
 */
public final class CompactionConflicts
        implements DeltaPlanner
{
    private static final Logger log = Logger.get(CompactionConflicts.class);

    private final TableFiles table;
    private final Optional<Snapshot> base;
    private final List<BucketEdit> edits;
    private final StagedFiles staged;
    private final Predicate<Set<BucketId>> publishesDespite;
    private final Set<BucketId> lost = new HashSet<>();
    private Optional<Snapshot> checkedAt = Optional.empty();

    /**
     * @param withheld the edits that were not published, though they apply to the snapshot {@code checkedAt}
     */
    public record Outcome(Set<BucketId> lost, List<BucketEdit> withheld, Optional<Snapshot> checkedAt)
    {
        public static Outcome losing(Set<BucketId> lost)
        {
            return new Outcome(lost, ImmutableList.of(), Optional.empty());
        }
    }

    /**
     * @param edits each wins or loses on its own
     * @param publishesDespite whether the winners are published, given the losers
     */
    public CompactionConflicts(TableFiles table, Optional<Snapshot> base, List<BucketEdit> edits, Predicate<Set<BucketId>> publishesDespite, StagedFiles staged)
    {
        this.table = table;
        this.base = base;
        this.edits = edits;
        this.publishesDespite = publishesDespite;
        this.staged = staged;
    }

    @Override
    public Optional<SnapshotDelta> plan(TableState latest, TableSchema latestSchema)
    {
        SchemaConflicts.checkReadAllColumns(table, base);
        KeyPlacement.check(table, latest::entries);
        TableState baseState = latest.at(base);
        DeltaBuilder delta = new DeltaBuilder(table, baseState, latest, staged);
        lost.clear();
        checkedAt = latest.snapshot();
        for (BucketEdit edit : edits) {
            try {
                checkUpperLevelsUnchanged(table.semantics(), edit.bucket(), baseState, latest);
                delta.apply(edit);
            }
            catch (TrinoException e) {
                if (!CommitErrors.isConflict(e)) {
                    throw e;
                }
                log.debug("Discarding a compaction: %s", e.getMessage());
                lost.add(edit.bucket());
            }
        }
        return publishesDespite.test(lost) ? delta.build(CommitKind.COMPACT) : Optional.empty();
    }

    /**
     * The outcome of the last call of {@link #plan}.
     */
    public Outcome outcome()
    {
        List<BucketEdit> withheld = publishesDespite.test(lost) ? ImmutableList.of() : edits.stream().filter(edit -> !lost.contains(edit.bucket())).collect(toImmutableList());
        return new Outcome(ImmutableSet.copyOf(lost), withheld, checkedAt);
    }

    /**
     * Fails if the levels above 0 changed, since a compaction's output level, dropped deletes and lookups depend on them.
     * If the base snapshot has expired, only a table with lookups fails. In any other, a rival compaction would have taken
     * some of the same inputs, which {@link DeltaBuilder} notices.
     */
    static void checkUpperLevelsUnchanged(TableSemantics table, BucketId bucket, TableState baseState, TableState latest)
    {
        if (!table.isKeyed()) {
            return;
        }
        Set<LiveFile> present = upperLevels(latest, bucket);
        if (!baseState.unlessExpired(state -> upperLevels(state, bucket).equals(present)).orElse(!table.needsLookup())) {
            throw CommitErrors.conflict(table, bucket, "another compaction came first");
        }
    }

    private static Set<LiveFile> upperLevels(TableState state, BucketId bucket)
    {
        return state.files(bucket).stream().filter(file -> file.meta().level() > 0).collect(toImmutableSet());
    }
}

package dev.trinopaimon.writer.commit.conflict;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.CommitKind;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.writer.KeyPlacement;
import dev.trinopaimon.writer.commit.BucketEdit;
import dev.trinopaimon.writer.commit.CommitBudget;
import dev.trinopaimon.writer.commit.CommitErrors;
import dev.trinopaimon.writer.commit.FileCopier;
import dev.trinopaimon.writer.commit.SnapshotDelta;
import dev.trinopaimon.writer.commit.StagedFiles;
import dev.trinopaimon.writer.commit.TableState;

import java.util.List;
import java.util.Map;
import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Fits the files of an INSERT, UPDATE, DELETE or MERGE onto the latest snapshot.
 */
public final class WritePlanner
        implements DeltaPlanner
{
    public enum Mode
    {
        /**
         * The new records do not depend on existing rows, so they can be ordered after any other commit.
         */
        INSERT,
        INSERT_INTO_EMPTY_PARTITIONS,
        CHANGE_ROWS,
    }

    private final TableFiles table;
    private final Mode mode;
    private final Optional<Snapshot> base;
    private final List<BucketEdit> edits;
    private final Map<BucketId, BucketEdit> lifts;
    private final StagedFiles staged;
    private final ConcurrentWrites concurrentWrites;
    private final Rerouting rerouting;
    private final KeyConflicts keyConflicts;
    private final Renumbering renumbering;

    private List<BucketEdit> planned = ImmutableList.of();

    /**
     * @param lifts compactions that must be part of the write's own snapshot
     */
    public WritePlanner(Table table, Mode mode, Optional<Snapshot> base, List<BucketEdit> edits, Map<BucketId, BucketEdit> lifts, StagedFiles staged, CommitBudget budget)
    {
        this.table = table.files();
        this.mode = mode;
        this.base = base;
        this.edits = edits;
        this.lifts = lifts;
        this.staged = staged;
        this.concurrentWrites = new ConcurrentWrites(table, base);
        FileCopier copier = new FileCopier(table.files(), staged, budget);
        this.rerouting = new Rerouting(table.files(), copier, staged);
        this.keyConflicts = new KeyConflicts(table.files(), budget.readContext());
        this.renumbering = new Renumbering(table.files(), edits, copier, budget);
    }

    @Override
    public Optional<SnapshotDelta> plan(TableState latest, TableSchema latestSchema)
    {
        BucketCountConflicts.checkOption(table.semantics(), latestSchema, edits);
        BucketCountConflicts.checkPartitions(table.semantics(), latest, edits);
        KeyPlacement.check(table, latest::entries);
        if (mode == Mode.INSERT_INTO_EMPTY_PARTITIONS && !latest.entries().isEmpty()) {
            throw CommitErrors.conflict(table.semantics(), latest.entries().iterator().next().bucket(), "insert_existing_partitions_behavior is ERROR, and another commit put data");
        }
        TableState baseState = latest.at(base);
        checkKeys(latest.snapshot());

        planned = rerouting.apply(edits, baseState, latest);
        if (mode != Mode.CHANGE_ROWS) {
            planned = planned.stream().map(edit -> renumbering.apply(edit, latest)).collect(toImmutableList());
        }
        planned = planned.stream().map(edit -> lifted(edit, baseState, latest)).collect(toImmutableList());

        DeltaBuilder delta = new DeltaBuilder(table, baseState, latest, staged);
        planned.forEach(delta::apply);
        // Streaming readers treat every file of an APPEND snapshot as new rows, so a write that removes rows is an OVERWRITE
        return delta.build(edits.stream().anyMatch(BucketEdit::takesRowsAway) ? CommitKind.OVERWRITE : CommitKind.APPEND);
    }

    /**
     * The edits of the last attempt, after rerouting, renumbering and lifting.
     */
    public List<BucketEdit> planned()
    {
        return planned;
    }

    private BucketEdit lifted(BucketEdit edit, TableState baseState, TableState latest)
    {
        if (lifts.isEmpty() || !edit.addsToLevelZero()) {
            return edit;
        }
        if (!lifts.containsKey(edit.bucket()) || edits.stream().noneMatch(written -> written.files().added().equals(edit.files().added()))) {
            throw CommitErrors.conflict(table.semantics(), edit.bucket(), "another commit placed some of the same keys");
        }
        CompactionConflicts.checkUpperLevelsUnchanged(table.semantics(), edit.bucket(), baseState, latest);
        return edit.followedBy(lifts.get(edit.bucket()));
    }

    private void checkKeys(Optional<Snapshot> latest)
    {
        if (mode == Mode.CHANGE_ROWS) {
            SchemaConflicts.checkReadAllColumns(table, base);
        }
        if (!table.semantics().isKeyed()) {
            return;
        }
        if (mode == Mode.CHANGE_ROWS) {
            keyConflicts.checkNoLostUpdate(edits, concurrentWrites.advanceTo(latest));
        }
        else if (table.semantics().layout().movesKeys()) {
            keyConflicts.checkKeysStayInOneBucket(edits, concurrentWrites.advanceTo(latest));
        }
    }
}

package dev.trinopaimon.writer.commit;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.TableKind;
import dev.trinopaimon.format.schema.TableSchema;
import dev.trinopaimon.format.snapshot.CommitKind;
import dev.trinopaimon.format.snapshot.Snapshot;

import java.util.List;
import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Fits the files of an INSERT, UPDATE, DELETE or MERGE onto the latest snapshot.
 */
final class WritePlanner
        implements SnapshotPublisher.Planner
{
    enum Mode
    {
        /**
         * The new records do not depend on existing rows, so they can be ordered after any other commit.
         */
        INSERT,
        CHANGE_ROWS,
    }

    private final Table table;
    private final Mode mode;
    private final Optional<Snapshot> base;
    private final List<BucketEdit> edits;
    private final StagedFiles staged;
    private final ConcurrentWrites concurrentWrites;

    private List<BucketEdit> planned = ImmutableList.of();

    WritePlanner(Table table, Mode mode, Optional<Snapshot> base, List<BucketEdit> edits, StagedFiles staged)
    {
        this.table = table;
        this.mode = mode;
        this.base = base;
        this.edits = edits;
        this.staged = staged;
        this.concurrentWrites = new ConcurrentWrites(table, base);
    }

    @Override
    public Optional<SnapshotDelta> plan(TableState latest, TableSchema latestSchema)
    {
        BucketCountRules.checkOption(table, latestSchema, edits);
        BucketCountRules.checkPartitions(table, latest, edits);
        TableState baseState = latest.at(base);
        checkKeys(latest.snapshot());

        RunCopier copier = new RunCopier(table, staged);
        planned = new Rerouting(table, copier, staged).apply(edits, baseState, latest);
        if (mode == Mode.INSERT) {
            Renumbering renumbering = new Renumbering(table, copier);
            planned = planned.stream().map(edit -> renumbering.apply(edit, latest)).collect(toImmutableList());
        }

        DeltaBuilder delta = new DeltaBuilder(table, baseState, latest, staged);
        planned.forEach(delta::apply);
        // Streaming readers take every file of an APPEND for new rows
        return delta.build(edits.stream().anyMatch(BucketEdit::takesRowsAway) ? CommitKind.OVERWRITE : CommitKind.APPEND);
    }

    /**
     * The edits of the last attempt, after rerouting and renumbering.
     */
    List<BucketEdit> planned()
    {
        return planned;
    }

    private void checkKeys(Optional<Snapshot> latest)
    {
        if (mode == Mode.CHANGE_ROWS) {
            SchemaRules.checkReadAllColumns(table, base);
        }
        if (!table.schema().hasPrimaryKey()) {
            return;
        }
        if (mode == Mode.CHANGE_ROWS) {
            new KeyRules(table).checkNoLostUpdate(edits, concurrentWrites.advanceTo(latest));
        }
        else if (table.kind() == TableKind.CROSS_PARTITION) {
            new KeyRules(table).checkKeysStayInOneBucket(edits, concurrentWrites.advanceTo(latest));
        }
    }
}

package dev.trinopaimon.writer.commit.publish;

import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.CommitOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.storage.PublishRefusedException;
import dev.trinopaimon.format.storage.ReadAhead;
import dev.trinopaimon.format.store.SnapshotStore;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.writer.WriteSupport;
import dev.trinopaimon.writer.commit.CommitErrors;
import dev.trinopaimon.writer.commit.SnapshotDelta;
import dev.trinopaimon.writer.commit.SnapshotStamp;
import dev.trinopaimon.writer.commit.StagedFiles;
import dev.trinopaimon.writer.commit.TableState;
import dev.trinopaimon.writer.commit.conflict.DeltaPlanner;
import dev.trinopaimon.writer.commit.conflict.SchemaConflicts;
import io.trino.filesystem.Location;

import java.util.List;
import java.util.Optional;
import java.util.Set;

import static java.util.UUID.randomUUID;

/**
 * Adds one snapshot. Each attempt plans the change anew on the latest snapshot and races for the next id.
 */
final class SnapshotPublisher
{
    private final Table table;
    private final SnapshotStore snapshots;
    private final StagedFiles staged;
    private final SnapshotStamp stamp;
    // Paimon drops a commit whose user and identifier occurred before, so each statement has its own commit user
    private final String commitUser = randomUUID().toString();

    private static final class LostRace
            extends Exception
    {
        private static final long serialVersionUID = 1;
    }

    SnapshotPublisher(Table table, StagedFiles staged, SnapshotStamp stamp)
    {
        this.table = table;
        this.snapshots = table.snapshots();
        this.staged = staged;
        this.stamp = stamp;
    }

    /**
     * @param partitions those whose files the planner looks up
     */
    Optional<Snapshot> publish(Set<BinaryRow> partitions, DeltaPlanner planner)
    {
        for (int retry = 0; ; retry++) {
            try {
                ReadAhead.Lookup head = table.environment().readAhead().recheck(table.location());
                return attempt(head, new TableState(table, head.run(snapshots::latest), partitions), planner);
            }
            catch (LostRace _) {
                if (retry >= table.options().get(CommitOptions.MAX_RETRIES)) {
                    throw CommitErrors.conflict(table.semantics(), "other commits came first %s times, and option '%s' allows no more retries".formatted(retry + 1, CommitOptions.MAX_RETRIES.key()));
                }
            }
            try {
                Thread.sleep(CommitOptions.retryWait(table.options(), retry));
            }
            catch (InterruptedException e) {
                throw CommitErrors.interrupted(table.semantics(), e);
            }
        }
    }

    private Optional<Snapshot> attempt(ReadAhead.Lookup head, TableState latest, DeltaPlanner planner)
            throws LostRace
    {
        SnapshotWriter writer = new SnapshotWriter(table);
        SnapshotRace race = new SnapshotRace(table, latest.snapshot());
        Optional<SnapshotDelta> delta;
        Snapshot snapshot;
        try {
            latest.snapshot().ifPresent(parent -> WriteSupport.checkBase(table.semantics(), parent));
            TableSchema schema = head.run(() -> SchemaConflicts.checkLatestSchema(table));
            delta = planner.plan(latest, schema);
            if (delta.isEmpty()) {
                return Optional.empty();
            }
            snapshot = writer.write(latest, delta.orElseThrow(), schema.id(), commitUser, stamp.properties(latest.snapshot(), delta.orElseThrow().kind()));
            if (!race.isParentInPlace()) {
                writer.discard();
                throw new LostRace();
            }
        }
        catch (RuntimeException e) {
            writer.discard();
            if (TableErrors.isMissingFile(e) && !snapshots.latest().equals(latest.snapshot())) {
                // The snapshot was overtaken and expired while it was being read
                throw new LostRace();
            }
            throw e;
        }

        List<Location> files = staged.handOver(delta.orElseThrow());
        Optional<PublishRefusedException> refusal = Optional.empty();
        try {
            if (race.enter(snapshot, delta.orElseThrow())) {
                return Optional.of(snapshot);
            }
        }
        catch (PublishRefusedException e) {
            refusal = Optional.of(e);
        }
        staged.takeBack(files);
        writer.discard();
        if (refusal.isPresent()) {
            throw refusal.orElseThrow();
        }
        throw new LostRace();
    }
}

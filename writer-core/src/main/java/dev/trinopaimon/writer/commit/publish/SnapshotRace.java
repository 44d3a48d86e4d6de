package dev.trinopaimon.writer.commit.publish;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.trinopaimon.format.model.FileKind;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.ManifestFileMeta;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.CommitOptions;
import dev.trinopaimon.format.storage.PublishRefusedException;
import dev.trinopaimon.format.store.ManifestStore;
import dev.trinopaimon.format.store.SnapshotStore;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.writer.commit.CommitErrors;
import dev.trinopaimon.writer.commit.SnapshotDelta;
import io.airlift.log.Logger;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * One attempt to publish the snapshot that follows a parent. It wins the id, loses it to another commit, or ends in {@code PAIMON_COMMIT_UNKNOWN}.
 */
final class SnapshotRace
{
    private static final Logger log = Logger.get(SnapshotRace.class);
    private static final int ATTEMPTS_TO_LEARN_OUTCOME = 4;

    private final Table table;
    private final SnapshotStore snapshots;
    private final Optional<Snapshot> parent;

    SnapshotRace(Table table, Optional<Snapshot> parent)
    {
        this.table = table;
        this.snapshots = table.snapshots();
        this.parent = parent;
    }

    /**
     * Whether the parent snapshot still exists unchanged. A free id alone proves nothing, because expiry and rollback
     * also free ids. Both remove or replace the parent too.
     */
    boolean isParentInPlace()
    {
        return parent.map(snapshot -> snapshots.find(snapshot.id()).equals(parent)).orElseGet(() -> snapshots.ids().isEmpty());
    }

    /**
     * Returns false if another commit took the id.
     */
    boolean enter(Snapshot snapshot, SnapshotDelta delta)
    {
        boolean won;
        try {
            won = snapshots.publish(parent, snapshot);
        }
        catch (PublishRefusedException e) {
            throw e;
        }
        catch (IOException | RuntimeException e) {
            won = learnOutcome(snapshot, e);
        }
        if (won && table.snapshotServer().isEmpty() && mayBeStranded(snapshot, delta)) {
            throw CommitErrors.unknown(table.semantics(), snapshot, new IllegalStateException("newer commits expired the snapshots around it while it was published"));
        }
        return won;
    }

    /**
     * After a failure the file may exist, or appear later. Publishing the same snapshot again settles that either way.
     */
    private boolean learnOutcome(Snapshot snapshot, Exception failure)
    {
        // A cancelled statement must still find out, and interrupted threads cannot do I/O
        boolean interrupted = Thread.interrupted();
        try {
            for (int retry = 0; retry < ATTEMPTS_TO_LEARN_OUTCOME; retry++) {
                try {
                    Optional<Snapshot> published = snapshots.find(snapshot.id());
                    if (published.isPresent()) {
                        return published.orElseThrow().isSameCommit(snapshot);
                    }
                    if (isParentInPlace() && snapshots.publish(parent, snapshot)) {
                        return true;
                    }
                }
                catch (IOException | RuntimeException _) {
                    Uninterruptibles.sleepUninterruptibly(CommitOptions.retryWait(table.options(), retry));
                }
            }
            throw CommitErrors.unknown(table.semantics(), snapshot, failure);
        }
        finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /**
     * Whether the published snapshot may be outside the table's history. If this process paused after checking the parent,
     * another may have taken the id, committed further snapshots and expired the first again. A snapshot in doubt is
     * deleted, which at worst expires it early.
     */
    private boolean mayBeStranded(Snapshot snapshot, SnapshotDelta delta)
    {
        boolean doubtful = false;
        try {
            if (parent.isPresent() && isParentInPlace()) {
                return false;
            }
            List<Long> ids = snapshots.ids();
            doubtful = !ids.isEmpty() && ids.getLast() > snapshot.id();
            if (doubtful && snapshots.find(snapshot.id() + 1).filter(next -> buildsOn(next, snapshot, delta)).isPresent()) {
                return false;
            }
            if (doubtful) {
                snapshots.hintLatest(ids.getLast());
                table.location().fileSystem().deleteFile(snapshots.location(snapshot.id()));
            }
        }
        catch (IOException | RuntimeException e) {
            log.warn(e, "Cannot check the place of snapshot %s in the history of table %s", snapshot.id(), table.name());
        }
        return doubtful;
    }

    private boolean buildsOn(Snapshot next, Snapshot snapshot, SnapshotDelta delta)
    {
        ManifestStore manifests = table.manifests();
        List<ManifestFileMeta> inherited = manifests.readList(next.baseManifestList());
        Set<ManifestEntry.Identity> added = delta.entries().stream().filter(entry -> entry.kind() == FileKind.ADD).map(ManifestEntry::identity).collect(toImmutableSet());
        if (added.isEmpty()) {
            return !delta.entries().isEmpty() && inherited.equals(manifests.dataManifests(snapshot));
        }
        return inherited.reversed().stream().flatMap(manifest -> manifests.readEntries(manifest).stream()).anyMatch(entry -> added.contains(entry.identity()));
    }
}

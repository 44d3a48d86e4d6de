package dev.trinopaimon.writer.commit.conflict;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.CommitKind;
import dev.trinopaimon.format.model.DeletionVectorMeta;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.store.ManifestStore;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.writer.commit.CommitErrors;
import io.trino.spi.TrinoException;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableMap.toImmutableMap;

/**
 * Follows the commits that came after a statement's snapshot, to find the files whose rows they changed.
 */
public final class ConcurrentWrites
{
    private final Table table;
    private Optional<Snapshot> seen;

    public ConcurrentWrites(Table table, Optional<Snapshot> base)
    {
        this.table = table;
        this.seen = base;
    }

    /**
     * Returns the files that were added, removed or given deletes since the previous call, other than by compaction.
     * Throws a conflict if that history is incomplete, since it may then hide any change.
     */
    List<ManifestEntry> advanceTo(Optional<Snapshot> latest)
    {
        if (latest.equals(seen)) {
            return ImmutableList.of();
        }
        seen.ifPresent(this::checkStillInHistory);
        List<ManifestEntry> changed = new ArrayList<>();
        for (long id = seen.map(snapshot -> snapshot.id() + 1).orElse(Snapshot.FIRST_ID); id <= latest.map(Snapshot::id).orElse(0L); id++) {
            try {
                Snapshot snapshot = table.snapshots().read(id);
                changed.addAll(changedFiles(snapshot));
                seen = Optional.of(snapshot);
            }
            catch (TrinoException e) {
                throw TableErrors.isMissingFile(e) ? historyLost(id) : e;
            }
        }
        return changed;
    }

    private void checkStillInHistory(Snapshot snapshot)
    {
        if (!table.snapshots().find(snapshot.id()).equals(Optional.of(snapshot))) {
            throw historyLost(snapshot.id());
        }
    }

    private List<ManifestEntry> changedFiles(Snapshot snapshot)
    {
        if (snapshot.commitKind() != CommitKind.COMPACT) {
            return ImmutableList.copyOf(Iterables.concat(delta(snapshot), filesWithNewDeletes(snapshot)));
        }
        if (table.semantics().layout().postponesRows()) {
            // Postponed rows appear when a compaction moves them into buckets
            List<ManifestEntry> delta = delta(snapshot);
            if (delta.stream().anyMatch(entry -> entry.bucket().isPostponed())) {
                return delta;
            }
        }
        return ImmutableList.of();
    }

    private List<ManifestEntry> delta(Snapshot snapshot)
    {
        ManifestStore manifests = table.manifests();
        return manifests.readList(snapshot.deltaManifestList()).stream().flatMap(manifest -> manifests.readEntries(manifest).stream()).collect(toImmutableList());
    }

    private List<ManifestEntry> filesWithNewDeletes(Snapshot snapshot)
    {
        if (snapshot.indexManifest().equals(seen.flatMap(Snapshot::indexManifest)) || !table.semantics().hasDeletionVectors()) {
            return ImmutableList.of();
        }
        Map<String, OptionalLong> before = seen.map(this::deletedRowCounts).orElse(ImmutableMap.of());
        Set<String> changed = Maps.filterEntries(deletedRowCounts(snapshot), entry -> entry.getValue().isEmpty() || !entry.getValue().equals(before.get(entry.getKey()))).keySet();
        if (changed.isEmpty()) {
            return ImmutableList.of();
        }
        return SnapshotFiles.liveEntries(table, snapshot, _ -> true).stream().filter(entry -> changed.contains(entry.file().fileName())).collect(toImmutableList());
    }

    private Map<String, OptionalLong> deletedRowCounts(Snapshot snapshot)
    {
        return table.manifests().readIndexEntries(snapshot).stream()
                .flatMap(entry -> entry.file().deletionVectors().stream())
                .collect(toImmutableMap(DeletionVectorMeta::dataFileName, DeletionVectorMeta::cardinality));
    }

    private TrinoException historyLost(long snapshotId)
    {
        return CommitErrors.conflict(table.semantics(), "snapshot %s expired or was rolled back during the statement, so what other commits changed is unknown".formatted(snapshotId));
    }
}

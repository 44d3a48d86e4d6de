package dev.trinopaimon.writer.commit.publish;

import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.format.model.FileKind;
import dev.trinopaimon.format.model.IndexManifestEntry;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.ManifestFileMeta;
import dev.trinopaimon.format.model.ManifestListRef;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.SnapshotProperties;
import dev.trinopaimon.format.store.ManifestStore;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.writer.commit.SnapshotDelta;
import dev.trinopaimon.writer.commit.TableState;
import dev.trinopaimon.writer.file.Cleanup;
import io.trino.filesystem.Location;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;

import static java.util.UUID.randomUUID;

/**
 * Writes the manifests of one attempt to commit, and makes the snapshot that refers to them.
 */
final class SnapshotWriter
{
    private final Table table;
    private final ManifestStore manifests;
    private final List<Location> written = new ArrayList<>();

    SnapshotWriter(Table table)
    {
        this.table = table;
        this.manifests = table.manifests().writingSideBySide();
    }

    Snapshot write(TableState parentState, SnapshotDelta delta, long schemaId, String commitUser, Map<String, String> stamp)
    {
        Optional<Snapshot> parent = parentState.snapshot();
        ManifestMerger merger = new ManifestMerger(table, this::writeEntries);
        List<ManifestFileMeta> carried = delta.mergeAllManifests() ? merger.mergeAll(parentState.manifests()) : merger.mergeIfDue(parentState.manifests());
        boolean hasChangelog = !delta.changelog().isEmpty();
        long deltaRecords = recordCount(delta.entries());
        long id = parent.map(snapshot -> snapshot.id() + 1).orElse(Snapshot.FIRST_ID);
        RowIds rowIds = RowIds.assign(table.semantics(), delta.entries(), id, parent.map(snapshot -> snapshot.nextRowId().orElse(0)).orElse(0L));
        Map<String, String> properties = new TreeMap<>(stamp);
        if (delta.kind().keepsRows() && deltaRecords == 0) {
            parent.flatMap(snapshot -> snapshot.property(SnapshotProperties.REFRESH)).ifPresent(sources -> properties.putIfAbsent(SnapshotProperties.REFRESH, sources));
        }
        Snapshot next = new Snapshot(
                Snapshot.CURRENT_VERSION,
                id,
                Optional.of(randomUUID().toString()),
                schemaId,
                writeList(carried),
                writeList(writeEntries(rowIds.entries())),
                hasChangelog ? Optional.of(writeList(writeEntries(delta.changelog()))) : Optional.empty(),
                writeIndexManifest(parentState, delta.indexEntries()),
                commitUser,
                Snapshot.BATCH_COMMIT_IDENTIFIER,
                delta.kind(),
                // Time travel searches by time, so a clock that is behind must not break the order
                Math.max(System.currentTimeMillis(), parent.map(Snapshot::timeMillis).orElse(0L)),
                OptionalLong.of(parent.map(this::totalRecordCount).orElse(0L) + deltaRecords),
                OptionalLong.of(deltaRecords),
                hasChangelog ? OptionalLong.of(recordCount(delta.changelog())) : OptionalLong.empty(),
                parent.map(Snapshot::watermark).orElse(OptionalLong.empty()),
                delta.statistics().or(() -> parent.filter(snapshot -> snapshot.schemaId() == schemaId).flatMap(Snapshot::statistics)),
                properties,
                OptionalLong.of(rowIds.nextRowId()));
        manifests.finishWrites();
        return next;
    }

    /**
     * Deletes what was written. The snapshot must be known not to be published.
     */
    void discard()
    {
        manifests.settleWrites();
        Cleanup.deleteQuietly(table.location(), written);
    }

    private long totalRecordCount(Snapshot snapshot)
    {
        return snapshot.totalRecordCount().orElseGet(() -> recordCount(SnapshotFiles.liveEntries(table, snapshot, _ -> true)));
    }

    private List<ManifestFileMeta> writeEntries(List<ManifestEntry> entries)
    {
        List<ManifestFileMeta> files = manifests.writeEntries(entries);
        files.forEach(file -> written.add(table.paths().manifest(file.fileName())));
        return files;
    }

    private ManifestListRef writeList(List<ManifestFileMeta> files)
    {
        ManifestListRef list = manifests.writeList(files);
        written.add(table.paths().manifest(list.fileName()));
        return list;
    }

    private Optional<String> writeIndexManifest(TableState parent, List<IndexManifestEntry> entries)
    {
        if (ImmutableSet.copyOf(entries).equals(ImmutableSet.copyOf(parent.indexEntries()))) {
            return parent.snapshot().flatMap(Snapshot::indexManifest);
        }
        String fileName = manifests.writeIndexEntries(entries);
        written.add(table.paths().manifest(fileName));
        return Optional.of(fileName);
    }

    private static long recordCount(List<ManifestEntry> entries)
    {
        return entries.stream().mapToLong(entry -> entry.kind() == FileKind.ADD ? entry.file().rowCount() : -entry.file().rowCount()).sum();
    }
}

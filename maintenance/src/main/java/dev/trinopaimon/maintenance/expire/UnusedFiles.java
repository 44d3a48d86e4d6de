package dev.trinopaimon.maintenance.expire;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.manifest.FileKind;
import dev.trinopaimon.format.manifest.IndexManifestEntry;
import dev.trinopaimon.format.manifest.ManifestEntry;
import dev.trinopaimon.format.manifest.ManifestFileMeta;
import dev.trinopaimon.format.manifest.SnapshotFiles;
import dev.trinopaimon.format.snapshot.ManifestListRef;
import dev.trinopaimon.format.snapshot.Snapshot;
import io.trino.filesystem.Location;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Files that may no longer be needed. What a retained snapshot uses is spared, and the rest can be deleted.
 * Files are told apart by name, which is unique, so that no spelling of a path can hide a use.
 */
final class UnusedFiles
{
    private final Map<String, Location> files = new LinkedHashMap<>();
    private final Set<String> dataFileNames = new HashSet<>();
    private final Set<String> visited = new HashSet<>();
    // Of each manifest read so far, the entries of the files that are still in question
    private final Map<String, List<ManifestEntry>> entriesInQuestion = new HashMap<>();

    /**
     * For a manifest, manifest list, index or statistics file.
     */
    void addMetadata(Location file)
    {
        checkState(visited.isEmpty(), "files are added before any is spared");
        files.put(file.fileName(), file);
    }

    /**
     * For any file, but only these make sparing read manifests.
     */
    void addData(Location file)
    {
        addMetadata(file);
        dataFileNames.add(file.fileName());
    }

    /**
     * The index that Paimon may have written beside a manifest.
     */
    static String sidecarOf(ManifestFileMeta manifest)
    {
        return manifest.fileName() + ".avro.sidecar";
    }

    List<Location> remaining()
    {
        return ImmutableList.copyOf(files.values());
    }

    /**
     * Spares what reading the rows of a snapshot needs.
     */
    void spareContent(Table table, Snapshot snapshot)
    {
        spareContent(table, snapshot, table.manifests()::dataManifests, table.manifests()::readIndexEntries);
    }

    /**
     * The same for a tag. Every expiry asks about the same tags, so their lists come from the cache.
     */
    void spareTagged(Table table, Snapshot snapshot)
    {
        spareContent(table, snapshot, table.manifests()::cachedDataManifests, table.manifests()::cachedIndexEntries);
    }

    private void spareContent(Table table, Snapshot snapshot, Function<Snapshot, List<ManifestFileMeta>> dataManifests, Function<Snapshot, List<IndexManifestEntry>> indexEntries)
    {
        if (visited.contains(snapshot.baseManifestList().fileName())) {
            return;
        }
        List<ManifestFileMeta> manifests = dataManifests.apply(snapshot);
        spare(snapshot.baseManifestList().fileName());
        spare(snapshot.deltaManifestList().fileName());
        manifests.forEach(this::spare);
        SnapshotFiles.fold(entriesInQuestion(table, manifests)).forEach(this::spare);
        snapshot.statistics().ifPresent(this::spare);
        // A property may name a file, such as Paimon's plan for reassigning row ids
        snapshot.properties().values().forEach(this::spare);
        snapshot.indexManifest().filter(name -> !visited.contains(name)).ifPresent(name -> {
            indexEntries.apply(snapshot).forEach(entry -> spare(entry.file().fileName()));
            spare(name);
            visited.add(name);
        });
        visited.add(snapshot.baseManifestList().fileName());
    }

    /**
     * Spares the changelog files of a snapshot. They may be gone already: a snapshot that was restored from a tag, or that
     * starts a branch, outlives them.
     */
    void spareChangelog(Table table, Snapshot snapshot)
    {
        snapshot.changelogManifestList().ifPresent(list -> MissingFiles.ignore(() -> spareAdded(table, list)));
    }

    /**
     * Spares what a streaming reader needs of a long-lived changelog, as far as that still exists.
     */
    void spareChanges(Table table, Snapshot changelog)
    {
        spareChangelog(table, changelog);
        MissingFiles.ignore(() -> spareList(table, changelog.baseManifestList()));
        MissingFiles.ignore(() -> spareAdded(table, changelog.deltaManifestList()));
    }

    private void spareAdded(Table table, ManifestListRef list)
    {
        for (ManifestFileMeta manifest : spareList(table, list)) {
            MissingFiles.ignore(() -> entriesInQuestion(table, ImmutableList.of(manifest)).filter(entry -> entry.kind() == FileKind.ADD).forEach(this::spare));
        }
    }

    private List<ManifestFileMeta> spareList(Table table, ManifestListRef list)
    {
        List<ManifestFileMeta> manifests = table.manifests().readList(list);
        spare(list.fileName());
        manifests.forEach(this::spare);
        return manifests;
    }

    private Stream<ManifestEntry> entriesInQuestion(Table table, List<ManifestFileMeta> manifests)
    {
        if (dataFileNames.isEmpty()) {
            return Stream.of();
        }
        List<ManifestEntry> entries = new ArrayList<>();
        for (ManifestFileMeta manifest : manifests) {
            entries.addAll(entriesInQuestion.compute(manifest.fileName(), (_, known) -> (known == null ? table.manifests().readEntries(manifest) : known).stream()
                    .filter(entry -> names(entry).anyMatch(dataFileNames::contains))
                    .collect(toImmutableList())));
        }
        return entries.stream();
    }

    private void spare(ManifestFileMeta manifest)
    {
        spare(manifest.fileName());
        spare(sidecarOf(manifest));
    }

    private void spare(ManifestEntry entry)
    {
        names(entry).forEach(this::spare);
    }

    private void spare(String name)
    {
        files.remove(name);
        dataFileNames.remove(name);
    }

    private static Stream<String> names(ManifestEntry entry)
    {
        return Stream.concat(Stream.of(entry.file().fileName()), entry.file().extraFiles().stream());
    }
}

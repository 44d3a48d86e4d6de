package dev.trinopaimon.maintenance.expire;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.ManifestFileMeta;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.store.ManifestStore;
import dev.trinopaimon.format.table.SnapshotFiles;
import io.trino.filesystem.Location;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * The files that a deleter would like to delete. {@link RetainedFiles} spares those that the table still needs.
 */
final class UnusedFiles
{
    private final Map<String, Location> files = new LinkedHashMap<>();
    private final Set<String> dataFileNames = new HashSet<>();
    private final Set<Snapshot> sparedSnapshots = new HashSet<>();
    private final Set<String> sparedIndexManifests = new HashSet<>();
    // For each manifest read so far, its entries for the data files that are not yet spared
    private final Map<String, List<ManifestEntry>> entriesInQuestion = new HashMap<>();
    private final Supplier<ListMultimap<Long, String>> namesByFingerprint = Suppliers.memoize(() -> Multimaps.index(files.keySet(), HistoryDigests::fingerprint));

    /**
     * Adds a manifest, manifest list, index, statistics or temporary file.
     */
    void addMetadata(Location file)
    {
        checkState(sparedSnapshots.isEmpty(), "files are added before any is spared");
        files.put(file.fileName(), file);
    }

    /**
     * Adds a file that a manifest entry may name. Manifests are read only while there is such a file.
     */
    void addData(Location file)
    {
        addMetadata(file);
        dataFileNames.add(file.fileName());
    }

    List<Location> remaining()
    {
        return ImmutableList.copyOf(files.values());
    }

    void spare(Stream<String> names)
    {
        names.forEach(name -> {
            files.remove(name);
            dataFileNames.remove(name);
        });
    }

    void spare(HistoryDigests.Digest digest)
    {
        digest.fingerprints().forEach(fingerprint -> spare(namesByFingerprint.get().get(fingerprint).stream()));
    }

    /**
     * Spares what reading the rows of a snapshot needs.
     *
     * @param cached whether the manifest lists may come from the cache, which does not notice that they have been deleted
     */
    void spareContent(ManifestStore store, Snapshot snapshot, boolean cached)
    {
        if (sparedSnapshots.contains(snapshot)) {
            return;
        }
        List<ManifestFileMeta> manifests = cached ? store.cachedDataManifests(snapshot) : store.dataManifests(snapshot);
        spare(References.direct(snapshot));
        spare(manifests.stream().flatMap(References::ofManifest));
        spare(SnapshotFiles.fold(entriesInQuestion(store, manifests)).stream().flatMap(References::ofEntry));
        snapshot.indexManifest().filter(name -> !sparedIndexManifests.contains(name)).ifPresent(name -> {
            spare((cached ? store.cachedIndexEntries(snapshot) : store.readIndexEntries(snapshot)).stream().map(entry -> entry.file().fileName()));
            sparedIndexManifests.add(name);
        });
        sparedSnapshots.add(snapshot);
    }

    private Stream<ManifestEntry> entriesInQuestion(ManifestStore store, List<ManifestFileMeta> manifests)
    {
        if (dataFileNames.isEmpty()) {
            return Stream.of();
        }
        List<ManifestEntry> entries = new ArrayList<>();
        for (ManifestFileMeta manifest : manifests) {
            entries.addAll(entriesInQuestion.compute(manifest.fileName(), (_, known) -> (known == null ? store.readEntries(manifest) : known).stream()
                    .filter(entry -> References.ofEntry(entry).anyMatch(dataFileNames::contains))
                    .collect(toImmutableList())));
        }
        return entries.stream();
    }
}

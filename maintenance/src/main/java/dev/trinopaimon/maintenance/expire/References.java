package dev.trinopaimon.maintenance.expire;

import com.google.common.collect.Streams;
import dev.trinopaimon.format.model.FileKind;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.ManifestFileMeta;
import dev.trinopaimon.format.model.ManifestListRef;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.store.ManifestStore;

import java.util.stream.Stream;

/**
 * The names of the files to which a snapshot refers. Names are unique within a table, so no spelling of a path can hide a use.
 */
final class References
{
    private References() {}

    /**
     * The index that Paimon may have written beside a manifest.
     */
    static String sidecarOf(ManifestFileMeta manifest)
    {
        return manifest.fileName() + ".avro.sidecar";
    }

    /**
     * The manifest lists, the index manifest and the statistics. A property may name a file too, such as Paimon's plan for reassigning row ids.
     */
    static Stream<String> direct(Snapshot snapshot)
    {
        return Streams.concat(
                Stream.of(snapshot.baseManifestList().fileName(), snapshot.deltaManifestList().fileName()),
                snapshot.indexManifest().stream(),
                snapshot.statistics().stream(),
                snapshot.properties().values().stream());
    }

    static Stream<String> ofManifest(ManifestFileMeta manifest)
    {
        return Stream.of(manifest.fileName(), sidecarOf(manifest));
    }

    static Stream<String> ofEntry(ManifestEntry entry)
    {
        return Stream.concat(Stream.of(entry.file().fileName()), entry.file().extraFiles().stream());
    }

    static Stream<String> ofAddedFiles(ManifestStore manifests, ManifestFileMeta manifest)
    {
        return manifests.readEntries(manifest).stream().filter(entry -> entry.kind() == FileKind.ADD).flatMap(References::ofEntry);
    }

    /**
     * The changelog files of a snapshot. They may be gone: a snapshot that was restored from a tag, or that starts a branch, outlives them.
     */
    static Stream<String> ofChangelogFiles(ManifestStore manifests, Snapshot snapshot)
    {
        return snapshot.changelogManifestList().stream().flatMap(list -> ofList(manifests, list, true));
    }

    /**
     * What a streaming reader needs of a long-lived changelog. Which of its manifests were kept depends on the changelog producer.
     */
    static Stream<String> ofLongLivedChangelog(ManifestStore manifests, Snapshot changelog)
    {
        return Streams.concat(
                ofChangelogFiles(manifests, changelog),
                ofList(manifests, changelog.baseManifestList(), false),
                ofList(manifests, changelog.deltaManifestList(), true));
    }

    private static Stream<String> ofList(ManifestStore manifests, ManifestListRef list, boolean withAddedFiles)
    {
        Stream.Builder<String> names = Stream.<String>builder().add(list.fileName());
        MissingFiles.ignore(() -> {
            for (ManifestFileMeta manifest : manifests.readList(list)) {
                ofManifest(manifest).forEach(names);
                if (withAddedFiles) {
                    MissingFiles.ignore(() -> ofAddedFiles(manifests, manifest).forEach(names));
                }
            }
        });
        return names.build();
    }
}

package dev.trinopaimon.maintenance.expire;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.FileKind;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.ManifestFileMeta;
import dev.trinopaimon.format.model.ManifestListRef;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.options.ExternalPathOptions;
import dev.trinopaimon.format.options.IrrelevantOptions;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Collects the files that departing snapshots, changelogs and tags let go of. Another expiry, finished or not, may have
 * deleted any part of them already; what can then no longer be found is left to orphan removal.
 */
final class ReleasedFiles
{
    private final Table table;
    private final UnusedFiles files;
    private final Set<String> indexManifests = new HashSet<>();

    ReleasedFiles(Table table, UnusedFiles files)
    {
        this.table = table;
        this.files = files;
    }

    void addManifests(Snapshot snapshot)
    {
        addList(snapshot.baseManifestList());
        addList(snapshot.deltaManifestList());
    }

    void addIndexesAndStatistics(Snapshot snapshot)
    {
        snapshot.statistics().ifPresent(name -> files.addMetadata(TablePaths.child(table.paths().statisticsDirectory(), name)));
        snapshot.indexManifest().filter(indexManifests::add).ifPresent(name -> MissingFiles.ignore(() -> {
            table.manifests().readIndexEntries(snapshot).stream()
                    .filter(entry -> entry.file().externalPath().map(this::isOwnPath).orElse(true))
                    .forEach(entry -> files.addMetadata(table.files().dataPaths().indexFile(entry.bucket(), entry.file())));
            files.addMetadata(table.paths().manifest(name));
        }));
    }

    void addChangelog(Snapshot snapshot)
    {
        snapshot.changelogManifestList().ifPresent(list -> {
            MissingFiles.ignore(() -> entries(list).forEach(this::addData));
            addList(list);
        });
    }

    /**
     * Adds the chosen data files that the snapshot removed. One that it only moved to another level is not among them.
     */
    void addRemovedData(Snapshot snapshot, Predicate<DataFileMeta> filter)
    {
        MissingFiles.ignore(() -> {
            if (table.manifests().readList(snapshot.deltaManifestList()).stream().allMatch(manifest -> manifest.deletedFiles() == 0)) {
                return;
            }
            List<ManifestEntry> delta = entries(snapshot.deltaManifestList());
            Set<String> added = delta.stream().filter(entry -> entry.kind() == FileKind.ADD).map(entry -> entry.file().fileName()).collect(toImmutableSet());
            delta.stream().filter(entry -> !added.contains(entry.file().fileName()) && filter.test(entry.file())).forEach(this::addData);
        });
    }

    void addLiveData(Snapshot snapshot)
    {
        MissingFiles.ignore(() -> SnapshotFiles.liveEntries(table, snapshot, _ -> true).forEach(this::addData));
    }

    /**
     * Adds every data and changelog file that one of the snapshots lists.
     */
    void addAllData(Stream<Snapshot> snapshots)
    {
        snapshots.flatMap(snapshot -> Stream.concat(Stream.of(snapshot.baseManifestList(), snapshot.deltaManifestList()), snapshot.changelogManifestList().stream()))
                .flatMap(list -> {
                    List<ManifestFileMeta> manifests = new ArrayList<>();
                    MissingFiles.ignore(() -> manifests.addAll(table.manifests().readList(list)));
                    return manifests.stream();
                })
                .distinct()
                .forEach(manifest -> MissingFiles.ignore(() -> table.manifests().readEntries(manifest).forEach(this::addData)));
    }

    private void addList(ManifestListRef list)
    {
        MissingFiles.ignore(() -> {
            for (ManifestFileMeta manifest : table.manifests().readList(list)) {
                files.addMetadata(table.paths().manifest(manifest.fileName()));
                if (table.options().find(IrrelevantOptions.MANIFEST_SIDECARS).orElse(false) || table.options().get(IrrelevantOptions.MANIFEST_SORT)) {
                    files.addMetadata(table.paths().manifest(References.sidecarOf(manifest)));
                }
            }
            files.addMetadata(table.paths().manifest(list.fileName()));
        });
    }

    private List<ManifestEntry> entries(ManifestListRef list)
    {
        return table.manifests().readList(list).stream().flatMap(manifest -> table.manifests().readEntries(manifest).stream()).collect(toImmutableList());
    }

    private void addData(ManifestEntry entry)
    {
        DataFileMeta file = entry.file();
        if (file.externalPath().map(path -> isOwnPath(path) && path.endsWith("/" + file.fileName())).orElse(true)) {
            files.addData(table.files().dataPaths().dataFile(entry.bucket(), file));
            file.extraFiles().forEach(name -> files.addData(table.files().dataPaths().extraFile(entry.bucket(), file, name)));
        }
    }

    /**
     * A manifest can name any path, but only files in the table's own directories are the table's to delete.
     */
    private boolean isOwnPath(String path)
    {
        List<String> segments = segments(path);
        List<String> external = table.options().find(ExternalPathOptions.EXTERNAL_PATHS).orElse(ImmutableList.of());
        return !segments.contains("..") && Stream.concat(Stream.of(table.paths().root().toString()), external.stream())
                .map(ReleasedFiles::segments)
                .anyMatch(root -> Collections.indexOfSubList(segments, root) == 0);
    }

    private static List<String> segments(String path)
    {
        return Splitter.on('/').omitEmptyStrings().splitToList(path.startsWith("/") ? "file:" + path : path);
    }
}

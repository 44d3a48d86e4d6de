package dev.trinopaimon.format.table;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DeletionFile;
import dev.trinopaimon.format.model.FileKind;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.model.IndexManifestEntry;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.store.ManifestStore;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Works out which files a snapshot holds.
 */
public final class SnapshotFiles
{
    private SnapshotFiles() {}

    /**
     * The live files of the chosen buckets with their deletion vectors, on every level.
     */
    public static List<BucketFiles> buckets(Table table, Snapshot snapshot, Predicate<BucketId> filter)
    {
        return byBucket(table, liveEntries(table, snapshot, filter), table.manifests().readIndexEntries(snapshot));
    }

    public static List<ManifestEntry> liveEntries(Table table, Snapshot snapshot, Predicate<BucketId> filter)
    {
        ManifestStore manifests = table.manifests();
        return fold(manifests.readEntries(manifests.dataManifests(snapshot).stream()).filter(entry -> filter.test(entry.bucket())));
    }

    /**
     * Those of the candidates that have a live file.
     */
    public static Set<BinaryRow> partitions(Table table, Snapshot snapshot, Predicate<BinaryRow> candidates)
    {
        ManifestStore manifests = table.manifests();
        return fold(manifests.dataManifests(snapshot).stream().flatMap(manifest -> manifests.readEntries(manifest, candidates).stream())).stream()
                .map(entry -> entry.bucket().partition())
                .collect(toImmutableSet());
    }

    /**
     * Returns the ADD entries that no DELETE entry cancels, in their order.
     */
    public static List<ManifestEntry> fold(Stream<ManifestEntry> entries)
    {
        Map<ManifestEntry.Identity, ManifestEntry> added = new LinkedHashMap<>();
        Set<ManifestEntry.Identity> deleted = new HashSet<>();
        entries.forEachOrdered(entry -> {
            if (entry.kind() == FileKind.ADD) {
                added.put(entry.identity(), entry);
            }
            else if (added.remove(entry.identity()) == null) {
                deleted.add(entry.identity());
            }
        });
        added.keySet().removeAll(deleted);
        return ImmutableList.copyOf(added.values());
    }

    public static List<BucketFiles> byBucket(Table table, List<ManifestEntry> liveEntries, List<IndexManifestEntry> indexEntries)
    {
        ListMultimap<BucketId, IndexManifestEntry> indexes = Multimaps.index(indexEntries, IndexManifestEntry::bucket);
        ImmutableList.Builder<BucketFiles> buckets = ImmutableList.builder();
        Multimaps.asMap(Multimaps.index(liveEntries, ManifestEntry::bucket)).forEach((bucket, entries) -> {
            Map<String, DeletionFile> deletions = deletionFiles(table, indexes.get(bucket));
            buckets.add(new BucketFiles(bucket, entries.getLast().totalBuckets(), entries.stream()
                    .map(entry -> new LiveFile(entry.file(), Optional.ofNullable(deletions.get(entry.file().fileName()))))
                    .collect(toImmutableList())));
        });
        return buckets.build();
    }

    private static Map<String, DeletionFile> deletionFiles(Table table, List<IndexManifestEntry> indexEntries)
    {
        Map<String, DeletionFile> deletions = new HashMap<>();
        for (IndexManifestEntry entry : indexEntries) {
            if (entry.file().indexType().equals(IndexFileMeta.DELETION_VECTORS)) {
                String location = table.files().dataPaths().indexFile(entry.bucket(), entry.file()).toString();
                entry.file().deletionVectors().forEach(vector -> deletions.put(vector.dataFileName(), new DeletionFile(location, entry.file().fileSize(), vector)));
            }
        }
        return deletions;
    }
}

package dev.trinopaimon.maintenance.expire;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.common.hash.Hashing;
import com.google.common.primitives.ImmutableLongArray;
import com.google.common.primitives.Ints;
import dev.trinopaimon.format.model.ManifestFileMeta;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.storage.TableLocation;
import dev.trinopaimon.format.store.ChangelogStore;
import dev.trinopaimon.format.store.ManifestStore;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import io.trino.filesystem.Location;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Remembers which files each snapshot and long-lived changelog needs, so that the expiry after a commit reads only the new ones.
 * <p>
 * Any snapshot can bring back a file that an earlier one removed. Suppose that 1 has the file f, 2 removes it, 3 restores it
 * and 4 removes it again. Expiring 1 releases f, and neither the first remaining snapshot nor the last shows that 3 needs it.
 * So all must be asked. The digest of a snapshot holds the names that it needs and the one before it does not: f for 3. The
 * files of the first snapshot and the digests of the others together are all that they need.
 * <p>
 * A rollback or Paimon's fast-forward gives ids to other snapshots, but both replace every later one too. The digests of a
 * folder are therefore valid for as long as the newest snapshot among them is unchanged.
 */
final class HistoryDigests
{
    /**
     * Has no digests, so that everything is read.
     */
    static final HistoryDigests NONE = new HistoryDigests(Optional.empty());

    private static final int CONCURRENT_READS = 16;
    private static final int DIGEST_OVERHEAD_BYTES = 120;

    private final Optional<Cache<Location, Folder>> folders;

    /**
     * @param previousId the snapshot whose files are left out
     */
    record Digest(long previousId, ImmutableLongArray fingerprints) {}

    private record Folder(Snapshot newest, Map<Long, Digest> digests)
    {
        int sizeInBytes()
        {
            return Ints.saturatedCast(digests.values().stream().mapToLong(digest -> DIGEST_OVERHEAD_BYTES + (long) Long.BYTES * digest.fingerprints().length()).sum());
        }
    }

    private HistoryDigests(Optional<Cache<Location, Folder>> folders)
    {
        this.folders = folders;
    }

    static HistoryDigests withMaximumBytes(long bytes)
    {
        return new HistoryDigests(Optional.of(CacheBuilder.newBuilder().concurrencyLevel(1).maximumWeight(bytes).weigher((Location _, Folder folder) -> folder.sizeInBytes()).build()));
    }

    /**
     * Two names with one fingerprint can only keep a file too long.
     */
    static long fingerprint(String name)
    {
        return Hashing.farmHashFingerprint64().hashUnencodedChars(name).asLong();
    }

    Map<Long, Digest> ofSnapshots(Table branch, ManifestStore manifests, List<Long> ids)
    {
        Lock foldLock = new ReentrantLock();
        return update(branch.paths().snapshotDirectory(), ids, branch.snapshots()::find, (previous, snapshot) -> gained(manifests, previous, snapshot, foldLock));
    }

    Map<Long, Digest> ofChangelogs(TableLocation branch, ManifestStore manifests, List<Long> ids)
    {
        return update(branch.paths().changelogDirectory(), ids, new ChangelogStore(branch)::find, (_, changelog) -> References.ofLongLivedChangelog(manifests, changelog));
    }

    /**
     * Returns digests by id. The first id may have none, and neither has one whose files are missing or have a newer format.
     */
    private Map<Long, Digest> update(Location directory, List<Long> ids, Function<Long, Optional<Snapshot>> reader, BiFunction<Snapshot, Snapshot, Stream<String>> names)
    {
        if (folders.isEmpty() || ids.isEmpty()) {
            return ImmutableMap.of();
        }
        Optional<Folder> known = Optional.ofNullable(folders.orElseThrow().getIfPresent(directory))
                .filter(folder -> reader.apply(folder.newest().id()).equals(Optional.of(folder.newest())));
        Map<Long, Digest> digests = new ConcurrentHashMap<>();
        known.ifPresent(folder -> digests.putAll(Maps.filterKeys(folder.digests(), id -> id >= ids.getFirst())));

        long newestId = known.map(folder -> folder.newest().id()).orElse(0L);
        Stream<Snapshot> unknown = ids.stream().filter(id -> id > newestId).gather(Gatherers.mapConcurrent(CONCURRENT_READS, reader)).flatMap(Optional::stream);
        List<Snapshot> snapshots = Stream.concat(known.map(Folder::newest).stream(), unknown).toList();
        IntStream.range(1, snapshots.size()).boxed()
                .filter(index -> snapshots.get(index).version() <= Snapshot.CURRENT_VERSION)
                .gather(Gatherers.mapConcurrent(CONCURRENT_READS, index -> MissingFiles.ignore(() -> {
                    Snapshot previous = snapshots.get(index - 1);
                    Snapshot snapshot = snapshots.get(index);
                    digests.put(snapshot.id(), new Digest(previous.id(), ImmutableLongArray.copyOf(names.apply(previous, snapshot).mapToLong(HistoryDigests::fingerprint))));
                })))
                .forEach(_ -> {});
        if (!snapshots.isEmpty()) {
            folders.orElseThrow().put(directory, new Folder(snapshots.getLast(), digests));
        }
        return digests;
    }

    /**
     * @param foldLock lets one thread at a time hold all the entries of a table
     */
    private static Stream<String> gained(ManifestStore store, Snapshot previous, Snapshot snapshot, Lock foldLock)
    {
        List<ManifestFileMeta> before = store.cachedDataManifests(previous);
        List<ManifestFileMeta> after = store.cachedDataManifests(snapshot);
        List<String> beforeNames = Lists.transform(before, ManifestFileMeta::fileName);
        Set<String> names = new HashSet<>();
        if (Collections.indexOfSubList(Lists.transform(after, ManifestFileMeta::fileName), beforeNames) == 0) {
            after.stream().skip(before.size()).flatMap(manifest -> References.ofAddedFiles(store, manifest)).forEach(names::add);
        }
        else {
            // The manifests were merged, or the snapshot comes from another branch
            foldLock.lock();
            try {
                liveFiles(store, after).forEach(names::add);
                liveFiles(store, before).forEach(names::remove);
            }
            finally {
                foldLock.unlock();
            }
        }
        if (!snapshot.indexManifest().equals(previous.indexManifest())) {
            store.cachedIndexEntries(snapshot).forEach(entry -> names.add(entry.file().fileName()));
            store.cachedIndexEntries(previous).forEach(entry -> names.remove(entry.file().fileName()));
        }
        Set<String> inherited = ImmutableSet.copyOf(beforeNames);
        return Streams.concat(
                References.direct(snapshot),
                References.ofChangelogFiles(store, snapshot),
                after.stream().filter(manifest -> !inherited.contains(manifest.fileName())).flatMap(References::ofManifest),
                names.stream());
    }

    private static Stream<String> liveFiles(ManifestStore store, List<ManifestFileMeta> manifests)
    {
        return SnapshotFiles.fold(manifests.stream().flatMap(manifest -> store.readEntries(manifest).stream())).stream().flatMap(References::ofEntry);
    }
}

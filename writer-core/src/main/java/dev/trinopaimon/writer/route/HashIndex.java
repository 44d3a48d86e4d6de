package dev.trinopaimon.writer.route;

import com.google.common.primitives.Shorts;
import dev.trinopaimon.format.index.HashIndexFiles;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.model.IndexManifestEntry;
import dev.trinopaimon.format.storage.Pending;
import dev.trinopaimon.format.store.TableFiles;
import it.unimi.dsi.fastutil.Hash;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.Int2LongMap;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ShortMap;
import it.unimi.dsi.fastutil.ints.Int2ShortOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntSet;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.lang.Math.toIntExact;

/**
 * The bucket of every key hash in one partition of a dynamic-bucket table. Thread-safe.
 * <p>
 * Building a map of millions of hashes takes far longer than reading them. So the first few keys of a statement are found by
 * scanning the files, and the map is built only if more follow.
 */
final class HashIndex
{
    static final int ABSENT = -1;

    private static final int MAX_SCANS = 4;
    private static final int MAX_SCANNED_KEYS = 2048;
    // A smaller index is mapped at once
    private static final int MIN_SCANNED_INDEX = 10_000;

    private final TableFiles table;
    private final List<IndexManifestEntry> entries;
    private final Map<Integer, IndexFileMeta> files;
    private final LongConsumer reserveMemory;
    // Replaced, never changed, so that readers need no lock
    private volatile Known known = new Known(newMap(0), false);
    private int scans;

    /**
     * @param buckets if it is not complete, it also has the hashes that were found to be absent
     */
    private record Known(Int2ShortMap buckets, boolean complete) {}

    HashIndex(TableFiles table, List<IndexManifestEntry> entries, LongConsumer reserveMemory)
    {
        this.table = table;
        this.entries = entries;
        this.files = entries.stream().collect(toImmutableMap(entry -> entry.bucket().bucket(), IndexManifestEntry::file));
        this.reserveMemory = reserveMemory;
    }

    /** @param pageHashes those of the keys that will be asked for next, this one among them
     */
    int bucketOf(int hash, int pageSize, Supplier<IntSet> pageHashes)
    {
        Known present = known;
        if (!present.complete() && !present.buckets().containsKey(hash)) {
            present = learn(hash, pageSize, pageHashes);
        }
        return present.buckets().get(hash);
    }

    private synchronized Known learn(int hash, int pageSize, Supplier<IntSet> pageHashes)
    {
        if (known.complete() || known.buckets().containsKey(hash)) {
            return known;
        }
        scans++;
        known = scans > MAX_SCANS || pageSize > MAX_SCANNED_KEYS || keyCount(entries) < MIN_SCANNED_INDEX ? readAll() : scan(pageHashes.get());
        return known;
    }

    private Known scan(IntSet wanted)
    {
        Int2ShortMap buckets = newMap(wanted.size());
        wanted.forEach(hash -> buckets.put(hash, (short) ABSENT));
        Pending.map(table.location().paths().root(), entries.stream(), entry -> Map.entry(entry.bucket().bucket(), HashIndexFiles.find(table, entry.bucket(), entry.file(), wanted)))
                .forEachOrdered(found -> found.getValue().forEach(hash -> buckets.put(hash, Shorts.checkedCast(found.getKey()))));
        buckets.putAll(known.buckets());
        return new Known(buckets, false);
    }

    private Known readAll()
    {
        reserveMemory.accept(sizeInBytes(entries));
        Int2ShortMap buckets = newMap(toIntExact(keyCount(entries)));
        for (IndexManifestEntry entry : entries) {
            short bucket = Shorts.checkedCast(entry.bucket().bucket());
            for (int hash : HashIndexFiles.read(table, entry.bucket(), entry.file())) {
                buckets.put(hash, bucket);
            }
        }
        return new Known(buckets, true);
    }

    private static Int2ShortMap newMap(int size)
    {
        Int2ShortMap buckets = new Int2ShortOpenHashMap(size);
        buckets.defaultReturnValue((short) ABSENT);
        return buckets;
    }

    private static long sizeInBytes(List<IndexManifestEntry> entries)
    {
        return HashCommon.bigArraySize(keyCount(entries), Hash.DEFAULT_LOAD_FACTOR) * (Integer.BYTES + Short.BYTES);
    }

    private static long keyCount(List<IndexManifestEntry> entries)
    {
        return entries.stream().mapToLong(entry -> entry.file().rowCount()).sum();
    }

    Optional<IndexFileMeta> file(int bucket)
    {
        return Optional.ofNullable(files.get(bucket));
    }

    Int2LongMap keyCounts()
    {
        Int2LongMap counts = new Int2LongOpenHashMap();
        files.forEach((bucket, file) -> counts.put(bucket.intValue(), file.rowCount()));
        return counts;
    }
}

package dev.trinopaimon.writer.route;

import com.google.common.primitives.Shorts;
import dev.trinopaimon.format.index.HashIndexFiles;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.model.IndexManifestEntry;
import dev.trinopaimon.format.store.TableFiles;
import it.unimi.dsi.fastutil.Hash;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.Int2LongMap;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ShortMap;
import it.unimi.dsi.fastutil.ints.Int2ShortOpenHashMap;

import java.util.List;
import java.util.Map;
import java.util.Optional;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static java.lang.Math.toIntExact;

/**
 * The bucket of every key hash in one partition of a dynamic-bucket table. Thread-safe.
 */
final class HashIndex
{
    static final int ABSENT = -1;

    private final Int2ShortMap buckets;
    private final Map<Integer, IndexFileMeta> files;

    HashIndex(TableFiles table, List<IndexManifestEntry> entries)
    {
        this.files = entries.stream().collect(toImmutableMap(entry -> entry.bucket().bucket(), IndexManifestEntry::file));
        this.buckets = new Int2ShortOpenHashMap(toIntExact(keyCount(entries)));
        buckets.defaultReturnValue((short) ABSENT);
        for (IndexManifestEntry entry : entries) {
            short bucket = Shorts.checkedCast(entry.bucket().bucket());
            for (int hash : HashIndexFiles.read(table, entry.bucket(), entry.file())) {
                buckets.put(hash, bucket);
            }
        }
    }

    static long sizeInBytes(List<IndexManifestEntry> entries)
    {
        return HashCommon.bigArraySize(keyCount(entries), Hash.DEFAULT_LOAD_FACTOR) * (Integer.BYTES + Short.BYTES);
    }

    private static long keyCount(List<IndexManifestEntry> entries)
    {
        return entries.stream().mapToLong(entry -> entry.file().rowCount()).sum();
    }

    int bucketOf(int hash)
    {
        return buckets.get(hash);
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

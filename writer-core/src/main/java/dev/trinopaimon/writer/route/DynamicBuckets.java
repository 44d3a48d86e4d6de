package dev.trinopaimon.writer.route;

import com.google.common.primitives.Ints;
import dev.trinopaimon.format.index.HashIndexFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.row.RowEncoder;
import dev.trinopaimon.format.store.TableFiles;
import io.trino.spi.Page;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ShortMap;
import it.unimi.dsi.fastutil.ints.Int2ShortOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;

import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Keeps a key in the bucket that the hash index names, and gives new keys a bucket with room. The exchange consults the
 * same index as the writers, so each bucket has one writer without a second shuffle.
 */
final class DynamicBuckets
        implements PartitionBuckets
{
    // A map entry at the lowest load, and a list entry
    private static final int BYTES_PER_NEW_HASH = 22;

    private final TableFiles table;
    private final RowEncoder encoder;
    private final HashIndex index;
    private final BucketFill fill;
    private final Int2ShortMap newBuckets = new Int2ShortOpenHashMap(0);
    private final Int2ObjectMap<IntArrayList> newHashes = new Int2ObjectOpenHashMap<>(0);

    DynamicBuckets(TableFiles table, RowEncoder encoder, HashIndex index, int lanes)
    {
        this.table = table;
        this.encoder = encoder;
        this.index = index;
        this.fill = new BucketFill(table.semantics(), index.keyCounts(), lanes);
        newBuckets.defaultReturnValue((short) HashIndex.ABSENT);
    }

    @Override
    public int lane(Page keys, int position)
    {
        int hash = encoder.hash(keys, position);
        int bucket = storedBucket(keys, hash);
        return bucket == HashIndex.ABSENT ? fill.laneOfNewKey(hash) : fill.laneOfBucket(bucket);
    }

    @Override
    public int bucket(Page keys, int position)
    {
        int hash = encoder.hash(keys, position);
        int bucket = storedBucket(keys, hash);
        if (bucket == HashIndex.ABSENT) {
            bucket = newBuckets.get(hash);
        }
        if (bucket == HashIndex.ABSENT) {
            bucket = fill.add(hash);
            newBuckets.put(hash, (short) bucket);
            newHashes.computeIfAbsent(bucket, _ -> new IntArrayList()).add(hash);
        }
        return bucket;
    }

    @Override
    public Optional<IndexFileMeta> writeIndex(BucketId bucket)
    {
        return Optional.ofNullable(newHashes.remove(bucket.bucket())).map(added -> {
            int[] old = index.file(bucket.bucket()).map(file -> HashIndexFiles.read(table, bucket, file)).orElse(new int[0]);
            return HashIndexFiles.write(table, bucket, Ints.concat(old, added.toIntArray()));
        });
    }

    @Override
    public long retainedBytes()
    {
        return (long) newBuckets.size() * BYTES_PER_NEW_HASH;
    }

    private int storedBucket(Page keys, int hash)
    {
        return index.bucketOf(hash, keys.getPositionCount(), () -> IntOpenHashSet.toSet(IntStream.range(0, keys.getPositionCount()).map(position -> encoder.hash(keys, position))));
    }
}

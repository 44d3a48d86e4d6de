package dev.trinopaimon.writer.route;

import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.options.WriteOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import it.unimi.dsi.fastutil.ints.Int2LongMap;

import java.util.stream.IntStream;

import static java.lang.Math.floorDiv;
import static java.lang.Math.floorMod;

/**
 * Chooses the dynamic buckets of one partition's new keys. Of {@code n} lanes, lane {@code i} fills buckets
 * {@code i}, {@code i + n} and so on, so lanes need not know of each other.
 */
final class BucketFill
{
    private final TableSemantics table;
    private final Int2LongMap keyCounts;
    private final long targetKeys;
    private final int maxBuckets;
    private final int[] openBuckets;

    BucketFill(TableSemantics table, Int2LongMap keyCounts, int lanes)
    {
        this.table = table;
        this.keyCounts = keyCounts;
        this.targetKeys = table.options().get(WriteOptions.DYNAMIC_TARGET_KEYS);
        this.maxBuckets = WriteOptions.maxDynamicBuckets(table.options());
        this.openBuckets = IntStream.range(0, Math.min(lanes, maxBuckets)).toArray();
    }

    int laneOfNewKey(int hash)
    {
        return floorMod(hash, openBuckets.length);
    }

    /**
     * A bucket that can take no more keys belongs to no lane, and is free to have a writer of its own.
     */
    int laneOfBucket(int bucket)
    {
        return !mayOverfill() && keyCounts.get(bucket) >= targetKeys ? bucket : bucket % openBuckets.length;
    }

    int add(int hash)
    {
        int lanes = openBuckets.length;
        int lane = laneOfNewKey(hash);
        while (openBuckets[lane] < maxBuckets) {
            int bucket = openBuckets[lane];
            long count = keyCounts.get(bucket);
            if (count < targetKeys) {
                keyCounts.put(bucket, count + 1);
                return bucket;
            }
            openBuckets[lane] += lanes;
        }
        if (!mayOverfill()) {
            throw TableErrors.unsupported(table.name(), "write", "a partition needs more than %s buckets; raise option '%s'".formatted(maxBuckets, WriteOptions.DYNAMIC_TARGET_KEYS.key()));
        }
        return lane + lanes * floorMod(floorDiv(hash, lanes), Math.ceilDiv(maxBuckets - lane, lanes));
    }

    private boolean mayOverfill()
    {
        return maxBuckets < WriteOptions.DYNAMIC_BUCKET_LIMIT;
    }
}

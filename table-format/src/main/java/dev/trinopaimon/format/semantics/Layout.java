package dev.trinopaimon.format.semantics;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;

import java.util.Arrays;

/**
 * How a table assigns rows to buckets. Each layout lists its traits, and other code asks for a trait or switches over all layouts.
 */
public enum Layout
{
    /**
     * A primary key, hashed into the number of buckets that option {@code bucket} gives.
     */
    FIXED_BUCKET(Trait.FIXED_BUCKET_COUNT),
    /**
     * A primary key. New keys fill one bucket after another, and a hash index remembers where each went.
     */
    DYNAMIC_BUCKET(Trait.HASH_INDEX),
    /**
     * Dynamic buckets, with a primary key that lacks a partition column.
     */
    CROSS_PARTITION(Trait.MOVES_KEYS),
    /**
     * A primary key. Each partition has its own bucket count, and rows may wait for a bucket.
     */
    POSTPONE_BUCKET(Trait.POSTPONES_ROWS),
    /**
     * No primary key. A bucket key is hashed, and each bucket keeps its rows in order.
     */
    BUCKETED_APPEND(Trait.FIXED_BUCKET_COUNT, Trait.ARRIVAL_ORDER),
    /**
     * No primary key. All files of a partition are in bucket 0, and any writer may add one.
     */
    UNAWARE_APPEND(Trait.NO_BUCKETS);

    private enum Trait
    {
        NO_BUCKETS, FIXED_BUCKET_COUNT, HASH_INDEX, MOVES_KEYS, POSTPONES_ROWS, ARRIVAL_ORDER
    }

    private final ImmutableSet<Trait> traits;

    Layout(Trait... traits)
    {
        this.traits = Sets.immutableEnumSet(Arrays.asList(traits));
    }

    /**
     * Whether each row belongs to a certain bucket, which one writer of a statement owns.
     */
    public boolean hasBuckets()
    {
        return !traits.contains(Trait.NO_BUCKETS);
    }

    public boolean hasFixedBucketCount()
    {
        return traits.contains(Trait.FIXED_BUCKET_COUNT);
    }

    /**
     * Whether a row's bucket follows from its bucket key and its partition's bucket count alone.
     */
    public boolean hashesBucketKey()
    {
        return hasFixedBucketCount() || postponesRows();
    }

    public boolean hasHashIndex()
    {
        return traits.contains(Trait.HASH_INDEX);
    }

    /**
     * Whether a new row can move its key out of another partition.
     */
    public boolean movesKeys()
    {
        return traits.contains(Trait.MOVES_KEYS);
    }

    public boolean postponesRows()
    {
        return traits.contains(Trait.POSTPONES_ROWS);
    }

    /**
     * Whether streaming readers rely on the order of a bucket's files, so that only neighbors may be merged.
     */
    public boolean keepsArrivalOrder()
    {
        return traits.contains(Trait.ARRIVAL_ORDER);
    }
}

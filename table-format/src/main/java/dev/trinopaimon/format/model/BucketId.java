package dev.trinopaimon.format.model;

import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.row.BinaryRow;

import static java.util.Objects.requireNonNull;

/**
 * One bucket of one partition: the scope of an LSM tree.
 */
public record BucketId(BinaryRow partition, int bucket)
{
    public BucketId
    {
        requireNonNull(partition, "partition is null");
    }

    /**
     * Whether this is the bucket in which records wait until a compaction gives them a real one.
     */
    public boolean isPostponed()
    {
        return bucket == CoreOptions.POSTPONE_BUCKET;
    }
}

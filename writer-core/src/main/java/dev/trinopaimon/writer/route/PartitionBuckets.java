package dev.trinopaimon.writer.route;

import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.IndexFileMeta;
import io.trino.spi.Page;

import java.util.Optional;

/**
 * How the rows of one partition find their buckets. An instance serves either an exchange or a writer, on one thread.
 */
interface PartitionBuckets
{
    /**
     * Rows that may share a bucket have the same lane, on every node.
     */
    default int lane(Page keys, int position)
    {
        return bucket(keys, position);
    }

    int bucket(Page keys, int position);

    /**
     * Writes the bucket's new index, if it needs one.
     */
    default Optional<IndexFileMeta> writeIndex(BucketId bucket)
    {
        return Optional.empty();
    }

    default long retainedBytes()
    {
        return 0;
    }
}

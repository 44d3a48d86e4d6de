package dev.trinopaimon.writer.route;

import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.IndexFileMeta;
import io.trino.spi.Page;

import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Deals one writer's changes out to buckets, keeping their order. A page of changes has one channel per field of the
 * table and then the row kind.
 */
public interface BucketAssigner
{
    void assign(Page changes, BiConsumer<BucketId, Page> buckets);

    /**
     * Deals out any changes that were held back.
     */
    default void finish(BiConsumer<BucketId, Page> buckets) {}

    /**
     * Writes the bucket's new hash index, if it needs one.
     */
    default Optional<IndexFileMeta> writeIndex(BucketId bucket)
    {
        return Optional.empty();
    }

    /**
 * The memory that {@link #releaseBuffer} frees.
 */
    default long bufferedBytes()
    {
        return 0;
    }

    default void releaseBuffer() {}

    /**
     * The memory that is needed until the indexes are written.
     */
    default long retainedBytes()
    {
        return 0;
    }
}

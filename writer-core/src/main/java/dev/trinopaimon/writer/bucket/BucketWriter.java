package dev.trinopaimon.writer.bucket;

import dev.trinopaimon.writer.commit.FileChanges;
import io.trino.spi.Page;

/**
 * Collects a statement's changes to one bucket and turns them into files.
 */
public interface BucketWriter
{
    /**
     * @param changes one channel per field of the table, and then the row kind
     */
    void append(Page changes);

    /**
     * The memory that {@link #releaseBuffer} frees.
     */
    long bufferedBytes();

    void releaseBuffer();

    /**
     * The memory that is needed until {@link #finish}.
     */
    default long pinnedBytes()
    {
        return 0;
    }

    FileChanges finish();
}

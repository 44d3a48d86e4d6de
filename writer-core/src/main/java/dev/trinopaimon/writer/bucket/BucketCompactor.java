package dev.trinopaimon.writer.bucket;

import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.writer.commit.FileChanges;

/**
 * Compacts a bucket on the worker that has just written to it, before the commit.
 */
@FunctionalInterface
public interface BucketCompactor
{
    BucketCompactor NONE = (_, _) -> FileChanges.NONE;

    /**
     * Returns what the table's options call for, which may be nothing. It must not delete any of the bucket's files.
     * An exception fails the statement, so a compaction that readers can do without should clean up and return nothing.
     */
    FileChanges compact(WrittenBucket bucket, ReadContext context);
}

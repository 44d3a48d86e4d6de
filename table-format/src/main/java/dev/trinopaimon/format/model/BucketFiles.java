package dev.trinopaimon.format.model;

import com.google.common.collect.ImmutableList;

import java.util.List;

/**
 * The live files of one bucket.
 */
public record BucketFiles(BucketId bucket, int totalBuckets, List<LiveFile> files)
{
    public BucketFiles
    {
        files = ImmutableList.copyOf(files);
    }

    /**
     * The first sequence number that is newer than every record in the bucket.
     */
    public long nextSequenceNumber()
    {
        return files.stream().mapToLong(file -> file.meta().maxSequenceNumber()).max().orElse(-1) + 1;
    }
}

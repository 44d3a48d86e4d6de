package dev.trinopaimon.writer.commit;

import dev.trinopaimon.format.model.BucketId;
import io.airlift.json.JsonCodec;
import io.airlift.slice.Slice;

import java.util.Collection;
import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.Slices.wrappedBuffer;
import static java.util.Objects.requireNonNull;

/**
 * The files that a worker wrote and compacted in one bucket. Several changes of one bucket, such as those of key ranges, commit together or not at all.
 *
 * @param totalBuckets the bucket count by which rows were routed, or the table's negative {@code bucket} option
 * @param compaction applies after {@code write} in a snapshot of its own, and may consume the files that {@code write} adds
 */
public record BucketChange(BucketId bucket, int totalBuckets, FileChanges write, FileChanges compaction)
{
    private static final JsonCodec<BucketChange> CODEC = JsonCodec.jsonCodec(BucketChange.class);

    public BucketChange
    {
        requireNonNull(bucket, "bucket is null");
        requireNonNull(write, "write is null");
        requireNonNull(compaction, "compaction is null");
    }

    public static BucketChange ofWrite(BucketId bucket, int totalBuckets, FileChanges write)
    {
        return new BucketChange(bucket, totalBuckets, write, FileChanges.NONE);
    }

    public static BucketChange ofCompaction(BucketId bucket, int totalBuckets, FileChanges compaction)
    {
        return new BucketChange(bucket, totalBuckets, FileChanges.NONE, compaction);
    }

    public static List<BucketChange> fromFragments(Collection<Slice> fragments)
    {
        return fragments.stream().map(fragment -> CODEC.fromJson(fragment.getBytes())).collect(toImmutableList());
    }

    public Slice toFragment()
    {
        return wrappedBuffer(CODEC.toJsonBytes(this));
    }
}

package dev.trinopaimon.maintenance.compaction;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.BucketId;
import io.airlift.json.JsonCodec;

import java.util.List;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

/**
 * The part of a bucket's compaction that one thread does.
 *
 * @param rewrites in key order; exactly one for an append table
 */
public record CompactionTask(BucketId bucket, int outputLevel, boolean dropRetractions, List<Rewrite> rewrites)
{
    private static final JsonCodec<CompactionTask> CODEC = JsonCodec.jsonCodec(CompactionTask.class);

    public CompactionTask
    {
        requireNonNull(bucket, "bucket is null");
        checkArgument(!rewrites.isEmpty(), "a task needs a rewrite");
        rewrites = ImmutableList.copyOf(rewrites);
    }

    static CompactionTask fromJson(String json)
    {
        return CODEC.fromJson(json);
    }

    String toJson()
    {
        return CODEC.toJson(this);
    }
}

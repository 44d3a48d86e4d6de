package dev.trinopaimon.maintenance.cluster;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.maintenance.sort.Share;
import io.airlift.json.JsonCodec;

import java.util.List;

/**
 * One job's part in clustering some files of a bucket.
 */
public record ClusterTask(BucketId bucket, List<LiveFile> files, ClusterOrder order, Share share)
{
    private static final JsonCodec<ClusterTask> CODEC = JsonCodec.jsonCodec(ClusterTask.class);

    public ClusterTask
    {
        files = ImmutableList.copyOf(files);
    }

    static ClusterTask fromJson(String json)
    {
        return CODEC.fromJson(json);
    }

    String toJson()
    {
        return CODEC.toJson(this);
    }
}

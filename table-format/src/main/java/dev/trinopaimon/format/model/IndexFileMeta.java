package dev.trinopaimon.format.model;

import com.google.common.collect.ImmutableList;

import java.util.List;
import java.util.Optional;

/**
 * A file that holds the hash index of a bucket, or deletion vectors.
 *
 * @see <a href="https://paimon.apache.org/docs/master/concepts/spec/manifest/">Paimon's specification</a>
 */
public record IndexFileMeta(String indexType, String fileName, long fileSize, long rowCount, List<DeletionVectorMeta> deletionVectors, Optional<String> externalPath)
{
    public static final String HASH = "HASH";
    public static final String DELETION_VECTORS = "DELETION_VECTORS";

    public IndexFileMeta
    {
        deletionVectors = ImmutableList.copyOf(deletionVectors);
    }
}

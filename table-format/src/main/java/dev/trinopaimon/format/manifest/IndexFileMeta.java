package dev.trinopaimon.format.manifest;

import com.google.common.collect.ImmutableList;

import java.util.List;
import java.util.Optional;

public record IndexFileMeta(String indexType, String fileName, long fileSize, long rowCount, List<DeletionVectorMeta> deletionVectors, Optional<String> externalPath)
{
    public static final String HASH = "HASH";
    public static final String DELETION_VECTORS = "DELETION_VECTORS";

    public IndexFileMeta
    {
        deletionVectors = ImmutableList.copyOf(deletionVectors);
    }
}

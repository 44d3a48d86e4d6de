package dev.trinopaimon.format.manifest;

import java.util.Optional;

/**
 * A data file as one snapshot sees it.
 */
public record LiveFile(DataFileMeta meta, Optional<DeletionFile> deletions)
{
    public static LiveFile of(DataFileMeta meta)
    {
        return new LiveFile(meta, Optional.empty());
    }
}

package dev.trinopaimon.format.model;

import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * One entry of a manifest list. Its statistics and ranges cover the manifest's DELETE entries too.
 *
 * @see <a href="https://paimon.apache.org/docs/master/concepts/spec/manifest/">Paimon's specification</a>
 */
public record ManifestFileMeta(
        String fileName,
        long fileSize,
        long addedFiles,
        long deletedFiles,
        SimpleStats partitionStats,
        long schemaId,
        OptionalInt minBucket,
        OptionalInt maxBucket,
        OptionalInt minLevel,
        OptionalInt maxLevel,
        OptionalLong minRowId,
        OptionalLong maxRowId)
{
    public long entryCount()
    {
        return addedFiles + deletedFiles;
    }

    public ManifestFileMeta withPartitionStats(SimpleStats partitionStats)
    {
        return new ManifestFileMeta(fileName, fileSize, addedFiles, deletedFiles, partitionStats, schemaId, minBucket, maxBucket, minLevel, maxLevel, minRowId, maxRowId);
    }
}

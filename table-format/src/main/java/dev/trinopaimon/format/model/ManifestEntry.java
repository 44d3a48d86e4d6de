package dev.trinopaimon.format.model;

import dev.trinopaimon.format.row.Bytes;

import java.util.List;
import java.util.Optional;

/**
 * Adds a file to a bucket or removes it.
 *
 * @param totalBuckets the partition's bucket count when the file was written
 * @see <a href="https://paimon.apache.org/docs/master/concepts/spec/manifest/">Paimon's specification</a>
 */
public record ManifestEntry(FileKind kind, BucketId bucket, int totalBuckets, DataFileMeta file)
{
    /**
     * A DELETE entry cancels the ADD entry with the same identity. Moving a file to another level changes its identity.
     */
    public record Identity(BucketId bucket, int level, String fileName, List<String> extraFiles, Optional<Bytes> embeddedIndex, Optional<String> externalPath) {}

    public Identity identity()
    {
        return new Identity(bucket, file.level(), file.fileName(), file.extraFiles(), file.embeddedIndex(), file.externalPath());
    }

    public ManifestEntry withKind(FileKind kind)
    {
        return new ManifestEntry(kind, bucket, totalBuckets, file);
    }

    public ManifestEntry withFile(DataFileMeta file)
    {
        return new ManifestEntry(kind, bucket, totalBuckets, file);
    }
}

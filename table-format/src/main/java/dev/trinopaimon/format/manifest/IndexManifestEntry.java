package dev.trinopaimon.format.manifest;

/**
 * A live index file. An index manifest lists all of them, so it has no DELETE entries.
 */
public record IndexManifestEntry(BucketId bucket, IndexFileMeta file) {}

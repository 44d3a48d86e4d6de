package dev.trinopaimon.format.model;

/**
 * A live index file. An index manifest lists all of them, so it has no DELETE entries.
 *
 * @see <a href="https://paimon.apache.org/docs/master/concepts/spec/manifest/">Paimon's specification</a>
 */
public record IndexManifestEntry(BucketId bucket, IndexFileMeta file) {}

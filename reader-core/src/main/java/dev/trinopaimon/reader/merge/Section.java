package dev.trinopaimon.reader.merge;

import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.LiveFile;

import java.util.List;

/**
 * A range of keys of some files of a bucket that must be merged.
 */
public record Section(BucketId bucket, List<LiveFile> files, KeyRange keys) {}

package dev.trinopaimon.writer.bucket;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.table.Table;

import java.util.List;
import java.util.Optional;

/**
 * A bucket as it will be once a statement's write is committed.
 *
 * @param base the snapshot that the statement started from
 * @param files the live files at {@code base} followed by the added ones; only the added ones for an overwrite
 * @param added the files that the statement wrote
 * @param overwrite whether the statement replaces the partition, and so owes no changelog
 */
public record WrittenBucket(Table table, Optional<Snapshot> base, BucketFiles files, List<DataFileMeta> added, boolean overwrite)
{
    public WrittenBucket
    {
        added = ImmutableList.copyOf(added);
    }
}

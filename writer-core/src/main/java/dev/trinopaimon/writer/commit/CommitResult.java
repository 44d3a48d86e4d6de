package dev.trinopaimon.writer.commit;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.Snapshot;

import java.util.List;
import java.util.Set;

/**
 * @param snapshots those made, oldest first; none if there was nothing to change
 * @param removedFiles the entries of the data files that an overwrite or a partition drop removed
 * @param lostCompactions buckets whose compaction was discarded because another commit came first
 */
public record CommitResult(List<Snapshot> snapshots, List<ManifestEntry> removedFiles, Set<BucketId> lostCompactions)
{
    public CommitResult
    {
        snapshots = ImmutableList.copyOf(snapshots);
        removedFiles = ImmutableList.copyOf(removedFiles);
        lostCompactions = ImmutableSet.copyOf(lostCompactions);
    }
}

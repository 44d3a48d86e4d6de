package dev.trinopaimon.writer.commit;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.CommitKind;
import dev.trinopaimon.format.model.IndexManifestEntry;
import dev.trinopaimon.format.model.ManifestEntry;

import java.util.List;
import java.util.Optional;

/**
 * How a snapshot differs from the one before it.
 *
 * @param indexEntries all index files of the new snapshot
 * @param mergeAllManifests whether to rewrite the manifests that are carried forward even below the table's thresholds
 * @param statistics the file that replaces the inherited statistics
 */
public record SnapshotDelta(CommitKind kind, List<ManifestEntry> entries, List<ManifestEntry> changelog, List<IndexManifestEntry> indexEntries, boolean mergeAllManifests, Optional<String> statistics)
{
    public SnapshotDelta
    {
        entries = ImmutableList.copyOf(entries);
        changelog = ImmutableList.copyOf(changelog);
        indexEntries = ImmutableList.copyOf(indexEntries);
    }

    public SnapshotDelta(CommitKind kind, List<ManifestEntry> entries, List<ManifestEntry> changelog, List<IndexManifestEntry> indexEntries, boolean mergeAllManifests)
    {
        this(kind, entries, changelog, indexEntries, mergeAllManifests, Optional.empty());
    }
}

package dev.trinopaimon.format.table;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.ManifestFileMeta;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.semantics.Structure;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Tells whether an append table has only grown since a snapshot, and by which files.
 */
public final class AppendedFiles
{
    private AppendedFiles() {}

    /**
     * Returns empty if rows were changed or removed, or if the snapshots that would tell have expired.
     */
    public static Optional<List<ManifestEntry>> between(Table table, long afterId, Snapshot end)
    {
        if (table.semantics().structure() != Structure.APPENDED_FILES || afterId > end.id() || table.semantics().hasDeletionVectors()) {
            return Optional.empty();
        }
        ImmutableList.Builder<ManifestEntry> appended = ImmutableList.builder();
        for (long id = afterId + 1; id <= end.id(); id++) {
            Optional<List<ManifestEntry>> added = table.snapshots().find(id).flatMap(snapshot -> addedBy(table, snapshot));
            if (added.isEmpty()) {
                return Optional.empty();
            }
            appended.addAll(added.orElseThrow());
        }
        return Optional.of(appended.build());
    }

    private static Optional<List<ManifestEntry>> addedBy(Table table, Snapshot snapshot)
    {
        if (snapshot.commitKind().keepsRows()) {
            // Earlier releases of Spark's connector commit the removals of a DELETE as a compaction
            return snapshot.deltaRecordCount().equals(OptionalLong.of(0)) ? Optional.of(ImmutableList.of()) : Optional.empty();
        }
        List<ManifestFileMeta> manifests = table.manifests().readList(snapshot.deltaManifestList());
        return manifests.stream().anyMatch(manifest -> manifest.deletedFiles() > 0) ? Optional.empty() : Optional.of(table.manifests().readEntries(manifests.stream()).toList());
    }
}

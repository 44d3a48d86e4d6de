package dev.trinopaimon.maintenance.upkeep;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.semantics.Structure;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.writer.WriteSupport;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.CommitErrors;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.FileChanges;
import dev.trinopaimon.writer.commit.publish.Committer;
import io.trino.filesystem.Location;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Gatherers;

/**
 * Takes the data files that no longer exist out of a table, so that the rest can be read again.
 */
public final class LostFiles
{
    private static final int CONCURRENT_REQUESTS = 16;

    private LostFiles() {}

    /**
     * Returns the entries of the files that are lost.
     */
    public static List<ManifestEntry> remove(Table table, CommitHooks hooks, boolean dryRun)
    {
        WriteSupport.checkChangeable(table);
        Optional<Snapshot> base = table.snapshots().latest();
        List<ManifestEntry> lost = base.stream()
                .flatMap(snapshot -> SnapshotFiles.liveEntries(table, snapshot, _ -> true).stream())
                .gather(Gatherers.mapConcurrent(CONCURRENT_REQUESTS, entry -> Optional.of(entry).filter(_ -> !exists(table, entry))))
                .flatMap(Optional::stream)
                .toList();
        if (dryRun || lost.isEmpty()) {
            return lost;
        }
        if (table.semantics().structure() == Structure.COLUMN_FILES) {
            throw TableErrors.unsupported(table.name(), "remove the lost files of", "with option 'data-evolution.enabled' a row has several files. Restore %s, or delete its partition".formatted(lost.getFirst().file().fileName()));
        }
        List<BucketChange> removals = lost.stream().map(entry -> BucketChange.ofCompaction(entry.bucket(), entry.totalBuckets(), FileChanges.replacing(ImmutableList.of(entry.file()), ImmutableList.of()))).toList();
        if (!new Committer(table, hooks).compact(base, removals).lostCompactions().isEmpty()) {
            throw CommitErrors.conflict(table.semantics(), "another commit changed a bucket that has lost files");
        }
        return lost;
    }

    private static boolean exists(Table table, ManifestEntry entry)
    {
        Location file = table.files().dataPaths().dataFile(entry.bucket(), entry.file());
        try {
            return table.location().storage().exists(file);
        }
        catch (IOException e) {
            throw TableErrors.fileSystemFailure(table.name(), "look for", file, e);
        }
    }
}

package dev.trinopaimon.writer.commit.conflict;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.CommitKind;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.ManifestFileMeta;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.writer.commit.BucketEdit;
import dev.trinopaimon.writer.commit.CommitErrors;
import dev.trinopaimon.writer.commit.SnapshotDelta;
import dev.trinopaimon.writer.commit.StagedFiles;
import dev.trinopaimon.writer.commit.TableState;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * Replaces what partitions hold in the latest snapshot.
 */
public final class OverwritePlanner
        implements DeltaPlanner
{
    private final Table table;
    private final Predicate<BinaryRow> partitions;
    private final List<BucketEdit> edits;
    private final Optional<ConcurrentWrites> forbiddenWrites;
    private final StagedFiles staged;
    // Kept so that a retry reads only the new manifests. A slow retry would lose the race on a busy table again.
    private final Map<String, List<ManifestEntry>> chosenEntries = new HashMap<>();
    private final Map<BinaryRow, Boolean> chosenPartitions = new HashMap<>();

    private List<ManifestEntry> removed = ImmutableList.of();

    /**
     * @param forbiddenWrites present if the new files were made from the old ones, so that a write committed meanwhile would be lost
     */
    public OverwritePlanner(Table table, Predicate<BinaryRow> partitions, List<BucketEdit> edits, Optional<ConcurrentWrites> forbiddenWrites, StagedFiles staged)
    {
        checkArgument(edits.stream().allMatch(edit -> partitions.test(edit.bucket().partition())), "an overwrite wrote to a partition that it does not replace");
        this.table = table;
        this.partitions = partitions;
        this.edits = edits;
        this.forbiddenWrites = forbiddenWrites;
        this.staged = staged;
    }

    @Override
    public Optional<SnapshotDelta> plan(TableState latest, TableSchema latestSchema)
    {
        BucketCountConflicts.checkOption(table.semantics(), latestSchema, edits);
        forbiddenWrites.ifPresent(writes -> checkNoWriteIsLost(writes.advanceTo(latest.snapshot())));
        DeltaBuilder delta = new DeltaBuilder(table.files(), latest, latest, staged);
        removed = SnapshotFiles.fold(latest.manifests().stream().flatMap(manifest -> chosenEntries(manifest).stream()));
        delta.clear(this::isChosen, removed);
        edits.forEach(delta::fill);
        return delta.build(CommitKind.OVERWRITE);
    }

    /**
     * The files that the last attempt removed.
     */
    public List<ManifestEntry> removed()
    {
        return removed;
    }

    private List<ManifestEntry> chosenEntries(ManifestFileMeta manifest)
    {
        return chosenEntries.computeIfAbsent(manifest.fileName(), _ -> table.manifests().readEntries(manifest, this::isChosen));
    }

    private boolean isChosen(BinaryRow partition)
    {
        return chosenPartitions.computeIfAbsent(partition, partitions::test);
    }

    private void checkNoWriteIsLost(List<ManifestEntry> changedFiles)
    {
        for (ManifestEntry entry : changedFiles) {
            if (partitions.test(entry.bucket().partition())) {
                throw CommitErrors.conflict(table.semantics(), entry.bucket(), "another commit changed rows");
            }
        }
    }
}

package dev.trinopaimon.writer.commit.publish;

import com.google.common.collect.Multimaps;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.options.WriteOptions;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.CommitBudget;
import dev.trinopaimon.writer.commit.FileChanges;
import dev.trinopaimon.writer.commit.FileCopier;
import dev.trinopaimon.writer.commit.StagedFiles;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Combines the changes of the writers of a table without buckets, several of which may have written to one partition.
 * With {@code precommit-compact}, it merges their small files while the budget lasts.
 */
final class AppendConsolidation
{
    private final TableFiles table;
    private final StagedFiles staged;
    private final CommitBudget budget;

    AppendConsolidation(TableFiles table, StagedFiles staged, CommitBudget budget)
    {
        this.table = table;
        this.staged = staged;
        this.budget = budget;
    }

    /**
     * Returns one change per partition for a write to a table without buckets, and any other changes as they are.
     */
    List<BucketChange> apply(List<BucketChange> changes)
    {
        if (table.semantics().layout().hasBuckets() || changes.stream().allMatch(change -> change.write().changesNothing())) {
            return changes;
        }
        return Multimaps.asMap(Multimaps.index(changes, BucketChange::bucket)).values().stream().map(this::combine).collect(toImmutableList());
    }

    private BucketChange combine(List<BucketChange> changes)
    {
        BucketChange first = changes.getFirst();
        FileChanges write = changes.stream().map(BucketChange::write).reduce(FileChanges.NONE, FileChanges::plus);
        // Only one compaction is kept, since the writers may have picked the same old files
        FileChanges compaction = changes.stream().map(BucketChange::compaction).filter(files -> !files.changesNothing()).findFirst().orElse(FileChanges.NONE);
        if (changes.size() > 1 && table.options().get(WriteOptions.PRECOMMIT_COMPACT)) {
            write = write.withAdded(mergeSmallFiles(first.bucket(), write.added(), compaction));
        }
        return new BucketChange(first.bucket(), first.totalBuckets(), write, compaction);
    }

    private List<DataFileMeta> mergeSmallFiles(BucketId bucket, List<DataFileMeta> added, FileChanges compaction)
    {
        List<DataFileMeta> inputs = new ArrayList<>();
        long bytes = 0;
        for (DataFileMeta file : added) {
            // Only new rows with all their columns in one file can move
            boolean movable = file.writeColumns().isEmpty() && file.firstRowId().isEmpty();
            if (movable && file.fileSize() < table.semantics().targetFileSize() / 2 && !compaction.removes(file) && budget.allows(bytes + file.fileSize())) {
                inputs.add(file);
                bytes += file.fileSize();
            }
        }
        if (inputs.size() < 2) {
            return added;
        }
        List<DataFileMeta> merged = new FileCopier(table, staged, budget).concatenate(bucket, inputs);
        return Stream.concat(added.stream().filter(file -> !inputs.contains(file)), merged.stream()).collect(toImmutableList());
    }
}

package dev.trinopaimon.maintenance.compaction;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.CommitBudget;
import dev.trinopaimon.writer.commit.FileChanges;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * A planned compaction of one bucket, which commits as a whole.
 *
 * @param removed all files that leave their level
 * @param lifted those of them that are kept, at their new level
 * @param tasks write the files that replace the others, and may run in parallel
 */
record BucketCompaction(BucketId bucket, int totalBuckets, List<DataFileMeta> removed, List<DataFileMeta> lifted, List<CompactionTask> tasks)
{
    BucketCompaction
    {
        removed = ImmutableList.copyOf(removed);
        lifted = ImmutableList.copyOf(lifted);
        tasks = ImmutableList.copyOf(tasks);
    }

    static long rewrittenBytes(List<BucketCompaction> compactions)
    {
        return compactions.stream().mapToLong(compaction -> totalSize(compaction.removed()) - totalSize(compaction.lifted())).sum();
    }

    BucketChange toChange(List<FileChanges> taskResults)
    {
        return BucketChange.ofCompaction(bucket, totalBuckets, taskResults.stream().reduce(FileChanges.replacing(removed, lifted), FileChanges::plus));
    }

    /**
     * Runs all tasks on this thread, and leaves no file behind if one fails or the thread is interrupted.
     */
    static List<BucketChange> runAll(TableFiles table, List<BucketCompaction> compactions, ReadContext context)
    {
        return runWhile(table, compactions, context, () -> true).orElseThrow();
    }

    /**
     * Like {@link #runAll}, but gives up and returns empty if the reads exceed the budget. The sizes of the inputs do not tell
     * that beforehand, because lookups read only parts of the deeper files.
     */
    static Optional<List<BucketChange>> runWithin(TableFiles table, List<BucketCompaction> compactions, CommitBudget budget)
    {
        return budget.allows(rewrittenBytes(compactions)) ? runWhile(table, compactions, budget.readContext(), () -> budget.allows(0)) : Optional.empty();
    }

    private static Optional<List<BucketChange>> runWhile(TableFiles table, List<BucketCompaction> compactions, ReadContext context, BooleanSupplier proceed)
    {
        List<CompactionJob> unused = new ArrayList<>();
        try {
            ImmutableList.Builder<BucketChange> changes = ImmutableList.builder();
            for (BucketCompaction compaction : compactions) {
                List<FileChanges> results = new ArrayList<>();
                for (CompactionTask task : compaction.tasks()) {
                    unused.add(new CompactionJob(table, task, context));
                    Optional<String> result = unused.getLast().runWhile(table.name(), proceed);
                    if (result.isEmpty()) {
                        return Optional.empty();
                    }
                    results.add(CompactionJob.parseResult(result.orElseThrow()));
                }
                changes.add(compaction.toChange(results));
            }
            unused.clear();
            return Optional.of(changes.build());
        }
        finally {
            unused.forEach(CompactionJob::discard);
        }
    }

    private static long totalSize(List<DataFileMeta> files)
    {
        return files.stream().mapToLong(DataFileMeta::fileSize).sum();
    }
}

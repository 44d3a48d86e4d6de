package dev.trinopaimon.maintenance.compaction;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.manifest.BucketId;
import dev.trinopaimon.format.manifest.DataFileMeta;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.FileChanges;

import java.util.ArrayList;
import java.util.List;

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

    long rewrittenBytes()
    {
        return removed.stream().mapToLong(DataFileMeta::fileSize).sum() - lifted.stream().mapToLong(DataFileMeta::fileSize).sum();
    }

    BucketChange toChange(List<FileChanges> taskResults)
    {
        return BucketChange.ofCompaction(bucket, totalBuckets, taskResults.stream().reduce(FileChanges.replacing(removed, lifted), FileChanges::plus));
    }

    /**
     * Runs all tasks on this thread, and leaves no file behind if one fails or the thread is interrupted.
     */
    static List<BucketChange> runAll(Table table, List<BucketCompaction> compactions, ReadContext context)
    {
        List<CompactionJob> started = new ArrayList<>();
        try {
            ImmutableList.Builder<BucketChange> changes = ImmutableList.builder();
            for (BucketCompaction compaction : compactions) {
                List<FileChanges> results = new ArrayList<>();
                for (CompactionTask task : compaction.tasks()) {
                    started.add(new CompactionJob(table, task, context));
                    results.add(started.getLast().runToEnd());
                }
                changes.add(compaction.toChange(results));
            }
            return changes.build();
        }
        catch (RuntimeException e) {
            started.forEach(CompactionJob::discard);
            throw e;
        }
    }
}

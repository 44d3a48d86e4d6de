package dev.trinopaimon.maintenance.compaction;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.FileChanges;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;

/**
 * Sums up committed compactions.
 */
public final class CompactionMetrics
{
    private final Set<BucketId> buckets = new HashSet<>();
    private long liftedFiles;
    private long removedFiles;
    private long removedBytes;
    private long addedFiles;
    private long addedBytes;
    private long droppedRecords;
    private long changelogRecords;

    public void add(BucketChange change)
    {
        FileChanges files = change.compaction();
        List<DataFileMeta> written = files.written();
        int lifted = files.added().size() - written.size();
        long writtenBytes = sum(written, DataFileMeta::fileSize);
        long liftedBytes = sum(files.added(), DataFileMeta::fileSize) - writtenBytes;

        buckets.add(change.bucket());
        liftedFiles += lifted;
        removedFiles += files.removed().size() - lifted;
        removedBytes += sum(files.removed(), DataFileMeta::fileSize) - liftedBytes;
        addedFiles += written.size();
        addedBytes += writtenBytes;
        droppedRecords += sum(files.removed(), DataFileMeta::rowCount) - sum(files.added(), DataFileMeta::rowCount);
        changelogRecords += sum(files.changelog(), DataFileMeta::rowCount);
    }

    public Map<String, Long> toMap(long jobs, long skippedBuckets)
    {
        return ImmutableMap.<String, Long>builder()
                .put("compacted_buckets_count", (long) buckets.size())
                .put("skipped_buckets_count", skippedBuckets)
                .put("jobs_count", jobs)
                .put("rewritten_data_files_count", removedFiles)
                .put("rewritten_bytes", removedBytes)
                .put("added_data_files_count", addedFiles)
                .put("added_bytes", addedBytes)
                .put("lifted_data_files_count", liftedFiles)
                .put("dropped_records_count", droppedRecords)
                .put("changelog_records_count", changelogRecords)
                .buildOrThrow();
    }

    private static long sum(List<DataFileMeta> files, ToLongFunction<DataFileMeta> measure)
    {
        return files.stream().mapToLong(measure).sum();
    }
}

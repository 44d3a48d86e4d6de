package dev.trinopaimon.maintenance.health;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.index.DeletionVectorFiles;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.storage.TableLocation;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.maintenance.compaction.RangePicker;
import dev.trinopaimon.maintenance.compaction.RecordExpiry;
import dev.trinopaimon.reader.merge.Sections;
import dev.trinopaimon.reader.scan.RowCounts;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

import static java.util.Comparator.comparingLong;

/**
 * What the manifests tell about one bucket.
 *
 * @param sortedRuns what a read merges; 0 in an append table
 * @param mergeableSmallFiles the most small files that one compaction of an append table could combine
 * @param records all records in the files, live or not
 * @param deletedRows rows that deletion vectors mark
 * @param supersededRows an upper bound on the rows that newer records or deletion vectors hide
 */
public record BucketFigures(
        BucketId bucket,
        int totalBuckets,
        int sortedRuns,
        int files,
        int level0Files,
        int smallFiles,
        int mergeableSmallFiles,
        long bytes,
        long records,
        long deleteRecords,
        long deletedRows,
        long supersededRows,
        boolean hasExpiredRecords)
{
    static BucketFigures of(TableFiles table, BucketFiles bucket)
    {
        List<LiveFile> files = bucket.files();
        List<DataFileMeta> metas = Lists.transform(files, LiveFile::meta);
        boolean sorted = table.semantics().isKeyed() && !bucket.bucket().isPostponed();
        long smallSize = table.semantics().smallFileSize();
        int level0Files = (int) metas.stream().filter(file -> file.level() == 0).count();
        int higherLevels = (int) metas.stream().mapToInt(DataFileMeta::level).filter(level -> level > 0).distinct().count();
        long deletedRows = files.stream().mapToLong(file -> deletedRows(table.location(), file)).sum();
        return new BucketFigures(
                bucket.bucket(),
                bucket.totalBuckets(),
                sorted ? level0Files + higherLevels : 0,
                files.size(),
                level0Files,
                (int) metas.stream().filter(file -> file.fileSize() < smallSize).count(),
                switch (table.semantics().structure()) {
                    case LSM_TREE -> 0;
                    case APPENDED_FILES -> mergeableSmallFiles(metas, smallSize, table.semantics().layout().keepsArrivalOrder());
                    case COLUMN_FILES -> RangePicker.mergeableFiles(table.semantics(), files);
                },
                metas.stream().mapToLong(DataFileMeta::fileSize).sum(),
                (table.semantics().isKeyed() ? files : RowCounts.countable(table.semantics(), files)).stream().mapToLong(file -> file.meta().rowCount()).sum(),
                metas.stream().mapToLong(file -> file.deleteRowCount().orElse(0)).sum(),
                deletedRows,
                deletedRows + (sorted ? Sections.of(table, files).stream().mapToLong(section -> rowsBesideLargestRun(table, section)).sum() : 0),
                RecordExpiry.of(table).filter(expiry -> metas.stream().anyMatch(expiry::isSeenIn)).isPresent());
    }

    private static long deletedRows(TableLocation table, LiveFile file)
    {
        return file.deletedRows().orElseGet(() -> DeletionVectorFiles.read(table, file.deletions().orElseThrow()).cardinality());
    }

    private static int mergeableSmallFiles(List<DataFileMeta> files, long smallSize, boolean onlyNeighbors)
    {
        int most = 0;
        int streak = 0;
        for (DataFileMeta file : ImmutableList.sortedCopyOf(comparingLong(DataFileMeta::minSequenceNumber), files)) {
            // Files above level 0 are clustered, and stay as they are
            if (file.level() == 0 && file.fileSize() < smallSize) {
                streak++;
                most = Math.max(most, streak);
            }
            else if (onlyNeighbors) {
                streak = 0;
            }
        }
        return most;
    }

    /**
     * Files that overlap hold at least as many keys as their largest run. The other rows may be repeats.
     */
    private static long rowsBesideLargestRun(TableFiles table, List<LiveFile> section)
    {
        // Deletion vectors leave one row per key in all levels above 0 together
        int deepestDistinctLevel = table.semantics().hasDeletionVectors() ? 1 : Integer.MAX_VALUE;
        Map<Integer, Long> rowsByLevel = new HashMap<>();
        long total = 0;
        long largest = 0;
        for (LiveFile file : section) {
            long rows = file.meta().rowCount() - deletedRows(table.location(), file);
            int level = Math.min(file.meta().level(), deepestDistinctLevel);
            total += rows;
            largest = Math.max(largest, level == 0 ? rows : rowsByLevel.merge(level, rows, Long::sum));
        }
        return total - largest;
    }
}

package dev.trinopaimon.reader.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.trinopaimon.files.io.ReadCounter;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.index.file.FileIndexFilter;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.options.ScanOptions;
import dev.trinopaimon.format.semantics.Structure;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.reader.merge.KeyLimit;
import dev.trinopaimon.reader.merge.KeyRange;
import dev.trinopaimon.reader.merge.KeyRanges;
import dev.trinopaimon.reader.merge.SafeFilters;
import dev.trinopaimon.reader.merge.Sections;
import dev.trinopaimon.reader.range.RowRange;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

/**
 * Turns the files of a bucket into tasks, leaving out the files that cannot change the result.
 */
public final class ScanPlanner
{
    // Most queries leave blobs and vectors alone, so their bytes count less when a range is cut
    private static final int DEDICATED_FILE_DISCOUNT = 16;

    private final TableFiles table;
    private final TupleDomain<Integer> filter;
    private final ReadMetrics metrics;
    private final FileStatistics statistics;
    private final long targetSize;

    public ScanPlanner(TableFiles table, TupleDomain<Integer> filter, ReadMetrics metrics)
    {
        this.table = requireNonNull(table, "table is null");
        this.filter = requireNonNull(filter, "filter is null");
        this.metrics = requireNonNull(metrics, "metrics is null");
        this.statistics = new FileStatistics(table);
        this.targetSize = Math.max(1, table.options().get(ScanOptions.SPLIT_TARGET_SIZE));
    }

    public List<ScanTask> plan(BucketFiles live)
    {
        BucketId bucket = live.bucket();
        live.files().forEach(file -> ReadSupport.check(table, file.meta()));
        if (table.semantics().structure() == Structure.COLUMN_FILES) {
            return RowRange.of(table.name(), live.files()).stream().flatMap(range -> planRange(bucket, range)).collect(toImmutableList());
        }
        List<List<LiveFile>> groups = needsMerge(live.files())
                ? mergeGroups(bucket, live.files())
                : live.files().stream().filter(file -> mayMatch(bucket, file, filter)).map(List::of).collect(toImmutableList());

        int planned = groups.stream().mapToInt(List::size).sum();
        metrics.add(ReadCounter.FILES_PLANNED, planned);
        metrics.add(ReadCounter.FILES_SKIPPED, live.files().size() - planned);
        return groups.stream().flatMap(files -> tasks(bucket, files)).collect(toImmutableList());
    }

    /**
     * Plans the tasks that give the bucket's first or last rows. They are in that order, and end once they are sure to give
     * enough.
     */
    List<ScanTask> planEnd(BucketFiles live, KeyLimit limit)
    {
        if (!KeyRanges.allowsRanges(table.semantics(), live.files()) || live.files().stream().anyMatch(file -> file.meta().rowCount() > Integer.MAX_VALUE)) {
            return plan(live);
        }
        live.files().forEach(file -> ReadSupport.check(table, file.meta()));
        List<List<LiveFile>> sections = Sections.of(table, live.files());
        List<ScanTask> tasks = new ArrayList<>();
        long sureRows = 0;
        for (List<LiveFile> section : limit.descending() ? sections.reversed() : sections) {
            if (sureRows >= limit.rows()) {
                metrics.add(ReadCounter.FILES_SKIPPED, section.size());
                continue;
            }
            metrics.add(ReadCounter.FILES_PLANNED, section.size());
            List<List<LiveFile>> groups = needsMerge(live.files()) ? ImmutableList.of(section) : Lists.partition(section, 1);
            groups.forEach(files -> tasks.add(new ScanTask.EndScan(live.bucket(), files, limit)));
            sureRows += RowCounts.atLeast(table, section);
        }
        return tasks;
    }

    /**
     * Plans a partition of a postpone table, one task for each bucket. If it has no buckets yet, any count will do.
     */
    List<ScanTask> planWithWaiting(BucketFiles waiting, List<BucketFiles> placed)
    {
        Map<Integer, BucketFiles> byNumber = Maps.uniqueIndex(placed, bucket -> bucket.bucket().bucket());
        List<LiveFile> all = Stream.concat(Stream.of(waiting), placed.stream()).flatMap(bucket -> bucket.files().stream()).toList();
        all.forEach(file -> ReadSupport.check(table, file.meta()));
        metrics.add(ReadCounter.FILES_PLANNED, all.size());
        int count = placed.isEmpty() ? taskCount(sizeOf(all)) : placed.getFirst().totalBuckets();
        if (placed.stream().anyMatch(bucket -> bucket.totalBuckets() != count || bucket.bucket().bucket() >= count)) {
            throw TableErrors.unsupported(table.name(), "read", "the files of a partition disagree on its bucket count, so waiting rows have no bucket. Set option 'postpone.merge-on-read' to false");
        }
        return IntStream.range(0, count)
                .mapToObj(number -> byNumber.getOrDefault(number, new BucketFiles(new BucketId(waiting.bucket().partition(), number), count, ImmutableList.of())))
                .map(bucket -> new ScanTask.WaitingScan(bucket, waiting.files(), sizeOf(bucket.files()) + sizeOf(waiting.files())))
                .collect(toImmutableList());
    }

    List<ScanTask> planUserFile(UserFiles.DataFile file)
    {
        metrics.add(ReadCounter.FILES_PLANNED, 1);
        return tasks(new BucketId(file.partition(), 0), ImmutableList.of(LiveFile.of(file.meta()))).toList();
    }

    private Stream<ScanTask> planRange(BucketId bucket, RowRange range)
    {
        boolean mayMatch = range.ordinary().stream().allMatch(file -> mayMatch(bucket, file, range.decidedBy(table, file, filter)));
        metrics.add(mayMatch ? ReadCounter.FILES_PLANNED : ReadCounter.FILES_SKIPPED, range.files().size());
        if (!mayMatch) {
            return Stream.empty();
        }
        if (range.files().size() == 1) {
            return tasks(bucket, range.files());
        }
        long size = sizeOf(range.ordinary()) + sizeOf(range.dedicated()) / DEDICATED_FILE_DISCOUNT;
        long rows = Math.max(1, Math.ceilDiv(range.rowCount(), taskCount(size)));
        return LongStream.iterate(0, start -> start < range.rowCount(), start -> start + rows)
                .mapToObj(start -> new ScanTask.RangeScan(bucket, range, start, Math.min(start + rows, range.rowCount()), size / taskCount(size)));
    }

    private int taskCount(long size)
    {
        return Math.clamp(Math.round((double) size / targetSize), 1, Integer.MAX_VALUE);
    }

    private static long sizeOf(List<LiveFile> files)
    {
        return files.stream().mapToLong(file -> file.meta().fileSize()).sum();
    }

    private boolean needsMerge(List<LiveFile> files)
    {
        if (!table.semantics().isKeyed()) {
            return false;
        }
        boolean uniqueAboveLevelZero = table.semantics().visibility().hasUniqueKeysAboveLevelZero();
        return !uniqueAboveLevelZero || files.stream().anyMatch(file -> file.meta().level() == 0);
    }

    private List<List<LiveFile>> mergeGroups(BucketId bucket, List<LiveFile> files)
    {
        SafeFilters safeFilters = new SafeFilters(table.semantics(), filter);
        List<LiveFile> inKeyRange = files.stream().filter(file -> mayMatch(bucket, file, safeFilters.onKeys())).collect(toImmutableList());
        if (filter.equals(safeFilters.onKeys())) {
            return Sections.of(table, inKeyRange);
        }
        return Sections.of(table, inKeyRange).stream()
                .flatMap(section -> Sections.of(table, withoutOldestMismatches(bucket, section, safeFilters)).stream())
                .filter(section -> mayMatch(bucket, section))
                .collect(toImmutableList());
    }

    /**
     * Drops files that fail the filter and supersede no record of another file. It goes from the oldest, since each dropped file may free the next.
     */
    private List<LiveFile> withoutOldestMismatches(BucketId bucket, List<LiveFile> section, SafeFilters safeFilters)
    {
        List<LiveFile> remaining = new ArrayList<>(section);
        for (LiveFile file : ImmutableList.sortedCopyOf(comparingLong(candidate -> candidate.meta().maxSequenceNumber()), section)) {
            if (!mayMatch(bucket, file, filter) && safeFilters.beforeMerge(file, remaining).equals(filter)) {
                remaining.remove(file);
            }
        }
        return remaining;
    }

    /**
     * Where every row is one of the stored records, some file must match. Other engines make new values.
     */
    private boolean mayMatch(BucketId bucket, List<LiveFile> section)
    {
        boolean rowsAreRecords = section.size() == 1 || table.semantics().rowsAreRecords();
        return !rowsAreRecords || section.stream().anyMatch(file -> mayMatch(bucket, file, filter));
    }

    private boolean mayMatch(BucketId bucket, LiveFile file, TupleDomain<Integer> domains)
    {
        return domains.isAll() || (statistics.mayMatch(file.meta(), domains) && FileIndexFilter.mayMatchEmbedded(table, bucket, file.meta(), domains));
    }

    private Stream<ScanTask> tasks(BucketId bucket, List<LiveFile> files)
    {
        long size = sizeOf(files);
        int count = taskCount(size);
        if (files.size() == 1) {
            long length = Math.ceilDiv(size, count);
            return IntStream.range(0, count).mapToObj(index -> new ScanTask.FileScan(bucket, files.getFirst(), index * length, length));
        }
        List<KeyRange> ranges = KeyRanges.cut(table, files, count);
        return ranges.stream().flatMap(range -> {
            List<LiveFile> inRange = files.stream().filter(file -> range.overlaps(table.semantics(), file.meta())).collect(toImmutableList());
            return inRange.isEmpty() ? Stream.empty() : Stream.of(new ScanTask.MergeScan(bucket, inRange, range, size / ranges.size()));
        });
    }
}

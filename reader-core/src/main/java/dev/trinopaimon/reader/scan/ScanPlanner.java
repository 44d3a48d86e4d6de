package dev.trinopaimon.reader.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.files.io.ReadCounter;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.index.file.FileIndexFilter;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.options.ScanOptions;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.reader.merge.KeyLimit;
import dev.trinopaimon.reader.merge.KeyRange;
import dev.trinopaimon.reader.merge.KeyRanges;
import dev.trinopaimon.reader.merge.SafeFilters;
import dev.trinopaimon.reader.merge.Sections;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

/**
 * Turns the files of a bucket into tasks, leaving out the files that cannot change the result.
 */
public final class ScanPlanner
{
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
        long size = files.stream().mapToLong(file -> file.meta().fileSize()).sum();
        int count = Math.clamp(Math.round((double) size / targetSize), 1, Integer.MAX_VALUE);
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

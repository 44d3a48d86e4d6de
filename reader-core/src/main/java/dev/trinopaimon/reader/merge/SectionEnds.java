package dev.trinopaimon.reader.merge;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.reader.engine.KeyRecords;
import dev.trinopaimon.reader.engine.RecordPage;
import dev.trinopaimon.reader.file.DataFiles;
import dev.trinopaimon.reader.file.FileRead;
import io.trino.spi.Page;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

import static java.lang.Math.toIntExact;

/**
 * Reads the first or the last rows of a section in key order, and perhaps a few more.
 * <p>
 * The first rows are the start of an ordinary merge. Files cannot be read backwards, so for the last rows each run gives a window
 * of its last records. A key is complete once every run that was cut has begun, since none of its records can then lie before a
 * window. Say run A has the keys 1 to 100 and run B has 7, 50 and 99. Windows of two records are 99, 100 and 50, 99, so 50 is left
 * out, and 99 and 100 are complete. If deletes leave too few rows, the windows grow.
 */
public final class SectionEnds
{
    private static final int SPARE_RECORDS = 64;
    private static final int GROWTH = 8;

    private final TableFiles table;
    private final Merger merger;
    private final BucketId bucket;
    private final List<LiveFile> files;
    private final ReadContext context;

    public SectionEnds(TableFiles table, List<DataField> fields, BucketId bucket, List<LiveFile> files, ReadContext context)
    {
        this.table = table;
        this.merger = new Merger(table, fields);
        this.bucket = bucket;
        this.files = files;
        this.context = context;
    }

    /**
     * The pages have the fields, and then two more channels.
     */
    public PageReader read(KeyLimit limit)
    {
        List<List<LiveFile>> runs = Sections.runs(table, files);
        merger.checkRunCount(bucket, runs.size());
        List<Page> pages = limit.descending() ? last(runs, limit.rows()) : first(limit.rows());
        return PageReader.concat(pages.stream().<Supplier<PageReader>>map(page -> () -> Pages.split(page)).iterator());
    }

    private List<Page> first(int rows)
    {
        List<Page> pages = new ArrayList<>();
        try (PageReader reader = merger.sortedRecords(bucket, files, KeyRange.ALL, true, context)) {
            for (long count = 0; count < rows; count += pages.getLast().getPositionCount()) {
                Optional<Page> page = Pages.next(reader);
                if (page.isEmpty()) {
                    break;
                }
                pages.add(page.orElseThrow());
            }
        }
        return pages;
    }

    private List<Page> last(List<List<LiveFile>> runs, int rows)
    {
        for (long window = (long) rows + SPARE_RECORDS; ; window *= GROWTH) {
            BitSet cutRuns = new BitSet();
            List<SortedRun> tails = new ArrayList<>();
            for (List<LiveFile> run : runs) {
                cutRuns.set(tails.size(), run.stream().mapToLong(file -> file.meta().rowCount()).sum() > window);
                tails.add(tail(run, window));
            }
            boolean whole = cutRuns.isEmpty();
            Deque<Page> pages = new ArrayDeque<>();
            long count = 0;
            try (PageReader reader = merger.merge(tails, KeyRange.ALL, new CompleteKeys(new SortedRecordsOutput(merger.layout(), true), cutRuns), context)) {
                for (Optional<Page> page = Pages.next(reader); page.isPresent(); page = Pages.next(reader)) {
                    pages.add(page.orElseThrow());
                    count += pages.getLast().getPositionCount();
                    while (count - pages.getFirst().getPositionCount() >= rows) {
                        count -= pages.removeFirst().getPositionCount();
                    }
                }
            }
            if (whole || count >= rows) {
                return ImmutableList.copyOf(pages);
            }
        }
    }

    private SortedRun tail(List<LiveFile> run, long window)
    {
        SequencedMap<LiveFile, BitSet> rows = new LinkedHashMap<>();
        long missing = window;
        for (int index = run.size() - 1; index >= 0 && missing > 0; index--) {
            int rowCount = toIntExact(run.get(index).meta().rowCount());
            BitSet positions = new BitSet();
            positions.set((int) Math.max(0, rowCount - missing), rowCount);
            rows.putFirst(run.get(index), positions);
            missing -= rowCount;
        }
        return new FileRun(
                ImmutableList.copyOf(rows.keySet()),
                file -> DataFiles.open(table, bucket, file, FileRead.wholeFile(file.meta(), merger.layout().channels(), TupleDomain.all()).only(rows.get(file)), context),
                file -> DataFiles.prefetch(table, bucket, file, context));
    }

    /**
     * @param awaitedRuns the runs that were cut and have given no key yet
     */
    private record CompleteKeys(MergeOutput output, BitSet awaitedRuns)
            implements MergeOutput
    {
        @Override
        public void addUnique(int run, RecordPage page, int from, int to)
        {
            awaitedRuns.clear(run);
            if (awaitedRuns.isEmpty()) {
                output.addUnique(run, page, from, to);
            }
        }

        @Override
        public void addVersions(KeyRecords records)
        {
            for (int index = 0; index < records.count(); index++) {
                awaitedRuns.clear(records.run(index));
            }
            if (awaitedRuns.isEmpty()) {
                output.addVersions(records);
            }
        }

        @Override
        public void drain(IntPredicate pageDone, Consumer<SourcePage> pages)
        {
            output.drain(pageDone, pages);
        }
    }
}

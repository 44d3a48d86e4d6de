package dev.trinopaimon.reader.merge;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.LeadingBits;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.Limits;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.SystemFields;
import dev.trinopaimon.reader.engine.MergeEngine;
import dev.trinopaimon.reader.engine.MergeEngines;
import dev.trinopaimon.reader.engine.RecordPage;
import dev.trinopaimon.reader.file.DataFiles;
import dev.trinopaimon.reader.file.FileRead;
import io.airlift.slice.Slice;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.StandardErrorCode.GENERIC_INSUFFICIENT_RESOURCES;
import static java.util.Comparator.comparingLong;

/**
 * The one merge behind queries, flushes and compaction. A page that it gives may have no rows, and then has no channels either.
 */
public final class Merger
{
    private final MergeLayout layout;
    private final TableFiles table;

    /**
     * @param fields the columns to produce; whatever else merging needs is read as well
     */
    public Merger(TableFiles table, List<DataField> fields)
    {
        this(table, fields, channels -> MergeEngines.create(table.semantics(), channels));
    }

    /**
     * @param engines stands in for the table's merge engine, given the channels
     */
    public Merger(TableFiles table, List<DataField> fields, Function<List<DataField>, MergeEngine> engines)
    {
        this.layout = new MergeLayout(table, fields, engines);
        this.table = table;
    }

    public MergeLayout layout()
    {
        return layout;
    }

    /**
     * The rows of some files of a bucket, in no particular order.
     *
     * @param filter a hint by field id: rows that fail it may be returned, and may be superseded ones
     */
    public PageReader liveRows(BucketId bucket, List<LiveFile> files, KeyRange range, TupleDomain<Integer> filter, ReadContext context)
    {
        SafeFilters safeFilters = new SafeFilters(table.semantics(), filter);
        List<SortedRun> runs = openRuns(bucket, files, range, file -> safeFilters.beforeMerge(file, files), context);
        checkRunCount(bucket, runs.size());
        return new MergeReader(layout, runs, new KeyBounds(table.semantics(), range, filter), sharedKeyBytes(files), new LiveRowsOutput(layout, runs.size()), context);
    }

    void checkRunCount(BucketId bucket, int runs)
    {
        if (runs > Limits.MAX_OPEN_RUNS) {
            throw new TrinoException(
                    GENERIC_INSUFFICIENT_RESOURCES,
                    "Cannot read table %s: %s has %s sorted runs that overlap, and the limit is %s; run ALTER TABLE ... EXECUTE compact"
                            .formatted(table.name(), table.dataPaths().bucketDirectory(bucket), runs, Limits.MAX_OPEN_RUNS));
        }
    }

    public PageReader liveRows(List<? extends SortedRun> runs, KeyRange range, TupleDomain<Integer> filter, ReadContext context)
    {
        return new MergeReader(layout, runs, new KeyBounds(table.semantics(), range, filter), 0, new LiveRowsOutput(layout, runs.size()), context);
    }

    /**
     * Record pages with one record per key, in key order.
     */
    public PageReader sortedRecords(BucketId bucket, List<LiveFile> files, KeyRange range, boolean dropRetractions, ReadContext context)
    {
        return merge(bucket, files, range, TupleDomain.all(), new SortedRecordsOutput(layout, dropRetractions), context);
    }

    /**
     * Shows every record to an output of the caller's.
     *
     * @param keyFilter a hint on key columns: of a key that fails it, any of the records may be missing
     */
    public PageReader merge(BucketId bucket, List<LiveFile> files, KeyRange range, TupleDomain<Integer> keyFilter, MergeOutput output, ReadContext context)
    {
        return new MergeReader(layout, openRuns(bucket, files, range, _ -> keyFilter, context), new KeyBounds(table.semantics(), range, TupleDomain.all()), sharedKeyBytes(files), output, context);
    }

    /**
     * Merges runs from anywhere, such as spilled ones, and closes them.
     */
    public PageReader merge(List<? extends SortedRun> runs, KeyRange range, MergeOutput output, ReadContext context)
    {
        return new MergeReader(layout, runs, new KeyBounds(table.semantics(), range, TupleDomain.all()), 0, output, context);
    }

    /**
     * Sorts a buffer of records and merges those with equal keys, keeping retractions. Its pages stay loadable.
     *
     * @param records in the channels of {@link #layout}
     */
    public PageReader sortAndMerge(Page records)
    {
        return new BufferReader(layout, records);
    }

    /**
     * The rows of a file whose keys are in no other file.
     */
    public static PageReader unmergedRows(TableFiles table, BucketId bucket, LiveFile file, FileRead read, ReadContext context)
    {
        if (!table.semantics().isKeyed() || !file.meta().mayHaveRetractions()) {
            return DataFiles.open(table, bucket, file, read, context);
        }
        List<DataField> fields = ImmutableList.<DataField>builder().addAll(read.fields()).add(SystemFields.VALUE_KIND).build();
        RecordPage.Origin origin = RecordPage.Origin.of(file.meta());
        return DataFiles.open(table, bucket, file, new FileRead(fields, read.filter(), read.start(), read.length(), read.rows()), context)
                .map(page -> LiveRowsOutput.additionsOf(new RecordPage(page, origin), read.fields().size()));
    }

    /**
     * Groups files into as few runs as their key ranges allow. A file is opened when its first page is asked for, and a remote store is asked for it a little earlier.
     */
    public List<SortedRun> openRuns(BucketId bucket, List<LiveFile> files, KeyRange range, Function<LiveFile, TupleDomain<Integer>> filters, ReadContext context)
    {
        TupleDomain<Integer> rangeFilter = range.toFilter(table.semantics());
        List<DataField> channels = layout.channels();
        Function<LiveFile, PageReader> opener = file -> DataFiles.open(table, bucket, file, FileRead.wholeFile(file.meta(), channels, filters.apply(file).intersect(rangeFilter)), context);
        return Sections.runs(table, files.stream().filter(file -> range.overlaps(table.semantics(), file.meta())).collect(toImmutableList())).stream()
                .sorted(comparingLong(run -> run.getFirst().meta().maxSequenceNumber()))
                .map(run -> new FileRun(run, opener, file -> DataFiles.prefetch(table, bucket, file, context)))
                .collect(toImmutableList());
    }

    private int sharedKeyBytes(List<LiveFile> files)
    {
        RowCodec codec = table.semantics().keyCodec();
        Optional<Object> min = files.stream().map(file -> file.meta().minKey()).min(codec).flatMap(key -> codec.value(key, 0));
        Optional<Object> max = files.stream().map(file -> file.meta().maxKey()).max(codec).flatMap(key -> codec.value(key, 0));
        return min.isPresent() && min.orElseThrow() instanceof Slice low ? LeadingBits.sharedBytes(low, (Slice) max.orElseThrow()) : 0;
    }
}

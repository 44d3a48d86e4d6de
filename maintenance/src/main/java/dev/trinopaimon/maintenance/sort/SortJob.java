package dev.trinopaimon.maintenance.sort;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.maintenance.job.Job;
import dev.trinopaimon.writer.file.RollingFileWriter;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.memory.context.LocalMemoryContext;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SourcePage;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_DATA;
import static java.util.Objects.requireNonNull;

/**
 * Reads rows, sorts those of its share and writes them bucket by bucket. Its result is a {@link SortResult}.
 */
public final class SortJob
        implements Job
{
    private final TableSemantics table;
    private final PageReader input;
    private final Placement placement;
    private final RowSorter sorter;
    private final AggregatedMemoryContext mergeMemory;
    private final LocalMemoryContext memory;
    private final SortedMap<Integer, RollingFileWriter> writers = new TreeMap<>();

    private Optional<PageReader> sorted = Optional.empty();
    private long bufferedBytes;
    private long rowsRead;
    private boolean finished;

    public SortJob(TableSemantics table, PageReader input, Placement placement, RowSorter sorter, ReadContext context)
    {
        this.table = requireNonNull(table, "table is null");
        this.input = requireNonNull(input, "input is null");
        this.placement = requireNonNull(placement, "placement is null");
        this.sorter = requireNonNull(sorter, "sorter is null");
        this.mergeMemory = context.memory();
        this.memory = context.memory().newLocalMemoryContext(SortJob.class.getSimpleName());
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // whoever runs the job polls the total
    public Optional<String> step()
    {
        Optional<SourcePage> page = sorted.orElse(input).nextPage();
        if (page.isEmpty()) {
            if (sorted.isPresent() || sorter.rowCount() == 0) {
                return Optional.of(finish().toJson());
            }
            sorted = Optional.of(sorter.sorted(mergeMemory));
        }
        else if (page.orElseThrow().getPositionCount() > 0) {
            if (sorted.isEmpty()) {
                collect(page.orElseThrow());
            }
            else {
                write(page.orElseThrow().getPage());
            }
        }
        memory.setBytes(bufferedBytes + (writers.isEmpty() ? 0 : writers.lastEntry().getValue().retainedBytes()));
        return Optional.empty();
    }

    @Override
    public void close()
    {
        try (input; sorter) {
            sorted.ifPresent(PageReader::close);
        }
        finally {
            memory.close();
            if (!finished) {
                writers.values().forEach(RollingFileWriter::abort);
            }
        }
    }

    private void collect(SourcePage page)
    {
        long[] places = placement.placesOf(page);
        int[] kept = IntStream.range(0, places.length).filter(position -> places[position] != Placement.ANOTHER_JOB).toArray();
        rowsRead += places.length;
        if (kept.length == 0) {
            return;
        }
        if (kept.length < places.length) {
            page.selectPositions(kept, 0, kept.length);
        }
        sorter.add(page.getPage(), Arrays.stream(kept).mapToLong(position -> places[position]).toArray());
        bufferedBytes = sorter.retainedBytes();
    }

    private void write(Page page)
    {
        Page rows = sorter.rowsOf(page);
        int start = 0;
        while (start < page.getPositionCount()) {
            int bucket = placement.bucketOf(sorter.placeOf(page, start));
            int end = start + 1;
            while (end < page.getPositionCount() && placement.bucketOf(sorter.placeOf(page, end)) == bucket) {
                end++;
            }
            if (!writers.isEmpty() && writers.lastKey() != bucket) {
                writers.lastEntry().getValue().roll();
            }
            writers.computeIfAbsent(bucket, placement::newWriter).write(rows.getRegion(start, end - start));
            start = end;
        }
    }

    private SortResult finish()
    {
        Map<Integer, List<DataFileMeta>> files = ImmutableMap.copyOf(Maps.transformValues(writers, RollingFileWriter::finish));
        long duplicates = sorter.rowCount() - files.values().stream().flatMap(List::stream).mapToLong(DataFileMeta::rowCount).sum();
        if (duplicates != 0) {
            throw new TrinoException(PAIMON_BAD_DATA, "Cannot rewrite table %s: %s keys are in more than one bucket; overwrite their partition with the right rows".formatted(table.name(), duplicates));
        }
        finished = true;
        return new SortResult(rowsRead, files);
    }
}

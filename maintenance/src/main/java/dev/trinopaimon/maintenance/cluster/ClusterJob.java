package dev.trinopaimon.maintenance.cluster;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.blocks.RowBuffer;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.maintenance.job.Job;
import dev.trinopaimon.maintenance.sort.InputPages;
import dev.trinopaimon.maintenance.sort.RowSorter;
import dev.trinopaimon.maintenance.sort.SortJob;
import dev.trinopaimon.maintenance.sort.SortResult;
import dev.trinopaimon.maintenance.sort.SortSettings;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.block.VariableWidthBlockBuilder;
import io.trino.spi.connector.SourcePage;
import it.unimi.dsi.fastutil.ints.IntArrayList;

import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;

import static java.util.Objects.requireNonNull;

/**
 * Samples the ordered columns in a first pass, and sorts in a second. The sample depends only on the files, so all
 * shares of a bucket agree on where their stretches of the curve meet.
 */
public final class ClusterJob
        implements Job
{
    private static final int SAMPLE_ROWS = 8192;
    private static final int SAMPLED_PREFIX_BYTES = 256;

    private final TableFiles table;
    private final ClusterTask task;
    private final SortSettings settings;
    private final ReadContext context;
    private final PageReader sampled;
    private final RowBuffer sample;
    private final int meanGap;
    private final Random gaps = new Random(0);

    private long nextSampledRow;
    private Optional<Job> sort = Optional.empty();

    /**
     * @param description one of the jobs of a {@link TableClustering}
     */
    public ClusterJob(TableFiles table, String description, SortSettings settings, ReadContext context)
    {
        this.table = requireNonNull(table, "table is null");
        this.task = ClusterTask.fromJson(description);
        this.settings = requireNonNull(settings, "settings is null");
        this.context = requireNonNull(context, "context is null");
        List<DataField> fields = task.order().fields(table.semantics());
        this.sampled = InputPages.ofAppendFiles(table, task.bucket(), task.files(), fields, context);
        this.sample = new RowBuffer(StorageTypes.of(fields));
        this.meanGap = Math.clamp(task.files().stream().mapToLong(file -> file.meta().rowCount()).sum() / SAMPLE_ROWS, 1, Integer.MAX_VALUE / 2);
    }

    @Override
    public Optional<String> step()
    {
        if (sort.isPresent()) {
            return sort.orElseThrow().step();
        }
        Optional<SourcePage> page = sampled.nextPage();
        if (page.isPresent()) {
            addToSample(page.orElseThrow());
        }
        else if (sample.isEmpty()) {
            return Optional.of(new SortResult(0, ImmutableMap.of()).toJson());
        }
        else {
            sort = Optional.of(startSort());
        }
        return Optional.empty();
    }

    @Override
    public void close()
    {
        try (sampled) {
            sort.ifPresent(Job::close);
        }
    }

    private void addToSample(SourcePage page)
    {
        // Even gaps could beat with a period in the data
        IntArrayList positions = new IntArrayList();
        for (; nextSampledRow < page.getPositionCount(); nextSampledRow += 1 + gaps.nextInt(2 * meanGap - 1)) {
            positions.add((int) nextSampledRow);
        }
        nextSampledRow -= page.getPositionCount();
        if (!positions.isEmpty()) {
            Page rows = Pages.select(page.getPage(), positions);
            sample.append(new Page(IntStream.range(0, rows.getChannelCount()).mapToObj(channel -> prefixes(rows.getBlock(channel))).toArray(Block[]::new)));
        }
    }

    /**
     * Bounds the sample's memory. A prefix ranks the rows in the same order as its whole value, only less finely.
     */
    private static Block prefixes(Block block)
    {
        if (!(Blocks.flatten(block) instanceof VariableWidthBlock values)) {
            return block;
        }
        VariableWidthBlockBuilder prefixes = new VariableWidthBlockBuilder(null, values.getPositionCount(), 0);
        for (int position = 0; position < values.getPositionCount(); position++) {
            if (values.isNull(position)) {
                prefixes.appendNull();
            }
            else {
                prefixes.writeEntry(values.getSlice(position), 0, Math.min(values.getSliceLength(position), SAMPLED_PREFIX_BYTES));
            }
        }
        return prefixes.build();
    }

    private Job startSort()
    {
        List<DataField> fields = table.semantics().copiedFields();
        return new SortJob(
                table.semantics(),
                InputPages.ofAppendFiles(table, task.bucket(), task.files(), fields, context),
                new ClusterPlacement(table, task, sample.take()),
                new RowSorter(table, fields, Pages.channels(fields, task.order().fields(table.semantics())), RowSorter.Ties.KEEP_ARRIVAL_ORDER, settings),
                context);
    }
}

package dev.trinopaimon.maintenance.compaction;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.reader.merge.KeyRanges;
import dev.trinopaimon.reader.merge.LoneRecordFolder;
import dev.trinopaimon.reader.merge.Merger;
import dev.trinopaimon.reader.merge.Sections;
import dev.trinopaimon.writer.file.RollingFileWriter;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Merges files of a primary-key table.
 * <p>
 * Every run of a merge holds buffers. So when there are very many, neighbors in age on level 0 are first merged into
 * scratch files, in as many stages as it takes. The higher levels are few, and join only the last merge.
 */
final class KeyRewriter
        implements Rewriter
{
    private final TableFiles table;
    private final CompactionTask task;
    private final Rewrite rewrite;
    private final TaskOutput output;
    private final ReadContext context;
    private final Merger merger;
    private final int maxRuns;

    // Oldest first: the runs of level 0 that this stage has yet to merge, and those that it has made
    private final List<List<LiveFile>> waiting = new ArrayList<>();
    private final List<List<LiveFile>> staged = new ArrayList<>();
    private boolean staging;
    private Optional<PageReader> reader = Optional.empty();
    private Optional<RollingFileWriter> scratch = Optional.empty();

    KeyRewriter(TableFiles table, CompactionTask task, Rewrite rewrite, TaskOutput output, ReadContext context)
    {
        this.table = table;
        this.task = task;
        this.rewrite = rewrite;
        this.output = output;
        this.context = context;
        this.merger = new Merger(table, table.schema().fields());

        List<LiveFile> level0 = rewrite.inputs().stream().filter(file -> file.meta().level() == 0).sorted(Levels.OLDEST_FIRST).toList();
        this.maxRuns = MergeMemory.maxRuns(table, level0);
        level0.forEach(file -> waiting.add(ImmutableList.of(file)));
        this.staging = Sections.runs(table, level0).size() > maxRuns && CompactionPlanner.mergesInParts(table.semantics(), level0);
    }

    @Override
    public boolean advance()
    {
        if (reader.isEmpty()) {
            reader = Optional.of(staging ? openStage() : openLastMerge());
        }
        if (scratch.isEmpty()) {
            return Rewriter.copyPage(reader.orElseThrow(), output::writeData);
        }
        if (!Rewriter.copyPage(reader.orElseThrow(), scratch.orElseThrow()::write)) {
            finishScratchRun();
        }
        return true;
    }

    @Override
    public void close()
    {
        Optional<PageReader> open = reader;
        reader = Optional.empty();
        open.ifPresent(PageReader::close);
    }

    private PageReader openStage()
    {
        // Merging n runs saves n - 1, and the last group need not save more than is over the limit
        int excess = staged.size() + waiting.size() - maxRuns;
        List<List<LiveFile>> group = waiting.subList(0, Ints.min(maxRuns, excess + 1, waiting.size()));
        List<LiveFile> files = ImmutableList.copyOf(Iterables.concat(group));
        group.clear();
        scratch = Optional.of(output.newScratchWriter());
        return merger.sortedRecords(task.bucket(), files, rewrite.range(), false, context);
    }

    private void finishScratchRun()
    {
        close();
        staged.add(Lists.transform(scratch.orElseThrow().finish(), LiveFile::of));
        scratch = Optional.empty();
        staging = staged.size() + waiting.size() > maxRuns;
        if (waiting.size() < 2) {
            waiting.addAll(0, staged);
            staged.clear();
        }
    }

    private PageReader openLastMerge()
    {
        List<LiveFile> files = Stream.concat(
                        Stream.concat(staged.stream(), waiting.stream()).flatMap(List::stream),
                        rewrite.inputs().stream().filter(file -> file.meta().level() > 0))
                .toList();
        if (rewrite.deeper().isEmpty() && !rewrite.writesChangelog() && files.stream().noneMatch(file -> LoneRecordFolder.mayChange(table.semantics(), file.meta()))) {
            return merger.sortedRecords(task.bucket(), files, rewrite.range(), task.dropRetractions(), context);
        }
        Merger trackingMerger = ChangeTracker.merger(table, rewrite);
        ChangeTracker tracker = new ChangeTracker(trackingMerger.layout(), task, rewrite, output);
        TupleDomain<Integer> inputKeys = rewrite.deeper().isEmpty() ? TupleDomain.all() : KeyRanges.covering(table.semantics(), rewrite.inputs());
        return trackingMerger.merge(task.bucket(), ImmutableList.copyOf(Iterables.concat(files, rewrite.deeper())), rewrite.range(), inputKeys, tracker, context);
    }
}

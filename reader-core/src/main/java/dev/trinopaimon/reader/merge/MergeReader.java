package dev.trinopaimon.reader.merge;

import com.google.common.io.Closer;
import com.google.common.util.concurrent.ListenableFuture;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.ReadCounter;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.type.DataField;
import io.trino.memory.context.LocalMemoryContext;
import io.trino.spi.connector.SourcePage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Queue;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Moves the runs from page to page, has a {@link LoserTree} or a {@link RunCascade} merge them, and hands on what the
 * output makes.
 */
final class MergeReader
        implements PageReader
{
    private final List<RunCursor> cursors;
    private final LoserTree tree;
    private final Optional<RunCascade> cascade;
    private final MergeOutput output;
    private final ReadMetrics metrics;
    private final LocalMemoryContext memory;
    private final Queue<SourcePage> ready = new ArrayDeque<>();
    private final SourcePage emptyPage;

    MergeReader(MergeLayout layout, List<? extends SortedRun> runs, KeyBounds bounds, int sharedKeyBytes, MergeOutput output, ReadContext context)
    {
        List<DataField> keys = layout.table().schema().keyFields();
        KeyOrder keyOrder = new KeyOrder(keys, layout.channelsOf(keys), sharedKeyBytes);
        VersionOrder versionOrder = new VersionOrder(layout);
        this.cursors = runs.stream().map(run -> new RunCursor(layout.table().name(), run, keyOrder, bounds)).collect(toImmutableList());
        this.tree = new LoserTree(cursors, keyOrder, versionOrder);
        this.cascade = output instanceof LiveRowsOutput rows ? Optional.of(new RunCascade(cursors, keyOrder, versionOrder, rows)) : Optional.empty();
        this.output = output;
        this.metrics = context.metrics();
        this.memory = context.memory().newLocalMemoryContext(MergeReader.class.getSimpleName());
        this.emptyPage = SourcePage.create(0);
    }

    @Override
    public Optional<SourcePage> nextPage()
    {
        if (ready.isEmpty()) {
            if (!refill()) {
                return Optional.empty();
            }
            int superseded = cascade.map(RunCascade::merge).orElse(OptionalInt.empty()).orElseGet(() -> tree.merge(output));
            metrics.add(ReadCounter.ROWS_SUPERSEDED, superseded);
            output.drain(tree::pageDone, ready::add);
            // The limit is enforced by whoever reports the total to the engine
            ListenableFuture<Void> _ = memory.setBytes(cursors.stream().mapToLong(RunCursor::retainedSizeInBytes).sum() + cascade.map(RunCascade::retainedSizeInBytes).orElse(0L));
        }
        return Optional.of(ready.isEmpty() ? emptyPage : ready.remove());
    }

    /**
     * Moves the runs whose pages are used up, and returns false if no key is left.
     */
    private boolean refill()
    {
        boolean remaining = false;
        for (RunCursor cursor : cursors) {
            if (cursor.pageDone() && !cursor.finished()) {
                cursor.nextPage();
                metrics.add(ReadCounter.ROWS_MERGED, cursor.end - cursor.position);
            }
            remaining |= !cursor.finished();
        }
        return remaining;
    }

    @Override
    public void close()
    {
        try (Closer closer = Closer.create()) {
            closer.register(memory::close);
            cursors.forEach(cursor -> closer.register(cursor::close));
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package dev.trinopaimon.reader.merge;

import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.files.blocks.LazyPage;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.reader.engine.KeyRecords;
import dev.trinopaimon.reader.engine.MergeEngine;
import dev.trinopaimon.reader.engine.RecordPage;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/**
 * The rows that a query sees, in no particular order. A record that stands for its key stays in its page, which goes
 * out with a selection of positions and its value columns still undecoded. Only combined records are copied.
 */
final class LiveRowsOutput
        implements MergeOutput
{
    private final KeyResolver resolver;
    private final List<Type> types;
    private final int outputChannels;
    private final Selection[] selections;
    private final BiFunction<RecordPage.Origin, SourcePage, SourcePage> finisher;
    private FoldBatch folds;

    /**
     * The merged positions of a run's page. Most records survive, so it is the others that are marked.
     */
    private static final class Selection
    {
        private final RecordPage page;
        private final byte[] superseded;
        private final int start;
        private int end;

        Selection(RecordPage page, int start)
        {
            this.page = page;
            this.superseded = new byte[page.size()];
            this.start = start;
        }

        /**
         * @param shared whether another page still loads from this one, which then has to keep its positions
         */
        SourcePage toPage(int channelCount, boolean shared)
        {
            int[] positions = new int[end - start];
            int count = Blocks.unmarkedPositions(superseded, start, end, positions);
            if (page.origin().mayHaveRetractions()) {
                int survivors = count;
                count = 0;
                for (int index = 0; index < survivors; index++) {
                    positions[count] = positions[index];
                    count += RowKind.isRetraction(page.kind(positions[index])) ? 0 : 1;
                }
            }
            RecordPage own = shared ? new RecordPage(new LazyPage(page.size(), channelCount, page::block), page.origin()) : page;
            return own.narrow(positions, count, channelCount);
        }
    }

    LiveRowsOutput(MergeLayout layout, int runCount)
    {
        this(layout, runCount, (_, rows) -> rows);
    }

    /**
     * @param finisher sees the rows that stay in the page of a run, and gives the page that goes out for them
     */
    LiveRowsOutput(MergeLayout layout, int runCount, BiFunction<RecordPage.Origin, SourcePage, SourcePage> finisher)
    {
        this.finisher = finisher;
        this.resolver = new KeyResolver(layout);
        this.types = StorageTypes.of(layout.channels());
        this.outputChannels = layout.wanted().size();
        this.selections = new Selection[runCount];
        this.folds = new FoldBatch(types);
    }

    @Override
    public void addUnique(int run, RecordPage page, int from, int to)
    {
        selection(run, page, from).end = to;
    }

    @Override
    public void addVersions(KeyRecords records)
    {
        for (int index = 0; index < records.count(); index++) {
            int position = records.position(index);
            Selection selection = selection(records.run(index), records.page(index), position);
            selection.superseded[position] = 1;
            selection.end = Math.max(selection.end, position + 1);
        }
        int choice = resolver.choose(records);
        if (choice >= 0) {
            selections[records.run(choice)].superseded[records.position(choice)] = 0;
        }
        else if (choice == MergeEngine.FOLD) {
            folds.add(records);
        }
    }

    boolean keepsNewest()
    {
        return resolver.choosesNewest();
    }

    /**
     * Takes back those of the positions just added for which {@code links[base + position]} is not negative.
     */
    void supersede(int run, int from, int to, int[] links, int base)
    {
        byte[] superseded = selections[run].superseded;
        for (int position = from; position < to; position++) {
            superseded[position] = (byte) (~links[base + position] >>> (Integer.SIZE - 1));
        }
    }

    @Override
    public void drain(IntPredicate pageDone, Consumer<SourcePage> output)
    {
        boolean folding = folds.keyCount() > 0;
        if (folding) {
            RecordPage folded = folds.fold(resolver.engine());
            folds = new FoldBatch(types);
            output.accept(additionsOf(folded, outputChannels));
        }
        for (int run = 0; run < selections.length; run++) {
            if (selections[run] != null && pageDone.test(run)) {
                output.accept(finisher.apply(selections[run].page.origin(), selections[run].toPage(outputChannels, folding)));
                selections[run] = null;
            }
        }
    }

    static SourcePage additionsOf(RecordPage page, int channelCount)
    {
        Selection selection = new Selection(page, 0);
        selection.end = page.size();
        return selection.toPage(channelCount, false);
    }

    private Selection selection(int run, RecordPage page, int position)
    {
        if (selections[run] == null) {
            selections[run] = new Selection(page, position);
        }
        return selections[run];
    }
}

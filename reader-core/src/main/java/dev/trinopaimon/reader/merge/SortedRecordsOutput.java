package dev.trinopaimon.reader.merge;

import com.google.common.base.Suppliers;
import dev.trinopaimon.files.blocks.LazyPage;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.reader.engine.KeyRecords;
import dev.trinopaimon.reader.engine.MergeEngine;
import dev.trinopaimon.reader.engine.RecordPage;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/**
 * One record per key in key order, as flushes and compaction write them: pages of the layout's wanted fields, the
 * sequence number and the row kind.
 */
public final class SortedRecordsOutput
        implements MergeOutput
{
    private final KeyResolver resolver;
    private final List<Type> types;
    private final int wantedChannels;
    private final boolean dropRetractions;
    private Batch batch;

    public SortedRecordsOutput(MergeLayout layout, boolean dropRetractions)
    {
        this.resolver = new KeyResolver(layout);
        this.types = StorageTypes.of(layout.channels());
        this.wantedChannels = layout.wanted().size();
        this.dropRetractions = dropRetractions;
        this.batch = new Batch();
    }

    /**
     * The records since the last drain.
     */
    public int size()
    {
        return batch.records.size();
    }

    @Override
    public void addUnique(int run, RecordPage page, int from, int to)
    {
        for (int position = from; position < to; position++) {
            if (!dropRetractions || !page.isRetraction(position)) {
                batch.records.add(run, page, position);
            }
        }
    }

    @Override
    public void addVersions(KeyRecords records)
    {
        int choice = resolver.choose(records);
        if (choice >= 0) {
            addUnique(records.run(choice), records.page(choice), records.position(choice), records.position(choice) + 1);
        }
        else if (choice == MergeEngine.FOLD) {
            batch.addFold(records);
        }
    }

    /**
     * Gives one page, unless there are no records.
     */
    @Override
    public void drain(IntPredicate pageDone, Consumer<SourcePage> output)
    {
        if (size() > 0) {
            output.accept(batch.toPage());
            batch = new Batch();
        }
    }

    private final class Batch
    {
        private final PositionGather records = new PositionGather();
        private final FoldBatch folds = new FoldBatch(types);
        private final Supplier<RecordPage> folded = Suppliers.memoize(() -> folds.fold(resolver.engine()));
        private int foldedSource;

        void addFold(KeyRecords key)
        {
            if (folds.keyCount() == 0) {
                foldedSource = records.addSource(channel -> folded.get().block(channel));
            }
            records.add(foldedSource, folds.keyCount());
            folds.add(key);
        }

        SourcePage toPage()
        {
            int channelCount = wantedChannels + 2;
            SourcePage page = new LazyPage(records.size(), channelCount, channel -> {
                int source = channel < wantedChannels ? channel : types.size() - channelCount + channel;
                return records.gather(source, types.get(source));
            });
            // Only now is it known which combined records are retractions
            if (dropRetractions && folds.keyCount() > 0) {
                return LiveRowsOutput.additionsOf(new RecordPage(page, RecordPage.Origin.BUFFER), channelCount);
            }
            return page;
        }
    }
}

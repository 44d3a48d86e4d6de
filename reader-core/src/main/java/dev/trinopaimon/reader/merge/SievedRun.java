package dev.trinopaimon.reader.merge;

import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.files.blocks.ValueOrder;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.reader.engine.RecordPage;
import io.trino.spi.block.ValueBlock;
import it.unimi.dsi.fastutil.ints.IntArrayList;

import java.util.List;
import java.util.Optional;

/**
 * The records of a run whose first key column has one of some values. They are found by binary search, so few values cost little.
 *
 * @param wanted ascending and distinct
 */
record SievedRun(SortedRun run, MergeLayout layout, ValueBlock wanted)
        implements SortedRun
{
    @Override
    public Optional<RecordPage> nextPage()
    {
        return run.nextPage().map(page -> page.size() == 0 ? page : sieve(page));
    }

    @Override
    public void close()
    {
        run.close();
    }

    private RecordPage sieve(RecordPage page)
    {
        List<DataField> keyFields = layout.table().schema().keyFields();
        ValueOrder order = ValueOrder.of(keyFields.getFirst().storageType());
        ValueBlock keys = Blocks.flatten(page.block(layout.channelsOf(keyFields)[0]));
        IntArrayList positions = new IntArrayList();
        int position = 0;
        for (int value = firstAtLeast(order, wanted, 0, keys, 0); value < wanted.getPositionCount() && position < page.size(); value++) {
            position = firstAtLeast(order, keys, position, wanted, value);
            while (position < page.size() && order.compare(keys, position, wanted, value) == 0) {
                positions.add(position++);
            }
        }
        return new RecordPage(page.narrow(positions.elements(), positions.size(), layout.channels().size()), page.origin());
    }

    private static int firstAtLeast(ValueOrder order, ValueBlock sorted, int from, ValueBlock bounds, int bound)
    {
        int low = from;
        int high = sorted.getPositionCount();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (order.compare(sorted, middle, bounds, bound) < 0) {
                low = middle + 1;
            }
            else {
                high = middle;
            }
        }
        return low;
    }
}

package dev.trinopaimon.writer.buffer;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.blocks.RowBuffer;
import dev.trinopaimon.files.blocks.ValueOrder;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.WriteOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.reader.engine.MergeEngines;
import dev.trinopaimon.reader.engine.RecordPage;
import dev.trinopaimon.reader.merge.KeySorter;
import dev.trinopaimon.reader.merge.Merger;
import dev.trinopaimon.reader.merge.VersionOrder;
import io.trino.spi.Page;
import io.trino.spi.connector.SourcePage;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

import static java.util.Objects.requireNonNull;

/**
 * Sorted runs that keep every record of a key, oldest first. They serve an engine that cannot combine the records
 * of a later run on their own: one may belong between two of an earlier run, or take something from those.
 */
final class UnmergedRuns
{
    /**
     * A key with more records is merged as they come, in their order.
     */
    private static final int MAX_PENDING_RECORDS = 8192;

    private final Merger merger;
    private final List<DataField> keyFields;
    private final int[] keyChannels;
    private final ValueOrder[] keyOrders;
    private final VersionOrder versionOrder;

    UnmergedRuns(Merger merger)
    {
        this.merger = requireNonNull(merger, "merger is null");
        this.keyFields = merger.layout().table().schema().keyFields();
        this.keyChannels = merger.layout().channelsOf(keyFields);
        this.keyOrders = keyFields.stream().map(field -> ValueOrder.of(field.storageType())).toArray(ValueOrder[]::new);
        this.versionOrder = new VersionOrder(merger.layout());
    }

    static boolean areNeeded(TableSemantics table)
    {
        return table.engine().combinesRecords() && (!table.options().get(CoreOptions.SEQUENCE_FIELD).isEmpty()
                || table.options().values().containsKey(WriteOptions.ROW_KIND_FIELD.key())
                || MergeEngines.needsOlderRecords(table));
    }

    PageReader sort(Page records)
    {
        RecordPage versions = versionsOf(records);
        int[] order = KeySorter.sort(keyFields, keyChannels, records, (left, right) -> versionOrder.compare(versions, left, versions, right)).positions();
        return Pages.split(records.getPositions(order, 0, order.length));
    }

    /**
     * Makes one run of several.
     */
    PageReader interleave(List<PageReader> runs)
    {
        List<Head> heads = new ArrayList<>(runs.stream().map(Head::new).toList());
        return concat(runs, () -> {
            heads.removeIf(head -> !head.refill());
            if (heads.isEmpty()) {
                return Optional.empty();
            }
            // No page that is still unread has a record up to the least of the last ones
            Page bound = Collections.min(heads, (left, right) -> compareToLast(left.page, left.page.getPositionCount() - 1, right.page)).page;
            RowBuffer batch = newBuffer();
            for (Head head : heads) {
                Page page = head.page;
                int count = countWhile(page, position -> compareToLast(page, position, bound) <= 0);
                if (count > 0) {
                    batch.append(page.getRegion(0, count));
                    head.page = page.getRegion(count, page.getPositionCount() - count);
                }
            }
            return Optional.of(sort(batch.take()));
        });
    }

    /**
     * Leaves one record per key.
     */
    PageReader merge(PageReader run)
    {
        RowBuffer pending = newBuffer();
        return concat(ImmutableList.of(run), () -> {
            Optional<Page> next = Pages.next(run);
            if (next.isEmpty()) {
                return pending.isEmpty() ? Optional.empty() : Optional.of(merger.sortAndMerge(pending.take()));
            }
            pending.append(next.orElseThrow());
            Page records = pending.take();
            int count = records.getPositionCount();

            // The last key may go on in the next page
            int complete = countWhile(records, position -> compareKeys(records, position, records, count - 1) < 0);
            Page open = records.getRegion(complete, count - complete);
            if (open.getPositionCount() > MAX_PENDING_RECORDS) {
                Pages.drain(merger.sortAndMerge(open), pending::append);
            }
            else {
                pending.append(open);
            }
            return Optional.of(complete == 0 ? Pages.split(new Page(0)) : merger.sortAndMerge(records.getRegion(0, complete)));
        });
    }

    private int compareToLast(Page page, int position, Page other)
    {
        int last = other.getPositionCount() - 1;
        int order = compareKeys(page, position, other, last);
        return order != 0 ? order : versionOrder.compare(versionsOf(page), position, versionsOf(other), last);
    }

    private int compareKeys(Page left, int leftPosition, Page right, int rightPosition)
    {
        for (int field = 0; field < keyChannels.length; field++) {
            int order = keyOrders[field].compareNullsFirst(left.getBlock(keyChannels[field]), leftPosition, right.getBlock(keyChannels[field]), rightPosition);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    private RowBuffer newBuffer()
    {
        return new RowBuffer(StorageTypes.of(merger.layout().channels()));
    }

    private static RecordPage versionsOf(Page records)
    {
        return new RecordPage(SourcePage.create(records), RecordPage.Origin.BUFFER);
    }

    /**
     * @param condition holds for some leading positions and no others
     */
    private static int countWhile(Page page, IntPredicate condition)
    {
        int from = 0;
        int to = page.getPositionCount();
        while (from < to) {
            int middle = (from + to) >>> 1;
            if (condition.test(middle)) {
                from = middle + 1;
            }
            else {
                to = middle;
            }
        }
        return from;
    }

    /**
     * @param inputs what the parts are made from, to be closed with the result
     */
    private static PageReader concat(List<PageReader> inputs, Supplier<Optional<PageReader>> parts)
    {
        return new PageReader()
        {
            private Optional<PageReader> part = Optional.empty();

            @Override
            public Optional<SourcePage> nextPage()
            {
                while (true) {
                    Optional<SourcePage> page = part.flatMap(PageReader::nextPage);
                    if (page.isPresent()) {
                        return page;
                    }
                    part = parts.get();
                    if (part.isEmpty()) {
                        return Optional.empty();
                    }
                }
            }

            @Override
            public void close()
            {
                inputs.forEach(PageReader::close);
            }
        };
    }

    private static final class Head
    {
        private final PageReader run;
        private Page page = new Page(0);

        Head(PageReader run)
        {
            this.run = requireNonNull(run, "run is null");
        }

        /**
         * Returns false at the end of the run.
         */
        boolean refill()
        {
            if (page.getPositionCount() == 0) {
                page = Pages.next(run).orElse(page);
            }
            return page.getPositionCount() > 0;
        }
    }
}

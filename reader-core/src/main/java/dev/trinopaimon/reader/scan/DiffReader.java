package dev.trinopaimon.reader.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.blocks.ValueOrder;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.reader.merge.KeyRange;
import dev.trinopaimon.reader.merge.Merger;
import dev.trinopaimon.reader.merge.RowEquality;
import io.trino.spi.Page;
import io.trino.spi.PageBuilder;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.type.TinyintType.TINYINT;

/**
 * Walks the merged records of two sets of files in key order. Gives the later record of a new or changed key, and the earlier row of a removed one as a delete.
 */
final class DiffReader
        implements PageReader
{
    private static final int KEYS_PER_PAGE = 8192;

    private final int[] wantedChannels;
    private final int[] keyChannels;
    private final List<ValueOrder> keyOrders;
    private final RowEquality equality;
    private final PageBuilder output;
    private final Side before;
    private final Side after;

    DiffReader(TableFiles table, ChangeTask.SnapshotDiff task, List<DataField> wanted, ReadContext context)
    {
        // A row has changed if any column has, whichever are asked for
        List<DataField> compared = table.schema().fields().stream().filter(field -> StorageTypes.findUnsupported(field.type()).isEmpty()).collect(toImmutableList());
        Merger merger = new Merger(table, compared);
        this.wantedChannels = merger.layout().channelsOf(wanted);
        this.keyChannels = merger.layout().channelsOf(table.schema().keyFields());
        this.keyOrders = table.schema().keyFields().stream().map(field -> ValueOrder.of(field.storageType())).collect(toImmutableList());
        this.equality = new RowEquality(compared, compared);
        this.output = new PageBuilder(ImmutableList.<Type>builder().addAll(Lists.transform(wanted, DataField::storageType)).add(TINYINT).build());
        this.before = new Side(merger, task.bucket(), task.before(), context);
        this.after = new Side(merger, task.bucket(), task.after(), context);
    }

    @Override
    public Optional<SourcePage> nextPage()
    {
        if (!before.hasRow() && !after.hasRow()) {
            return Optional.empty();
        }
        for (int keys = 0; keys < KEYS_PER_PAGE && !output.isFull() && (before.hasRow() || after.hasRow()); keys++) {
            int order = compareKeys();
            if (order < 0) {
                if (!RowKind.isRetraction(before.kind())) {
                    append(before, RowKind.DELETE);
                }
            }
            else if (order > 0 || !isUnchanged()) {
                append(after, after.kind());
            }
            before.position += order <= 0 ? 1 : 0;
            after.position += order >= 0 ? 1 : 0;
        }
        Page page = output.build();
        output.reset();
        return Optional.of(SourcePage.create(page));
    }

    @Override
    public void close()
    {
        try {
            before.reader.ifPresent(PageReader::close);
        }
        finally {
            after.reader.ifPresent(PageReader::close);
        }
    }

    /**
     * A side that has ended sorts last.
     */
    private int compareKeys()
    {
        if (!before.hasRow()) {
            return 1;
        }
        if (!after.hasRow()) {
            return -1;
        }
        int order = 0;
        for (int key = 0; order == 0 && key < keyChannels.length; key++) {
            order = keyOrders.get(key).compareNullsFirst(before.page.getBlock(keyChannels[key]), before.position, after.page.getBlock(keyChannels[key]), after.position);
        }
        return order;
    }

    private boolean isUnchanged()
    {
        return RowKind.isRetraction(before.kind()) == RowKind.isRetraction(after.kind()) && equality.identical(before.page::getBlock, before.position, after.page::getBlock, after.position);
    }

    private void append(Side side, byte kind)
    {
        output.declarePosition();
        for (int channel = 0; channel < wantedChannels.length; channel++) {
            Block block = side.page.getBlock(wantedChannels[channel]);
            output.getBlockBuilder(channel).append(block.getUnderlyingValueBlock(), block.getUnderlyingValuePosition(side.position));
        }
        TINYINT.writeByte(output.getBlockBuilder(wantedChannels.length), kind);
    }

    private static final class Side
    {
        private final Optional<PageReader> reader;
        private Page page = new Page(0);
        private int position;
        private boolean ended;

        Side(Merger merger, BucketId bucket, List<LiveFile> files, ReadContext context)
        {
            this.reader = files.isEmpty() ? Optional.empty() : Optional.of(merger.sortedRecords(bucket, files, KeyRange.ALL, false, context));
        }

        boolean hasRow()
        {
            while (!ended && position == page.getPositionCount()) {
                Optional<SourcePage> next = reader.flatMap(PageReader::nextPage);
                ended = next.isEmpty();
                page = next.filter(records -> records.getPositionCount() > 0).map(SourcePage::getPage).orElseGet(() -> new Page(0));
                position = 0;
            }
            return !ended;
        }

        byte kind()
        {
            return TINYINT.getByte(page.getBlock(page.getChannelCount() - 1), position);
        }
    }
}

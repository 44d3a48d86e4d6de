package dev.trinopaimon.writer.change;

import dev.trinopaimon.files.blocks.PageReader;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.blocks.ValueOrder;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.reader.merge.KeyRange;
import dev.trinopaimon.reader.merge.LoneRecordFolder;
import dev.trinopaimon.reader.merge.MergeOutput;
import dev.trinopaimon.reader.merge.Merger;
import dev.trinopaimon.reader.merge.SortedRecordsOutput;
import io.trino.spi.Page;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.BigintType;

import java.util.List;
import java.util.Optional;

/**
 * Steps through record pages in key order, for joining them with others.
 */
final class RecordCursor
        implements AutoCloseable
{
    private final PageReader reader;
    private final int[] keyChannels;
    private final ValueOrder[] orders;
    private final RowCodec keyCodec;
    private Optional<Page> page = Optional.empty();
    private Page keys = new Page(0);
    private int position;
    private boolean exhausted;

    /**
     * @param fields the leading channels of the reader's pages, which must include the key
     */
    RecordCursor(TableSemantics table, List<DataField> fields, PageReader reader)
    {
        this.reader = reader;
        this.keyCodec = table.keyCodec();
        this.keyChannels = Pages.channels(fields, keyCodec.fields());
        this.orders = keyCodec.fields().stream().map(field -> ValueOrder.of(field.storageType())).toArray(ValueOrder[]::new);
    }

    /**
     * The merged records of some files, including retractions.
     */
    static RecordCursor ofFiles(TableFiles table, List<DataField> fields, BucketId bucket, List<LiveFile> files, KeyRange range)
    {
        return new RecordCursor(table.semantics(), fields, new Merger(table, fields).sortedRecords(bucket, files, range, false, ReadContext.onNode(table.memory(), table.name())));
    }

    /**
     * Like {@link #ofFiles}, with the records as they will be once they have left level 0.
     */
    static RecordCursor afterCompaction(TableFiles table, List<DataField> fields, BucketId bucket, List<LiveFile> files, KeyRange range)
    {
        Merger merger = new Merger(table, fields);
        MergeOutput output = new LoneRecordFolder(table.semantics(), new SortedRecordsOutput(merger.layout(), false));
        return new RecordCursor(table.semantics(), fields, merger.merge(bucket, files, range, TupleDomain.all(), output, ReadContext.onNode(table.memory(), table.name())));
    }

    /**
     * Must be true before the current record is used.
     */
    boolean hasRecord()
    {
        if (position == keys.getPositionCount() && !exhausted) {
            page = Pages.next(reader);
            exhausted = page.isEmpty();
            keys = page.map(records -> records.getColumns(keyChannels)).orElse(new Page(0));
            position = 0;
        }
        return !exhausted;
    }

    void advance()
    {
        position++;
    }

    /**
     * Skips smaller keys, and tells whether the other's key is here.
     */
    boolean seek(RecordCursor other)
    {
        while (hasRecord()) {
            int order = compareTo(other);
            if (order >= 0) {
                return order == 0;
            }
            boolean pageIsBelow = position == 0 && compare(keys.getPositionCount() - 1, other.keys, other.position) < 0;
            position = pageIsBelow ? keys.getPositionCount() : position + 1;
        }
        return false;
    }

    int compareTo(RecordCursor other)
    {
        return compare(position, other.keys, other.position);
    }

    /**
     * @param key a page of one key
     */
    int compareTo(Page key)
    {
        return compare(position, key, 0);
    }

    Page page()
    {
        return page.orElseThrow();
    }

    Page keys()
    {
        return keys;
    }

    int position()
    {
        return position;
    }

    byte kind()
    {
        return Pages.kind(page(), position);
    }

    boolean isRetraction()
    {
        return RowKind.isRetraction(kind());
    }

    long sequenceNumber()
    {
        return BigintType.BIGINT.getLong(page().getBlock(page().getChannelCount() - 2), position);
    }

    @Override
    public void close()
    {
        reader.close();
    }

    private int compare(int ownPosition, Page otherKeys, int otherPosition)
    {
        for (int field = 0; field < orders.length; field++) {
            int order = orders[field].compareNullsFirst(keys.getBlock(field), ownPosition, otherKeys.getBlock(field), otherPosition);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }
}

package dev.trinopaimon.writer.bucket;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.blocks.ValueOrder;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.SequenceOrder;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.reader.merge.KeySorter;
import dev.trinopaimon.reader.merge.Merger;
import dev.trinopaimon.writer.buffer.SortingBuffer;
import dev.trinopaimon.writer.commit.FileChanges;
import dev.trinopaimon.writer.file.RollingFileWriter;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import it.unimi.dsi.fastutil.ints.IntComparator;
import it.unimi.dsi.fastutil.ints.IntComparators;

import java.util.ArrayList;
import java.util.List;

/**
 * Inserts into a bucket of a primary-key table: one level-0 run, unless it may not spill.
 */
public final class KeyBucketWriter
        implements BucketWriter
{
    private final WriterFiles files;
    private final BucketId bucket;
    private final SortingBuffer buffer;
    private final List<DataFileMeta> added = new ArrayList<>();
    private final List<DataFileMeta> changelog = new ArrayList<>();

    /**
     * @param merger of all fields
     * @param logInput whether every record also goes to the changelog
     */
    public KeyBucketWriter(WriterFiles files, Merger merger, BucketFiles base, boolean logInput)
    {
        this.files = files;
        this.bucket = base.bucket();
        this.buffer = new SortingBuffer(merger, files.spillFile(), base.nextSequenceNumber(), logInput ? this::writeChangelog : _ -> {});
    }

    @Override
    public void append(Page changes)
    {
        buffer.append(changes);
    }

    @Override
    public long bufferedBytes()
    {
        return buffer.retainedBytes();
    }

    @Override
    public void releaseBuffer()
    {
        if (files.maySpill()) {
            buffer.spill();
        }
        else {
            flush();
        }
    }

    @Override
    public FileChanges finish()
    {
        flush();
        return new FileChanges(added, ImmutableList.of(), changelog, ImmutableList.of());
    }

    private void flush()
    {
        RollingFileWriter writer = files.keyFiles(bucket, 0);
        Pages.drain(buffer.take(), writer::write);
        added.addAll(writer.finish());
    }

    private void writeChangelog(Page records)
    {
        TableSchema schema = files.table().schema();
        List<DataField> keys = schema.keyFields();
        int[] order = KeySorter.sort(keys, Pages.channels(schema.fields(), keys), records, oldestFirst(records)).positions();
        RollingFileWriter writer = files.changelogFiles(bucket);
        Pages.drain(Pages.split(records.getPositions(order, 0, order.length)), writer::write);
        changelog.addAll(writer.finish());
    }

    /**
     * SQL rows arrive in no particular order, so a key's records are logged in the order in which they merge.
     */
    private IntComparator oldestFirst(Page records)
    {
        TableSemantics table = files.table().semantics();
        boolean descending = table.options().get(CoreOptions.SEQUENCE_ORDER) == SequenceOrder.DESCENDING;
        IntComparator order = (_, _) -> 0;
        for (DataField field : table.fieldsListedIn(CoreOptions.SEQUENCE_FIELD)) {
            Block values = records.getBlock(table.schema().fields().indexOf(field));
            ValueOrder valueOrder = ValueOrder.of(field.storageType());
            order = order.thenComparing((IntComparator) (left, right) -> descending && !values.isNull(left) && !values.isNull(right)
                    ? valueOrder.compareNullsFirst(values, right, values, left)
                    : valueOrder.compareNullsFirst(values, left, values, right));
        }
        return order.thenComparing(IntComparators.NATURAL_COMPARATOR);
    }
}

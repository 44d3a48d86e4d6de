package dev.trinopaimon.writer.change;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.StorageTypes;
import dev.trinopaimon.writer.file.RollingFileWriter;
import io.trino.spi.Page;
import io.trino.spi.PageBuilder;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.TinyintType;
import io.trino.spi.type.Type;
import it.unimi.dsi.fastutil.ints.IntSet;

import java.util.List;

/**
 * Writes records picked from cursors, copying consecutive ones in bulk.
 */
final class RecordCollector
{
    private static final int MAX_PENDING_ROWS = 4096;

    private final RollingFileWriter writer;
    private final int fieldCount;
    private final PageBuilder builder;
    private Page pendingPage = new Page(0);
    private int pendingStart;
    private int pendingEnd;

    RecordCollector(TableSemantics table, RollingFileWriter writer)
    {
        List<DataField> fields = table.schema().fields();
        this.writer = writer;
        this.fieldCount = fields.size();
        this.builder = new PageBuilder(ImmutableList.<Type>builder().addAll(StorageTypes.of(fields)).add(BigintType.BIGINT, TinyintType.TINYINT).build());
    }

    void add(RecordCursor record)
    {
        add(record, record.sequenceNumber(), record.kind());
    }

    @SuppressWarnings("ReferenceEquality")
    void add(RecordCursor record, long sequenceNumber, byte kind)
    {
        if (record.page() != pendingPage || record.position() != pendingEnd || pendingEnd - pendingStart == MAX_PENDING_ROWS) {
            copyPending();
            if (builder.isFull()) {
                writePage();
            }
            pendingPage = record.page();
            pendingStart = record.position();
            pendingEnd = pendingStart;
        }
        pendingEnd++;
        declare(sequenceNumber, kind);
    }

    /**
     * Adds a delete record that has nulls outside the given channels.
     */
    void addBareDelete(RecordCursor record, long sequenceNumber, IntSet channels)
    {
        copyPending();
        if (builder.isFull()) {
            writePage();
        }
        for (int channel = 0; channel < fieldCount; channel++) {
            if (channels.contains(channel)) {
                builder.getBlockBuilder(channel).appendBlockRange(record.page().getBlock(channel), record.position(), 1);
            }
            else {
                builder.getBlockBuilder(channel).appendNull();
            }
        }
        declare(sequenceNumber, RowKind.DELETE);
    }

    /**
     * Ends the current file, so that its key range does not reach the next record.
     */
    void roll()
    {
        copyPending();
        writePage();
        writer.roll();
    }

    List<DataFileMeta> finish()
    {
        roll();
        return writer.finish();
    }

    private void declare(long sequenceNumber, byte kind)
    {
        builder.declarePosition();
        BigintType.BIGINT.writeLong(builder.getBlockBuilder(fieldCount), sequenceNumber);
        TinyintType.TINYINT.writeByte(builder.getBlockBuilder(fieldCount + 1), kind);
    }

    private void copyPending()
    {
        if (pendingEnd > pendingStart) {
            for (int channel = 0; channel < fieldCount; channel++) {
                builder.getBlockBuilder(channel).appendBlockRange(pendingPage.getBlock(channel), pendingStart, pendingEnd - pendingStart);
            }
            pendingStart = pendingEnd;
        }
    }

    private void writePage()
    {
        if (!builder.isEmpty()) {
            writer.write(builder.build());
            builder.reset();
        }
    }
}

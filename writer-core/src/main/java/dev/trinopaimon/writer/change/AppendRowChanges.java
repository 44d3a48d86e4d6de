package dev.trinopaimon.writer.change;

import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.writer.TableWriter;
import dev.trinopaimon.writer.WriteContext;
import dev.trinopaimon.writer.check.ValueCheck;
import io.trino.spi.Page;
import io.trino.spi.block.RunLengthEncodedBlock;

import static io.trino.spi.type.BigintType.BIGINT;

final class AppendRowChanges
        implements RowChangeWriter
{
    private final TableSemantics table;
    private final TableWriter<AppendChangeWriter> writer;

    AppendRowChanges(WriteContext context)
    {
        this.table = context.table().semantics();
        this.writer = new TableWriter<>(context, AppendChangeWriter::new);
    }

    @Override
    public void delete(Page rowIds)
    {
        FilePositions.of(rowIds).forEach(rows -> rows.deleteIn(writer.writerOf(rows.bucket()).deletionsOf(rows.fileName()), rowIds));
    }

    @Override
    public void insert(Page rows)
    {
        ValueCheck.checkRows(table, rows);
        writer.write(Pages.withKind(rows, RowKind.INSERT));
    }

    /**
     * A tracked row keeps its id. Its version stays null, which stands for that of the commit.
     */
    @Override
    public void insertUpdated(Page rows, Page oldRowIds)
    {
        if (!table.tracksRows()) {
            insert(rows);
            return;
        }
        ValueCheck.checkRows(table, rows);
        Page tracked = rows.appendColumn(oldRowIds.getBlock(FilePositions.LASTING_ID_CHANNEL)).appendColumn(RunLengthEncodedBlock.create(BIGINT, null, rows.getPositionCount()));
        writer.write(Pages.withKind(tracked, RowKind.UPDATE_AFTER));
    }

    @Override
    public void replace(Page rows, Page rowIds)
    {
        throw new UnsupportedOperationException("An append table has no keys");
    }

    @Override
    public TableWriter<?> writer()
    {
        return writer;
    }
}

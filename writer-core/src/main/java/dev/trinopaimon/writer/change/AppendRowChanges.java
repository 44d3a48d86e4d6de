package dev.trinopaimon.writer.change;

import dev.trinopaimon.files.blocks.Pages;
import dev.trinopaimon.files.blocks.ValueOrder;
import dev.trinopaimon.format.index.DeletionVector;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.writer.TableWriter;
import dev.trinopaimon.writer.WriteContext;
import dev.trinopaimon.writer.check.NotNullCheck;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;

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
        Block fileNames = rowIds.getBlock(2);
        ValueOrder order = ValueOrder.of(VarcharType.VARCHAR);
        int position = 0;
        while (position < rowIds.getPositionCount()) {
            int first = position;
            BucketId bucket = new BucketId(
                    BinaryRow.deserialize(VarbinaryType.VARBINARY.getSlice(rowIds.getBlock(0), first).getBytes()),
                    IntegerType.INTEGER.getInt(rowIds.getBlock(1), first));
            DeletionVector deletions = writer.writerOf(bucket).deletionsOf(VarcharType.VARCHAR.getSlice(fileNames, first).toStringUtf8());
            // File names hold a UUID, so they are unique across buckets
            while (position < rowIds.getPositionCount() && order.compareNullsFirst(fileNames, first, fileNames, position) == 0) {
                deletions.delete(BigintType.BIGINT.getLong(rowIds.getBlock(3), position));
                position++;
            }
        }
    }

    @Override
    public void insert(Page rows)
    {
        NotNullCheck.check(table, rows);
        writer.write(Pages.withKind(rows, RowKind.INSERT));
    }

    @Override
    public void replace(Page rows)
    {
        throw new UnsupportedOperationException("An append table has no keys");
    }

    @Override
    public TableWriter<?> writer()
    {
        return writer;
    }
}

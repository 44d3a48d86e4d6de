package dev.trinopaimon.writer.change;

import dev.trinopaimon.files.blocks.ValueOrder;
import dev.trinopaimon.format.index.DeletionVector;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.row.BinaryRow;
import io.trino.spi.Page;
import io.trino.spi.block.Block;

import java.util.ArrayList;
import java.util.List;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * The row ids of a table without a primary key. Their channels are the serialized partition, the bucket, the name of the file or
 * of the anchor of its range, the position in that file, and under row tracking the lasting id.
 */
record FilePositions(BucketId bucket, String fileName, int start, int count)
{
    static final int POSITION_CHANNEL = 3;
    static final int LASTING_ID_CHANNEL = 4;

    /**
     * Cuts row ids into stretches from one file each.
     */
    static List<FilePositions> of(Page rowIds)
    {
        Block fileNames = rowIds.getBlock(2);
        ValueOrder order = ValueOrder.of(VARCHAR);
        List<FilePositions> stretches = new ArrayList<>();
        int position = 0;
        while (position < rowIds.getPositionCount()) {
            int first = position;
            // File names hold a UUID, so they are unique across buckets
            while (position < rowIds.getPositionCount() && order.compareNullsFirst(fileNames, first, fileNames, position) == 0) {
                position++;
            }
            BucketId bucket = new BucketId(BinaryRow.deserialize(VARBINARY.getSlice(rowIds.getBlock(0), first).getBytes()), INTEGER.getInt(rowIds.getBlock(1), first));
            stretches.add(new FilePositions(bucket, VARCHAR.getSlice(fileNames, first).toStringUtf8(), first, position - first));
        }
        return stretches;
    }

    void deleteIn(DeletionVector deletions, Page rowIds)
    {
        for (int index = start; index < start + count; index++) {
            deletions.delete(BIGINT.getLong(rowIds.getBlock(POSITION_CHANNEL), index));
        }
    }
}

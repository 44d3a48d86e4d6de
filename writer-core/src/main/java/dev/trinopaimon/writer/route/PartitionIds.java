package dev.trinopaimon.writer.route;

import dev.trinopaimon.files.blocks.ValueOrder;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.row.RowCodec;
import dev.trinopaimon.format.row.RowEncoder;
import dev.trinopaimon.format.semantics.TableSemantics;
import io.trino.spi.Page;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;

import java.util.ArrayList;
import java.util.List;

/**
 * Numbers the partitions that one thread meets, making no object for a row of a known partition.
 */
final class PartitionIds
{
    private final RowCodec codec;
    private final RowEncoder encoder;
    private final ValueOrder[] orders;
    private final Int2ObjectMap<IntList> idsByHash = new Int2ObjectOpenHashMap<>();
    private final List<BinaryRow> partitions = new ArrayList<>();
    private final List<Page> values = new ArrayList<>();
    private int lastId = -1;

    PartitionIds(TableSemantics table)
    {
        this.codec = table.partitionCodec();
        this.encoder = codec.newEncoder();
        this.orders = codec.fields().stream().map(field -> ValueOrder.of(field.storageType())).toArray(ValueOrder[]::new);
    }

    /**
     * Ids count up from 0.
     */
    int idOf(Page partitionColumns, int position)
    {
        if (lastId < 0 || !matches(lastId, partitionColumns, position)) {
            lastId = find(partitionColumns, position);
        }
        return lastId;
    }

    BinaryRow partition(int id)
    {
        return partitions.get(id);
    }

    private int find(Page partitionColumns, int position)
    {
        IntList candidates = idsByHash.computeIfAbsent(encoder.hash(partitionColumns, position), _ -> new IntArrayList(1));
        for (int index = 0; index < candidates.size(); index++) {
            if (matches(candidates.getInt(index), partitionColumns, position)) {
                return candidates.getInt(index);
            }
        }
        BinaryRow partition = encoder.encode(partitionColumns, position);
        candidates.add(partitions.size());
        partitions.add(partition);
        values.add(codec.toPage(partition));
        return partitions.size() - 1;
    }

    private boolean matches(int id, Page partitionColumns, int position)
    {
        Page known = values.get(id);
        for (int field = 0; field < orders.length; field++) {
            if (orders[field].compareNullsFirst(known.getBlock(field), 0, partitionColumns.getBlock(field), position) != 0) {
                return false;
            }
        }
        return true;
    }
}

package dev.trinopaimon.reader.merge;

import dev.trinopaimon.files.blocks.BlockScatter;
import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.files.blocks.LazyPage;
import dev.trinopaimon.format.row.RowKind;
import dev.trinopaimon.reader.engine.FoldedRecords;
import dev.trinopaimon.reader.engine.KeyRecords;
import dev.trinopaimon.reader.engine.MergeEngine;
import dev.trinopaimon.reader.engine.RecordPage;
import dev.trinopaimon.reader.engine.function.RecordGroups;
import io.trino.spi.block.Block;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.type.Type;
import it.unimi.dsi.fastutil.bytes.ByteArrayList;
import it.unimi.dsi.fastutil.ints.IntArrayList;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The keys whose records the engine has to combine, collected so that it can work a column at a time.
 */
final class FoldBatch
{
    private final List<Type> types;
    private final PositionGather records = new PositionGather();
    private final IntArrayList offsets = IntArrayList.of(0);
    private final ByteArrayList kinds = new ByteArrayList();

    FoldBatch(List<Type> types)
    {
        this.types = types;
    }

    int keyCount()
    {
        return offsets.size() - 1;
    }

    void add(KeyRecords key)
    {
        for (int index = 0; index < key.count(); index++) {
            records.add(key.run(index), key.page(index), key.position(index));
            // Engines treat all additions alike, so the kinds of a file without retractions need no decoding
            RecordPage page = key.page(index);
            kinds.add(page.origin().mayHaveRetractions() ? page.kind(key.position(index)) : RowKind.INSERT);
        }
        offsets.add(records.size());
    }

    /**
     * Returns a record page with one position per key.
     */
    RecordPage fold(MergeEngine engine)
    {
        int kindChannel = types.size() - 1;
        int sequenceChannel = types.size() - 2;
        Map<Integer, CodedColumn> coded = new HashMap<>();
        SourcePage input = new LazyPage(records.size(), types.size(), channel -> {
            List<BlockScatter.Part> parts = records.parts(channel);
            if (channel < sequenceChannel && engine.onlyPicks(channel)) {
                CodedColumn.of(types.get(channel), parts, records.size()).ifPresent(column -> coded.put(channel, column));
            }
            return coded.containsKey(channel) ? coded.get(channel).codes() : BlockScatter.combine(types.get(channel), parts, records.size());
        });
        FoldedRecords folded = engine.fold(new RecordGroups(keyCount(), offsets.toIntArray(), kinds.toByteArray(), channel -> (ValueBlock) input.getBlock(channel)));
        return new RecordPage(new LazyPage(keyCount(), types.size(), channel -> {
            if (channel == kindChannel) {
                return Blocks.ofBytes(folded.kinds());
            }
            if (channel == sequenceChannel) {
                int[] lastRecords = new int[keyCount()];
                Arrays.setAll(lastRecords, key -> offsets.getInt(key + 1) - 1);
                return input.getBlock(channel).copyPositions(lastRecords, 0, lastRecords.length);
            }
            Block column = folded.columns().apply(channel);
            return coded.containsKey(channel) ? coded.get(channel).decode(column) : column;
        }), RecordPage.Origin.BUFFER);
    }
}

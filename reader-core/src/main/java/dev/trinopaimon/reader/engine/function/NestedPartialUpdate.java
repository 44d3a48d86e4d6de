package dev.trinopaimon.reader.engine.function;

import dev.trinopaimon.files.blocks.Blocks;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.ArrayBlockBuilder;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RowBlockBuilder;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.ArrayType;

import java.util.Arrays;
import java.util.List;
import java.util.Map;

import static java.util.Objects.requireNonNull;

/**
 * {@code nested_partial_update}: the fields of a row that are not null overwrite those of the row with its key.
 */
final class NestedPartialUpdate
        extends ObjectAccumulator<Elements<NestedPartialUpdate.PatchedRow>>
{
    private final ArrayBlock arrays;
    private final Block rows;
    private final List<Block> fields;
    private final NestedKey key;

    /**
     * @param position the row that gives the key
     * @param sources for each field, the row that gives its value
     */
    record PatchedRow(int position, int[] sources) {}

    NestedPartialUpdate(ArrayType type, NestedKey key, ValueBlock values, int keyCount)
    {
        super(type, values, keyCount);
        this.arrays = (ArrayBlock) values;
        this.rows = Blocks.allElements(arrays);
        this.fields = RowBlock.getRowFieldsFromBlock(rows);
        this.key = requireNonNull(key, "key is null");
    }

    @Override
    Elements<PatchedRow> read(int position)
    {
        return new Elements<>(Elements.of(arrays, position).values().stream().map(this::unpatched).toList());
    }

    @Override
    void write(Elements<PatchedRow> value, BlockBuilder output)
    {
        ((ArrayBlockBuilder) output).buildEntry(target -> value.values().forEach(row -> writeRow(row, (RowBlockBuilder) target)));
    }

    @Override
    Elements<PatchedRow> combine(Elements<PatchedRow> older, Elements<PatchedRow> newer)
    {
        if (newer == null) {
            return older;
        }
        Elements<PatchedRow> result = Elements.orEmpty(older);
        Map<Object, PatchedRow> stored = result.asMap(this::put);
        newer.values().forEach(row -> put(stored, row));
        return result;
    }

    private PatchedRow unpatched(int position)
    {
        int[] sources = new int[fields.size()];
        Arrays.fill(sources, position);
        return new PatchedRow(position, sources);
    }

    private void put(Map<Object, PatchedRow> stored, PatchedRow row)
    {
        key.of(rows, row.position()).ifPresent(rowKey -> stored.merge(rowKey, row, this::patch));
    }

    private PatchedRow patch(PatchedRow row, PatchedRow update)
    {
        for (int field = 0; field < fields.size(); field++) {
            if (!fields.get(field).isNull(update.sources()[field])) {
                row.sources()[field] = update.sources()[field];
            }
        }
        return row;
    }

    private void writeRow(PatchedRow row, RowBlockBuilder output)
    {
        if (rows.isNull(row.position())) {
            output.appendNull();
            return;
        }
        output.buildEntry(targets -> {
            for (int field = 0; field < fields.size(); field++) {
                Elements.append(fields.get(field), row.sources()[field], targets.get(field));
            }
        });
    }
}

package dev.trinopaimon.reader.engine.function;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.files.blocks.ValueOrder;
import io.trino.spi.block.Block;
import io.trino.spi.block.SqlRow;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.ArrayType;

import java.util.List;
import java.util.Map;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

/**
 * {@code nested_update} with a nested key: a row replaces the one with its key, unless its sequence fields are lower.
 * The limit keeps out new keys only.
 */
final class NestedUpsert
        extends ArrayAccumulator
{
    private final Block rows;
    private final NestedKey key;
    private final List<Integer> sequenceFields;
    private final List<ValueOrder> sequenceOrders;
    private final int limit;

    NestedUpsert(ArrayType type, NestedKey key, List<Integer> sequenceFields, int limit, ValueBlock values, int keyCount)
    {
        super(type, values, keyCount);
        this.rows = Blocks.allElements(arrays);
        this.key = requireNonNull(key, "key is null");
        this.sequenceFields = ImmutableList.copyOf(sequenceFields);
        this.sequenceOrders = sequenceFields.stream().map(field -> ValueOrder.of(key.type().getFields().get(field).getType())).collect(toImmutableList());
        this.limit = limit;
    }

    @Override
    Elements<Integer> combine(Elements<Integer> older, Elements<Integer> newer)
    {
        if (newer == null) {
            return older;
        }
        Elements<Integer> result = Elements.orEmpty(older);
        Map<Object, Integer> stored = result.asMap((index, row) -> upsert(index, row, Integer.MAX_VALUE));
        newer.values().forEach(row -> upsert(stored, row, limit));
        return result;
    }

    @Override
    boolean canRetract()
    {
        return true;
    }

    @Override
    Elements<Integer> undo(Elements<Integer> value, Elements<Integer> retracted)
    {
        // Here Paimon keeps the last row of a repeated key, whatever its sequence fields
        Map<Object, Integer> stored = value.asMap((index, row) -> key.of(rows, row).ifPresent(rowKey -> index.put(rowKey, row)));
        retracted.values().forEach(row -> key.of(rows, row).ifPresent(stored::remove));
        return value;
    }

    private void upsert(Map<Object, Integer> stored, int row, int maxSize)
    {
        key.of(rows, row).ifPresent(rowKey -> {
            Integer existing = stored.get(rowKey);
            if (existing == null ? stored.size() < maxSize : !isOlder(row, existing)) {
                stored.put(rowKey, row);
            }
        });
    }

    private boolean isOlder(int position, int otherPosition)
    {
        SqlRow row = key.type().getObject(rows, position);
        SqlRow other = key.type().getObject(rows, otherPosition);
        for (int index = 0; index < sequenceFields.size(); index++) {
            int field = sequenceFields.get(index);
            int order = sequenceOrders.get(index).compareNullsFirst(row.getRawFieldBlock(field), row.getRawIndex(), other.getRawFieldBlock(field), other.getRawIndex());
            if (order != 0) {
                return order < 0;
            }
        }
        return false;
    }
}

package dev.trinopaimon.reader.engine.function;

import dev.trinopaimon.files.blocks.Blocks;
import io.trino.spi.block.Block;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * {@code nested_update} without a nested key: appends rows, up to a limit.
 */
final class NestedAppend
        extends ArrayAccumulator
{
    private final Type rowType;
    private final Block rows;
    private final int limit;

    NestedAppend(ArrayType type, int limit, ValueBlock values, int keyCount)
    {
        super(type, values, keyCount);
        this.rowType = type.getElementType();
        this.rows = Blocks.allElements(arrays);
        this.limit = limit;
    }

    @Override
    Elements<Integer> combine(Elements<Integer> older, Elements<Integer> newer)
    {
        if (newer == null) {
            return older;
        }
        Elements<Integer> result = Elements.orEmpty(older);
        List<Integer> kept = result.asList();
        // Null rows use up the limit, although they are then dropped
        long room = (long) limit - kept.size();
        if (room > 0) {
            if (rows.mayHaveNull()) {
                kept.removeIf(rows::isNull);
            }
            newer.values().stream().filter(row -> !rows.isNull(row)).limit(room).forEach(kept::add);
        }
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
        Set<Object> removed = retracted.values().stream().map(row -> ValueKeys.of(rowType, rows, row)).collect(toImmutableSet());
        value.asList().removeIf(row -> rows.isNull(row) || removed.contains(ValueKeys.of(rowType, rows, row)));
        return value;
    }
}

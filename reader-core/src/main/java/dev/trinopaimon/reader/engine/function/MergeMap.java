package dev.trinopaimon.reader.engine.function;

import dev.trinopaimon.files.blocks.Blocks;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.MapBlock;
import io.trino.spi.block.MapBlockBuilder;
import io.trino.spi.block.SqlRow;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.VarcharType;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

/**
 * {@code merge_map}, where the newer entry of a key wins, and {@code merge_map_with_keytime}, where a string field of
 * the entries' rows decides.
 */
final class MergeMap
        extends ObjectAccumulator<Elements<Integer>>
{
    private final MapType type;
    private final MapBlock maps;
    private final OptionalInt timeField;

    MergeMap(MapType type, OptionalInt timeField, ValueBlock values, int keyCount)
    {
        super(type, values, keyCount);
        this.type = type;
        this.maps = (MapBlock) values;
        this.timeField = requireNonNull(timeField, "timeField is null");
    }

    @Override
    Elements<Integer> read(int position)
    {
        return Elements.of(maps, position);
    }

    @Override
    void write(Elements<Integer> value, BlockBuilder output)
    {
        ((MapBlockBuilder) output).buildEntry((keys, values) -> value.values().forEach(entry -> {
            Elements.append(Blocks.allKeys(maps), entry, keys);
            Elements.append(Blocks.allValues(maps), entry, values);
        }));
    }

    @Override
    Elements<Integer> combine(Elements<Integer> older, Elements<Integer> newer)
    {
        if (older == null || newer == null) {
            return requireNonNullElse(older, newer);
        }
        Map<Object, Integer> entries = older.asMap(this::put);
        for (int entry : newer.values()) {
            if (timeField.isEmpty()) {
                put(entries, entry);
            }
            else {
                putIfLater(entries, entry);
            }
        }
        return older;
    }

    @Override
    boolean canRetract()
    {
        return timeField.isEmpty();
    }

    @Override
    Elements<Integer> undo(Elements<Integer> value, Elements<Integer> retracted)
    {
        Map<Object, Integer> entries = value.asMap(this::put);
        retracted.values().forEach(entry -> entries.remove(key(entry)));
        return value;
    }

    private void put(Map<Object, Integer> entries, int entry)
    {
        entries.put(key(entry), entry);
    }

    private void putIfLater(Map<Object, Integer> entries, int entry)
    {
        Object key = key(entry);
        if (Blocks.allValues(maps).isNull(entry)) {
            entries.remove(key);
            return;
        }
        Optional<String> time = time(entry);
        Optional<String> storedTime = Optional.ofNullable(entries.get(key)).flatMap(this::time);
        // Java strings, because Paimon orders these by UTF-16 units
        if (time.isPresent() && (storedTime.isEmpty() || time.orElseThrow().compareTo(storedTime.orElseThrow()) > 0)) {
            entries.put(key, entry);
        }
    }

    private Optional<String> time(int entry)
    {
        if (Blocks.allValues(maps).isNull(entry)) {
            return Optional.empty();
        }
        SqlRow row = ((RowType) type.getValueType()).getObject(Blocks.allValues(maps), entry);
        Block times = row.getRawFieldBlock(timeField.orElseThrow());
        return times.isNull(row.getRawIndex()) ? Optional.empty() : Optional.of(VarcharType.VARCHAR.getSlice(times, row.getRawIndex()).toStringUtf8());
    }

    private Object key(int entry)
    {
        return ValueKeys.of(type.getKeyType(), Blocks.allKeys(maps), entry);
    }
}

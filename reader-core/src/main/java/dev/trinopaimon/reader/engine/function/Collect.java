package dev.trinopaimon.reader.engine.function;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.trinopaimon.files.blocks.Blocks;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarbinaryType;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * {@code collect}: concatenates arrays.
 */
final class Collect
        extends ArrayAccumulator
{
    private final Type elementType;
    private final boolean distinct;
    private final boolean prependOlder;

    /**
     * @param prependOlder whether a value that its sequence group calls older goes to the front rather than the end
     */
    Collect(ArrayType type, boolean distinct, boolean prependOlder, ValueBlock values, int keyCount)
    {
        super(type, values, keyCount);
        this.elementType = type.getElementType();
        this.distinct = distinct;
        this.prependOlder = prependOlder;
    }

    @Override
    public void addOlder(int position)
    {
        if (prependOlder) {
            super.addOlder(position);
        }
        else {
            add(position);
        }
    }

    @Override
    Elements<Integer> combine(Elements<Integer> older, Elements<Integer> newer)
    {
        Elements<Integer> result = Elements.orEmpty(older);
        Collection<Integer> added = Elements.orEmpty(newer).values();
        if (distinct) {
            Map<Object, Integer> seen = result.asMap(this::putOlder);
            added.forEach(element -> seen.putIfAbsent(key(element), element));
        }
        else {
            result.asList().addAll(added);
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
        Multiset<Object> pending = HashMultiset.create();
        retracted.values().forEach(element -> pending.add(key(element)));
        List<Integer> kept = new ArrayList<>();
        for (int element : value.values()) {
            if (!pending.remove(key(element))) {
                kept.add(element);
            }
        }
        return new Elements<>(kept);
    }

    /**
     * For binary and nested elements Paimon trusts the older array to be distinct, so its duplicates stay.
     */
    private void putOlder(Map<Object, Integer> seen, int element)
    {
        boolean trusted = elementType instanceof VarbinaryType || elementType instanceof ArrayType || elementType instanceof MapType || elementType instanceof RowType;
        if (seen.putIfAbsent(key(element), element) != null && trusted) {
            seen.put(new Object(), element);
        }
    }

    private Object key(int element)
    {
        return ValueKeys.of(elementType, Blocks.allElements(arrays), element);
    }
}

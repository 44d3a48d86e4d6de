package dev.trinopaimon.reader.engine.function;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.files.blocks.Blocks;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.ArrayBlockBuilder;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.MapBlock;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * The elements of an array or map that is being folded. They are a plain list until a function looks them up by key;
 * the index then stays, so that adding to a large collection costs only what is added.
 */
final class Elements<E>
{
    private List<E> list;
    private Optional<Map<Object, E>> index = Optional.empty();

    Elements(List<E> list)
    {
        this.list = new ArrayList<>(list);
    }

    static <E> Elements<E> orEmpty(Elements<E> elements)
    {
        return elements == null ? new Elements<>(ImmutableList.of()) : elements;
    }

    /**
     * The positions in its raw element block of an array's elements.
     */
    static Elements<Integer> of(ArrayBlock arrays, int position)
    {
        return new Elements<>(Blocks.elementPositions(arrays, position).boxed().toList());
    }

    static Elements<Integer> of(MapBlock maps, int position)
    {
        return new Elements<>(Blocks.entryPositions(maps, position).boxed().toList());
    }

    static void append(Block source, int position, BlockBuilder output)
    {
        output.append(source.getUnderlyingValueBlock(), source.getUnderlyingValuePosition(position));
    }

    static void writeArray(ArrayBlock arrays, Elements<Integer> elements, BlockBuilder output)
    {
        ((ArrayBlockBuilder) output).buildEntry(target -> elements.values().forEach(position -> append(Blocks.allElements(arrays), position, target)));
    }

    Collection<E> values()
    {
        return index.isPresent() ? index.orElseThrow().values() : list;
    }

    /**
     * A view that can be changed.
     */
    List<E> asList()
    {
        index.ifPresent(entries -> list = new ArrayList<>(entries.values()));
        index = Optional.empty();
        return list;
    }

    /**
     * A view that can be changed.
     *
     * @param put enters an element into the index, if there is none yet
     */
    Map<Object, E> asMap(BiConsumer<Map<Object, E>, E> put)
    {
        if (index.isEmpty()) {
            Map<Object, E> entries = new LinkedHashMap<>();
            list.forEach(element -> put.accept(entries, element));
            index = Optional.of(entries);
        }
        return index.orElseThrow();
    }
}

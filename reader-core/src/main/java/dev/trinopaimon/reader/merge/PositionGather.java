package dev.trinopaimon.reader.merge;

import dev.trinopaimon.files.blocks.BlockScatter;
import dev.trinopaimon.reader.engine.RecordPage;
import io.trino.spi.block.Block;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.type.Type;
import it.unimi.dsi.fastutil.ints.IntArrayList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/**
 * A list of rows from several pages, gathered into one block per channel a source at a time rather than row by row.
 */
final class PositionGather
{
    private final List<Source> sources = new ArrayList<>();
    private int[] sourceOfRun = new int[0];
    private int size;

    /**
     * @param rows where each of the positions goes
     */
    private record Source(IntFunction<Block> blocks, IntArrayList positions, IntArrayList rows) {}

    int size()
    {
        return size;
    }

    /**
     * @param run must name the same page in every call
     */
    void add(int run, RecordPage page, int position)
    {
        if (run >= sourceOfRun.length) {
            sourceOfRun = Arrays.copyOf(sourceOfRun, 2 * run + 1);
        }
        // The source plus one, so that zero means unseen
        if (sourceOfRun[run] == 0) {
            sourceOfRun[run] = addSource(page::block) + 1;
        }
        add(sourceOfRun[run] - 1, position);
    }

    int addSource(IntFunction<Block> blocks)
    {
        sources.add(new Source(blocks, new IntArrayList(), new IntArrayList()));
        return sources.size() - 1;
    }

    void add(int source, int position)
    {
        Source target = sources.get(source);
        target.positions().add(position);
        target.rows().add(size++);
    }

    ValueBlock gather(int channel, Type type)
    {
        return BlockScatter.combine(type, parts(channel), size);
    }

    List<BlockScatter.Part> parts(int channel)
    {
        List<BlockScatter.Part> parts = new ArrayList<>(sources.size());
        for (Source source : sources) {
            parts.add(BlockScatter.Part.of(source.blocks().apply(channel), source.positions().elements(), source.rows().elements(), source.rows().size()));
        }
        return parts;
    }
}

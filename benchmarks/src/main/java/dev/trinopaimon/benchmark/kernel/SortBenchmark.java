package dev.trinopaimon.benchmark.kernel;

import dev.trinopaimon.reader.merge.KeySorter;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import it.unimi.dsi.fastutil.ints.IntArrays;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

import static com.google.common.base.Verify.verify;

/**
 * Rows per second through the sort of a write buffer, beside a quicksort of positions that compares the key columns.
 */
@State(Scope.Thread)
@OperationsPerInvocation(SortBenchmark.ROWS)
public class SortBenchmark
{
    static final int ROWS = 500_000;

    @Param
    public KeyType keyType;
    @Param({"false", "true"})
    public boolean presorted;

    private Block[] keys;

    @Setup
    public void setUp()
    {
        LongStream numbers = new SplittableRandom(0).longs(ROWS, 0, ROWS * 10L);
        keys = keyType.blocks((presorted ? numbers.sorted() : numbers).toArray());
        verify(Arrays.equals(keySorter(), quicksort()), "The key sorter and the quicksort disagree");
    }

    @Benchmark
    public int[] keySorter()
    {
        return KeySorter.sort(keyType.fields(), IntStream.range(0, keys.length).toArray(), new Page(keys), Integer::compare).positions();
    }

    @Benchmark
    public int[] quicksort()
    {
        int[] positions = IntStream.range(0, ROWS).toArray();
        IntArrays.quickSort(positions, (left, right) -> {
            int order = keyType.compare(keys, left, keys, right);
            return order != 0 ? order : Integer.compare(left, right);
        });
        return positions;
    }
}

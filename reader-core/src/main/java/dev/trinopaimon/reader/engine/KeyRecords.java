package dev.trinopaimon.reader.engine;

import it.unimi.dsi.fastutil.ints.IntArrays;

import java.util.Arrays;

/**
 * The records of one key. The merger reuses this object, so it is valid only during the call that receives it.
 */
public final class KeyRecords
{
    // By run, so that a page is stored once and not for each of its records
    private RecordPage[] pages = new RecordPage[8];
    private int[] positions = new int[8];
    private int[] runs = new int[8];
    private int count;

    public int count()
    {
        return count;
    }

    public RecordPage page(int index)
    {
        return pages[runs[index]];
    }

    public int position(int index)
    {
        return positions[index];
    }

    /**
     * The index of the run that the record came from.
     */
    public int run(int index)
    {
        return runs[index];
    }

    public boolean isRetraction(int index)
    {
        return page(index).isRetraction(positions[index]);
    }

    public void clear()
    {
        count = 0;
    }

    /**
     * @param run must name the same page for all records of the key
     */
    public void add(int run, RecordPage page, int position)
    {
        if (run >= pages.length) {
            pages = Arrays.copyOf(pages, run * 2);
        }
        if (pages[run] != page) {
            pages[run] = page;
        }
        if (count == runs.length) {
            positions = Arrays.copyOf(positions, count * 2);
            runs = Arrays.copyOf(runs, count * 2);
        }
        runs[count] = run;
        positions[count] = position;
        count++;
    }

    public void remove(int index)
    {
        count--;
        System.arraycopy(runs, index + 1, runs, index, count - index);
        System.arraycopy(positions, index + 1, positions, index, count - index);
    }

    public void swapWithPrevious(int index)
    {
        IntArrays.swap(runs, index, index - 1);
        IntArrays.swap(positions, index, index - 1);
    }
}

package dev.trinopaimon.maintenance;

import dev.trinopaimon.format.testing.TextRows;

import java.util.List;
import java.util.stream.IntStream;

public final class LargeRows
{
    public static final int ROWS_PER_MEGABYTE = 64;

    private LargeRows() {}

    /**
     * Rows of consecutive keys and distinct values that start with the prefix. They have the given size in an uncompressed file.
     */
    public static List<List<Object>> of(int firstKey, int megabytes, String prefix)
    {
        String padding = "x".repeat((1 << 20) / ROWS_PER_MEGABYTE);
        return IntStream.range(firstKey, firstKey + megabytes * ROWS_PER_MEGABYTE).mapToObj(key -> TextRows.row(key, prefix + key + padding)).toList();
    }
}

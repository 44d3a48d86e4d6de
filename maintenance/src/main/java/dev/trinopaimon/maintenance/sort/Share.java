package dev.trinopaimon.maintenance.sort;

import com.google.common.primitives.Ints;
import dev.trinopaimon.format.semantics.TableSemantics;

import java.util.List;
import java.util.stream.IntStream;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * One of several jobs that read the same files and each keep a part of the rows. That repeats the reading, but spreads
 * the sorting and writing, which cost far more, without an exchange between the workers.
 */
public record Share(int index, int count)
{
    // Each share repeats the reading, and the list of files
    private static final int MAX_COUNT = 32;

    public Share
    {
        checkArgument(index >= 0 && index < count, "share %s is outside [0, %s)", index, count);
    }

    /**
     * Cuts some of a statement's input so that all threads have work, but no job has less than a file to write.
     */
    public static List<Share> cut(TableSemantics table, long bytes, long statementBytes, int parallelism, int limit)
    {
        long bytesPerJob = Math.max(1, Math.max(table.targetFileSize(), statementBytes / parallelism));
        int count = Math.clamp(bytes / bytesPerJob, 1, Ints.min(limit, parallelism, MAX_COUNT));
        return IntStream.range(0, count).mapToObj(index -> new Share(index, count)).collect(toImmutableList());
    }
}

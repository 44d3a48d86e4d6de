package dev.trinopaimon.files.io;

/**
 * Consecutive rows of a file, by physical position.
 */
public record RowSpan(long start, long count)
{
    public long end()
    {
        return start + count;
    }
}

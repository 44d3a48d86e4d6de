package dev.trinopaimon.format.semantics;

/**
 * Which files of a bucket a query reads, and which of them can hold records of the same key.
 */
public enum Visibility
{
    /**
     * A query reads all files. With a primary key, it merges those whose key ranges overlap.
     */
    ALL_LEVELS,
    /**
     * A query reads all files. Deletion vectors leave each key one record above level 0, so only level 0 causes a merge.
     */
    MERGED_LEVEL_ZERO,
    /**
     * A query leaves out level 0 and merges nothing. A new row appears when a compaction has lifted it.
     */
    ABOVE_LEVEL_ZERO;

    public boolean hidesLevelZero()
    {
        return switch (this) {
            case ALL_LEVELS, MERGED_LEVEL_ZERO -> false;
            case ABOVE_LEVEL_ZERO -> true;
        };
    }

    public boolean hasUniqueKeysAboveLevelZero()
    {
        return switch (this) {
            case ALL_LEVELS -> false;
            case MERGED_LEVEL_ZERO, ABOVE_LEVEL_ZERO -> true;
        };
    }
}

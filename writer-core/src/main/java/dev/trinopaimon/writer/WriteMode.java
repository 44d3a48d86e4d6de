package dev.trinopaimon.writer;

/**
 * What a statement does with the rows that its partitions already hold.
 */
public enum WriteMode
{
    APPEND,
    OVERWRITE,
    NEW_PARTITIONS_ONLY,
    CHANGE_ROWS,
}

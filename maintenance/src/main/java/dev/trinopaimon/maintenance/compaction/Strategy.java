package dev.trinopaimon.maintenance.compaction;

/**
 * How much of a bucket to compact.
 */
public enum Strategy
{
    /**
     * Everything: one run on the top level, or in an append table as few files as their target size allows.
     */
    FULL,
    /**
     * What the table's triggers call for.
     */
    MINOR,
}

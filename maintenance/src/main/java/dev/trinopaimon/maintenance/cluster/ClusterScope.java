package dev.trinopaimon.maintenance.cluster;

/**
 * How much of a bucket to cluster.
 */
public enum ClusterScope
{
    /**
     * All rows become one run.
     */
    EVERYTHING,
    /**
     * The files that are not clustered yet, with any runs that universal compaction would merge with them.
     */
    NEW_FILES,
    /**
     * Only what the table's compaction triggers call for.
     */
    TRIGGERED,
}

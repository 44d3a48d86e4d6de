package dev.trinopaimon.maintenance.health;

public sealed interface Remedy
{
    /**
     * A full compaction of the bucket's partition.
     */
    record Compact()
            implements Remedy {}

    /**
     * A new bucket count for the whole table.
     */
    record Rescale(int buckets)
            implements Remedy {}

    record RemoveConsumer(String id)
            implements Remedy {}
}

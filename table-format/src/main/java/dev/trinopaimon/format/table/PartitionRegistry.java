package dev.trinopaimon.format.table;

import dev.trinopaimon.format.model.Snapshot;

/**
 * Keeps a metastore's list of partitions in step with the commits to a table.
 */
public interface PartitionRegistry
{
    /**
     * For catalogs that have no such list.
     */
    PartitionRegistry NONE = new PartitionRegistry() {};

    /**
     * A failure stops the commit.
     */
    default void beforeCommit(Table table, Snapshot snapshot) {}

    default void afterCommit(Table table, Snapshot snapshot) {}
}

package dev.trinopaimon.format.catalog;

import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.snapshot.Snapshot;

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

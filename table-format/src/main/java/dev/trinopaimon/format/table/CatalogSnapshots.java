package dev.trinopaimon.format.table;

import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.storage.PublishRefusedException;
import dev.trinopaimon.format.store.SnapshotStore;
import io.airlift.log.Logger;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.util.Optional;

/**
 * Lets a table's catalog take part in its commits. A server decides them; a metastore only hears of their partitions.
 */
record CatalogSnapshots(Table table)
        implements SnapshotStore.Authority
{
    private static final Logger log = Logger.get(CatalogSnapshots.class);

    @Override
    public Optional<Snapshot> latest(SnapshotStore files)
    {
        return table.snapshotServer().map(server -> server.latest(table)).orElseGet(files::latestFile);
    }

    @Override
    public boolean publish(SnapshotStore files, Optional<Snapshot> parent, Snapshot snapshot)
            throws IOException
    {
        Optional<SnapshotServer> server = table.snapshotServer();
        if (server.isPresent()) {
            return server.orElseThrow().commit(table, parent, snapshot);
        }
        PartitionRegistry partitions = table.environment().services().partitions().orElse(PartitionRegistry.NONE);
        try {
            partitions.beforeCommit(table, snapshot);
        }
        catch (TrinoException e) {
            throw new PublishRefusedException("commit to table " + table.name(), e);
        }
        if (!files.publishFile(snapshot)) {
            return false;
        }
        try {
            partitions.afterCommit(table, snapshot);
        }
        catch (RuntimeException e) {
            log.warn(e, "Cannot update the partitions of table %s in the metastore", table.name());
        }
        return true;
    }
}

package dev.trinopaimon.format.table;

import dev.trinopaimon.format.model.Snapshot;

import java.io.IOException;
import java.util.Optional;

/**
 * A server that decides which snapshot is a table's latest, and writes the snapshot files itself.
 */
public interface SnapshotServer
{
    Optional<Snapshot> latest(Table table);

    /**
     * Returns false if the parent is no longer the latest.
     *
     * @throws IOException if the outcome is unknown
     */
    boolean commit(Table table, Optional<Snapshot> parent, Snapshot snapshot)
            throws IOException;

    /**
     * @param tag holds the target if that has expired
     */
    void rollBack(Table table, Snapshot target, Optional<String> tag);

    /**
     * @param tag of main, at which the branch starts; without one it is empty
     */
    void createBranch(Table main, String name, Optional<String> tag);

    void dropBranch(Table main, String name);
}

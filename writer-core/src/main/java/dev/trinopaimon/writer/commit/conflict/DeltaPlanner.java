package dev.trinopaimon.writer.commit.conflict;

import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.writer.commit.SnapshotDelta;
import dev.trinopaimon.writer.commit.TableState;

import java.util.Optional;

/**
 * Works out what a commit changes in the latest snapshot. It is asked again after each lost race for a snapshot id.
 */
public interface DeltaPlanner
{
    /**
     * Returns empty if there is nothing to commit, and throws a conflict if the change no longer applies.
     */
    Optional<SnapshotDelta> plan(TableState latest, TableSchema latestSchema);
}

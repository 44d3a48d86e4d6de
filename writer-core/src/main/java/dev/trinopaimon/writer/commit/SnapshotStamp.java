package dev.trinopaimon.writer.commit;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.model.CommitKind;
import dev.trinopaimon.format.model.Snapshot;

import java.util.Map;
import java.util.Optional;

/**
 * Gives the snapshots of a statement their properties.
 */
public interface SnapshotStamp
{
    SnapshotStamp NONE = (_, _) -> ImmutableMap.of();

    /**
     * Is asked at each attempt to commit, and may throw to refuse the parent.
     */
    Map<String, String> properties(Optional<Snapshot> parent, CommitKind kind);

    default SnapshotStamp and(SnapshotStamp other)
    {
        return (parent, kind) -> ImmutableMap.<String, String>builder().putAll(properties(parent, kind)).putAll(other.properties(parent, kind)).buildOrThrow();
    }
}

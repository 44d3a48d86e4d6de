package dev.trinopaimon.maintenance.health;

import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.table.Table;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Tells whether a streaming job writes a table, by the checkpoint numbers in its recent snapshots.
 */
public final class StreamingWriters
{
    /**
     * A job that has not committed for this long is taken to have stopped.
     */
    public static final Duration SILENCE = Duration.ofHours(1);
    private static final int MAX_SNAPSHOTS_READ = 50;

    private StreamingWriters() {}

    public static boolean isActive(Table table)
    {
        long since = Instant.now().minus(SILENCE).toEpochMilli();
        return Stream.iterate(table.snapshots().latest(), Optional::isPresent, snapshot -> table.snapshots().find(snapshot.orElseThrow().id() - 1))
                .map(Optional::orElseThrow)
                .limit(MAX_SNAPSHOTS_READ)
                .takeWhile(snapshot -> snapshot.timeMillis() >= since)
                .anyMatch(snapshot -> snapshot.commitIdentifier() != Snapshot.BATCH_COMMIT_IDENTIFIER);
    }
}

package dev.trinopaimon.maintenance.compaction;

import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Finds the partitions that nobody has written lately.
 */
public final class IdlePartitions
{
    private IdlePartitions() {}

    /**
     * Accepts those of the candidates that have files, none of them younger than {@code idleTime}.
     */
    public static Predicate<BinaryRow> among(Table table, Predicate<BinaryRow> candidates, Duration idleTime)
    {
        Map<BinaryRow, Long> lastWrites = new HashMap<>();
        table.snapshots().latest().ifPresent(snapshot -> SnapshotFiles.liveEntries(table, snapshot, bucket -> candidates.test(bucket.partition()))
                .forEach(entry -> lastWrites.merge(entry.bucket().partition(), entry.file().creationTime().orElse(0), Math::max)));
        // Creation times are wall-clock readings, stored as if they were UTC
        Instant now = LocalDateTime.now(table.semantics().zone()).toInstant(ZoneOffset.UTC);
        lastWrites.values().removeIf(millis -> Duration.between(Instant.ofEpochMilli(millis), now).compareTo(idleTime) < 0);
        return lastWrites::containsKey;
    }
}

package dev.trinopaimon.maintenance.health;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import dev.trinopaimon.format.options.ExpiryOptions;
import dev.trinopaimon.format.store.ConsumerStore;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.expire.SnapshotExpiry;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Finds the consumers that have stopped reading, and keep snapshots from expiring.
 */
public final class StaleConsumers
{
    private static final Duration IDLE_TIME = Duration.ofDays(1);

    private StaleConsumers() {}

    public static List<Finding> of(Table table)
    {
        ConsumerStore consumers = new ConsumerStore(table.location());
        List<String> idle = consumers.idleSince(Instant.now().minus(IDLE_TIME));
        if (idle.isEmpty() || table.options().get(ExpiryOptions.CONSUMER_CHANGELOG_ONLY)) {
            return ImmutableList.of();
        }
        List<Long> overdue = SnapshotExpiry.overdue(table, idle);
        ImmutableList.Builder<Finding> findings = ImmutableList.builder();
        Maps.filterKeys(consumers.nextSnapshots(), idle::contains).forEach((id, next) -> {
            long held = overdue.stream().filter(snapshot -> snapshot >= next).count();
            if (held > 0) {
                findings.add(new Finding(
                        Verdict.STALE_CONSUMER,
                        "Consumer '%s' has not read for over a day, and keeps %s snapshots from expiring. Once it is removed, its job cannot resume where it stopped.".formatted(id, held),
                        Optional.of(new Remedy.RemoveConsumer(id))));
            }
        });
        return findings.build();
    }
}

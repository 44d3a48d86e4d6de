package dev.trinopaimon.maintenance.expire;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.options.ExpiryOptions;
import dev.trinopaimon.format.store.ConsumerStore;
import dev.trinopaimon.format.store.TableFiles;

import java.time.Instant;
import java.util.List;

/**
 * Removes the consumers that have been idle for longer than {@code consumer.expiration-time}.
 */
public final class ConsumerExpiry
{
    private ConsumerExpiry() {}

    public static List<String> due(TableFiles table)
    {
        return table.options().find(ExpiryOptions.CONSUMER_EXPIRATION_TIME).map(idle -> new ConsumerStore(table.location()).idleSince(Instant.now().minus(idle))).orElse(ImmutableList.of());
    }

    public static int run(TableFiles table)
    {
        List<String> due = due(table);
        due.forEach(new ConsumerStore(table.location())::delete);
        return due.size();
    }
}

package dev.trinopaimon.plugin.procedure;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * Admits the jobs of a node in order: one per core, and only as many as fit in memory together. A job that runs alone
 * may be of any size.
 */
@SuppressWarnings("CollectionUndefinedEquality") // tickets are compared by identity
final class JobSlots
{
    // Each ticket with the memory that its job expects to need
    private final Map<CompletableFuture<Void>, Long> holders = new HashMap<>();
    private final SequencedMap<CompletableFuture<Void>, Long> waiters = new LinkedHashMap<>();
    private final int capacity;
    private final long maxBytes;

    JobSlots(int capacity, long maxBytes)
    {
        checkArgument(capacity > 0, "capacity must be positive: %s", capacity);
        this.capacity = capacity;
        this.maxBytes = maxBytes;
    }

    /**
     * Returns a ticket that completes when the job may run. It must be released, whether it has completed or not.
     */
    CompletableFuture<Void> request(long expectedBytes)
    {
        CompletableFuture<Void> ticket = new CompletableFuture<>();
        synchronized (this) {
            waiters.put(ticket, expectedBytes);
        }
        grantFreeSlots();
        return ticket;
    }

    void release(CompletableFuture<Void> ticket)
    {
        synchronized (this) {
            holders.remove(ticket);
            waiters.remove(ticket);
        }
        grantFreeSlots();
    }

    private void grantFreeSlots()
    {
        List<CompletableFuture<Void>> granted = new ArrayList<>();
        synchronized (this) {
            while (!waiters.isEmpty() && hasRoom(waiters.firstEntry().getValue())) {
                Map.Entry<CompletableFuture<Void>, Long> next = waiters.pollFirstEntry();
                holders.put(next.getKey(), next.getValue());
                granted.add(next.getKey());
            }
        }
        // Outside the lock, because it runs the engine's callbacks
        granted.forEach(ticket -> ticket.complete(null));
    }

    private boolean hasRoom(long bytes)
    {
        return holders.isEmpty() || (holders.size() < capacity && bytes + holders.values().stream().mapToLong(Long::longValue).sum() <= maxBytes);
    }
}

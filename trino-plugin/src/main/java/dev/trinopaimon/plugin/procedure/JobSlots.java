package dev.trinopaimon.plugin.procedure;

import com.google.common.collect.Sets;

import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * Limits the jobs that a node runs at once. The engine starts several splits per core, and each job buffers a whole row
 * group, so running them all would multiply the memory and gain nothing.
 */
@SuppressWarnings("CollectionUndefinedEquality") // tickets are compared by identity
final class JobSlots
{
    private final Set<CompletableFuture<Void>> holders = Sets.newIdentityHashSet();
    private final SequencedSet<CompletableFuture<Void>> waiters = new LinkedHashSet<>();
    private final int capacity;

    JobSlots(int capacity)
    {
        checkArgument(capacity > 0, "capacity must be positive: %s", capacity);
        this.capacity = capacity;
    }

    /**
     * Returns a ticket that completes when it holds a slot.
     */
    CompletableFuture<Void> request()
    {
        CompletableFuture<Void> ticket = new CompletableFuture<>();
        synchronized (this) {
            waiters.add(ticket);
        }
        grantFreeSlot();
        return ticket;
    }

    /**
     * Gives up the slot, or the wait for it. It may be called more than once.
     */
    void release(CompletableFuture<Void> ticket)
    {
        synchronized (this) {
            holders.remove(ticket);
            waiters.remove(ticket);
        }
        grantFreeSlot();
    }

    private void grantFreeSlot()
    {
        CompletableFuture<Void> ticket;
        synchronized (this) {
            if (holders.size() == capacity || waiters.isEmpty()) {
                return;
            }
            ticket = waiters.removeFirst();
            holders.add(ticket);
        }
        // Outside the lock, because it runs the engine's callbacks
        ticket.complete(null);
    }
}

package dev.trinopaimon.files.io;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Thread-safe totals of {@link ReadCounter}s.
 */
public final class ReadMetrics
{
    private final AtomicLongArray totals = new AtomicLongArray(ReadCounter.values().length);

    @SuppressWarnings("EnumOrdinal")
    public void add(ReadCounter counter, long amount)
    {
        totals.addAndGet(counter.ordinal(), amount);
    }

    @SuppressWarnings("EnumOrdinal")
    public long get(ReadCounter counter)
    {
        return totals.get(counter.ordinal());
    }
}

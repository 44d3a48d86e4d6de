package dev.trinopaimon.files.io;

import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.spi.connector.MemoryContext;

import java.util.concurrent.atomic.AtomicLong;

import static io.trino.memory.context.AggregatedMemoryContext.newSimpleAggregatedMemoryContext;

/**
 * Where a read accounts for its memory and its work.
 *
 * @param smallFileBytes the size up to which a data file is fetched whole
 */
public record ReadContext(AggregatedMemoryContext memory, ReadMetrics metrics, long smallFileBytes)
{
    private static final long REPORTED_STEP = 1 << 20;
    // Up to this size, one request costs less than separate ones for footer, indexes and columns
    public static final long DEFAULT_SMALL_FILE_BYTES = 512 * 1024;

    public ReadContext(AggregatedMemoryContext memory, ReadMetrics metrics)
    {
        this(memory, metrics, DEFAULT_SMALL_FILE_BYTES);
    }

    /**
     * Reports growth as it happens, so that a merge which opens many files meets its limit before it has them all.
     * The caller reports the exact total between pages.
     */
    public static ReadContext reportingTo(MemoryContext engine)
    {
        AtomicLong reported = new AtomicLong();
        MemoryContext growth = bytes -> {
            if (bytes > reported.get() + REPORTED_STEP) {
                engine.setBytes(bytes);
                reported.set(bytes);
            }
        };
        return new ReadContext(AggregatedMemoryContext.newAggregatedMemoryContext(growth), new ReadMetrics());
    }

    public ReadContext withSmallFileBytes(long bytes)
    {
        return new ReadContext(memory, metrics, bytes);
    }

    public static ReadContext unaccounted()
    {
        return new ReadContext(newSimpleAggregatedMemoryContext(), new ReadMetrics());
    }
}

package dev.trinopaimon.files.io;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.memory.NodeMemory;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.memory.context.MemoryReservationHandler;
import io.trino.spi.connector.MemoryContext;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Where a read accounts for its memory and its work, and how it fetches the start of its files.
 */
public record ReadContext(AggregatedMemoryContext memory, ReadMetrics metrics, FileTails tails)
{
    private static final long REPORTED_STEP = 1 << 20;

    public ReadContext(AggregatedMemoryContext memory, ReadMetrics metrics)
    {
        this(memory, metrics, new FileTails(FileCache.NONE, Optional.empty()));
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

    public ReadContext withTails(FileTails other)
    {
        return new ReadContext(memory, metrics, other);
    }

    /**
     * For a read that Trino cannot count. Its memory goes back to the node as its readers are closed.
     */
    public static ReadContext onNode(NodeMemory memory, TableName table)
    {
        NodeMemory.Reservation reservation = memory.forStep("reading the files of table " + table);
        MemoryReservationHandler handler = new MemoryReservationHandler()
        {
            private long bytes;

            @Override
            public ListenableFuture<Void> reserveMemory(String tag, long delta)
            {
                reservation.setBytes(bytes + delta);
                bytes += delta;
                return Futures.immediateVoidFuture();
            }

            @Override
            public boolean tryReserveMemory(String tag, long delta)
            {
                return reserveMemory(tag, delta).isDone();
            }
        };
        return new ReadContext(AggregatedMemoryContext.newRootAggregatedMemoryContext(handler, 0), new ReadMetrics());
    }
}

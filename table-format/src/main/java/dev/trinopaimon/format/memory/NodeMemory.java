package dev.trinopaimon.format.memory;

import com.google.common.annotations.VisibleForTesting;
import io.airlift.units.DataSize;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * The budget of a node for the memory that Trino cannot count. It knows three kinds of {@link Reservation}:
 * <ul>
 * <li>Write buffers share equally what the other two kinds leave, and spill when they are over their share.
 * <li>Indexes and open files may grow up to the limit.
 * <li>Steps of work, such as a compaction, may fill half of it. Only the thread that began first may go on to the limit.
 * Otherwise many steps could each get a part of what they need, and none could finish.
 * </ul>
 * A request that does not fit waits while the others make progress. If nothing moves, one of the waiting requests fails,
 * and its memory lets the rest go on.
 */
public final class NodeMemory
{
    private static final long HEAP = Runtime.getRuntime().maxMemory();
    // The headroom that Trino leaves by default for memory that it does not count
    public static final long DEFAULT_LIMIT = HEAP * 30 / 100;
    public static final long DEFAULT_BUFFER_LIMIT = HEAP * 15 / 100;

    private static final Duration MAX_STALL = Duration.ofSeconds(10);
    private static final int MAX_STALLS_PER_WAIT = 30;
    private static final Ledger PROCESS = new Ledger();

    private final Ledger ledger;
    private final long limit;
    private final long bufferLimit;
    private final long stallNanos;

    /**
     * All catalogs of a process share one heap, so their limits apply to the same reservations.
     */
    public static NodeMemory ofProcess(long limit, long bufferLimit)
    {
        return new NodeMemory(PROCESS, limit, bufferLimit, MAX_STALL);
    }

    @VisibleForTesting
    public static NodeMemory isolated(long limit, long bufferLimit, Duration maxStall)
    {
        return new NodeMemory(new Ledger(), limit, bufferLimit, maxStall);
    }

    private NodeMemory(Ledger ledger, long limit, long bufferLimit, Duration maxStall)
    {
        this.ledger = ledger;
        this.limit = limit;
        this.bufferLimit = bufferLimit;
        this.stallNanos = maxStall.toNanos();
    }

    public long limit()
    {
        return limit;
    }

    /**
     * @param spill brings the buffer within its share. It is called on a thread of its own, since the writer may be waiting for rows.
     */
    public Reservation forBuffer(Runnable spill)
    {
        return new Reservation(Kind.BUFFER, "", spill);
    }

    /**
     * For an index or an open file, which may be held for as long as its statement runs.
     *
     * @param purpose completes "Not enough memory for"
     */
    public Reservation forStatement(String purpose)
    {
        return new Reservation(Kind.STATEMENT, purpose, () -> {});
    }

    /**
     * For work that one thread does from start to end, without waiting for rows.
     */
    public Reservation forStep(String purpose)
    {
        return new Reservation(Kind.STEP, purpose, () -> {});
    }

    public long bufferedBytes()
    {
        return sum(reservation -> reservation.kind == Kind.BUFFER);
    }

    /**
     * The memory that no spill can free.
     */
    public long requiredBytes()
    {
        return sum(reservation -> reservation.kind != Kind.BUFFER);
    }

    public int waitingThreads()
    {
        synchronized (ledger) {
            return ledger.waiting;
        }
    }

    private long sum(Predicate<Reservation> filter)
    {
        synchronized (ledger) {
            return ledger.open.stream().filter(filter).mapToLong(reservation -> reservation.bytes).sum();
        }
    }

    /**
     * Returns the share of one buffer. If the buffers hold too much, it has those above their share spill.
     */
    private long balanceBuffers(Reservation caller)
    {
        List<Reservation> buffers = ledger.open.stream().filter(reservation -> reservation.kind == Kind.BUFFER).toList();
        // Writers must be able to go on, however little is left
        long capacity = Math.clamp(limit - requiredBytes(), Math.min(limit, bufferLimit) / 8, bufferLimit);
        long share = capacity / Math.max(1, buffers.size());
        if (bufferedBytes() > capacity) {
            for (Reservation buffer : buffers) {
                if (!buffer.equals(caller) && buffer.bytes > share && !buffer.spilling) {
                    buffer.spilling = true;
                    Thread.ofVirtual().name("paimon-spill").start(buffer.spill);
                }
            }
        }
        return share;
    }

    private enum Kind
    {
        BUFFER, STATEMENT, STEP
    }

    private static final class Ledger
    {
        // Weak, so that an owner which is dropped without a release does not shrink the budget for good
        private final Set<Reservation> open = Collections.newSetFromMap(new WeakHashMap<>());
        private int waiting;
        private volatile long lastProgress = System.nanoTime();
    }

    /**
     * The memory of one owner. It may be used again after it was closed.
     */
    public final class Reservation
            implements AutoCloseable
    {
        private final Kind kind;
        private final String purpose;
        private final Runnable spill;
        private volatile long bytes;
        private boolean spilling;
        private long thread;
        private long startTime;

        private Reservation(Kind kind, String purpose, Runnable spill)
        {
            this.kind = kind;
            this.purpose = purpose;
            this.spill = spill;
        }

        /**
         * Records what a buffer holds, and returns what it may hold.
         */
        public long share(long held)
        {
            synchronized (ledger) {
                ledger.open.add(this);
                bytes = held;
                spilling = false;
                return balanceBuffers(this);
            }
        }

        /**
         * Waits until the memory is free, or throws Trino's memory error. Shrinking does neither.
         */
        public void setBytes(long wanted)
        {
            if (isSmallChange(wanted)) {
                return;
            }
            synchronized (ledger) {
                if (ledger.open.add(this)) {
                    thread = Thread.currentThread().threadId();
                    startTime = System.nanoTime();
                }
                try {
                    awaitRoom(wanted);
                    bytes = wanted;
                }
                finally {
                    changed();
                }
            }
        }

        /**
         * Like {@link #setBytes}, but returns false in place of waiting.
         */
        public boolean trySetBytes(long wanted)
        {
            if (isSmallChange(wanted)) {
                return true;
            }
            synchronized (ledger) {
                boolean granted = mayHave(wanted);
                if (granted) {
                    setBytes(wanted);
                }
                return granted;
            }
        }

        @Override
        public void close()
        {
            setBytes(0);
            if (kind == Kind.BUFFER) {
                synchronized (ledger) {
                    ledger.open.remove(this);
                }
            }
        }

        /**
         * Readers report every page. Such changes count as progress, but are not worth taking the lock for.
         */
        private boolean isSmallChange(long wanted)
        {
            if (wanted != bytes) {
                ledger.lastProgress = System.nanoTime();
            }
            return wanted == bytes || (wanted > 0 && bytes > 0 && Math.abs(wanted - bytes) < limit / 1024);
        }

        private void changed()
        {
            if (bytes == 0) {
                ledger.open.remove(this);
            }
            balanceBuffers(this);
            ledger.notifyAll();
        }

        private void awaitRoom(long wanted)
        {
            long start = System.nanoTime();
            while (!mayHave(wanted)) {
                long now = System.nanoTime();
                if (wanted > limit) {
                    throw failure(wanted);
                }
                if (now - ledger.lastProgress > stallNanos || now - start > stallNanos * MAX_STALLS_PER_WAIT) {
                    // The other waiting threads get time to see what comes of this
                    ledger.lastProgress = now;
                    if (requiredBytes() - bytes + wanted > limit) {
                        throw failure(wanted);
                    }
                    // The first step does not move, so this one takes its place
                    startTime = firstStep().orElse(this).startTime - 1;
                    return;
                }
                ledger.waiting++;
                try {
                    TimeUnit.NANOSECONDS.timedWait(ledger, stallNanos / 10);
                }
                catch (InterruptedException _) {
                    Thread.currentThread().interrupt();
                    throw failure(wanted);
                }
                finally {
                    ledger.waiting--;
                }
            }
        }

        private boolean mayHave(long wanted)
        {
            if (wanted <= bytes) {
                return true;
            }
            long total = requiredBytes() - bytes + wanted;
            // A small step does not queue behind a large one
            return total <= limit && (kind != Kind.STEP || total <= limit / 2 || wanted <= limit / 32 || firstStep().map(first -> first.thread == thread).orElse(true));
        }

        private Optional<Reservation> firstStep()
        {
            return ledger.open.stream().filter(reservation -> reservation.kind == Kind.STEP).min(Comparator.comparingLong(reservation -> reservation.startTime));
        }

        private TrinoException failure(long wanted)
        {
            return new TrinoException(
                    StandardErrorCode.EXCEEDED_LOCAL_MEMORY_LIMIT,
                    "Not enough memory for %s: it needs at least %s, other work holds %s, and the limit of the node is %s; run fewer writes at once or raise paimon.max-node-memory"
                            .formatted(purpose, DataSize.succinctBytes(wanted), DataSize.succinctBytes(requiredBytes() - bytes), DataSize.succinctBytes(limit)));
        }
    }
}

package dev.trinopaimon.format.storage;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.trinopaimon.format.TableErrors;
import io.opentelemetry.context.Context;
import io.trino.filesystem.Location;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/**
 * Work that waits for a store. On a remote store it starts at once on a thread of its own, so that several requests share one
 * round trip. On a local disk a request costs less than a thread, so it runs when its result is first asked for.
 */
public final class Pending<T>
{
    private static final int MAX_IN_FLIGHT = 8;

    private final Location location;
    private final FutureTask<T> task;

    /**
     * @param location where the work sends its requests
     */
    public static <T> Pending<T> start(Location location, Supplier<T> work)
    {
        Pending<T> pending = new Pending<>(location, ReadAhead.carryOver(work));
        if (!Locations.isLocal(location)) {
            Thread.ofVirtual().name("paimon-request").start(Context.current().wrap((Runnable) pending.task));
        }
        return pending;
    }

    /**
     * Keeps the order of the items, and works on a few at a time if the store is remote.
     */
    public static <T, R> Stream<R> map(Location location, Stream<T> items, Function<T, R> work)
    {
        return Locations.isLocal(location) ? items.map(work) : items.gather(Gatherers.mapConcurrent(MAX_IN_FLIGHT, work));
    }

    private Pending(Location location, Supplier<T> work)
    {
        this.location = location;
        this.task = new FutureTask<>(work::get);
    }

    /**
     * Returns the result, or throws what the work threw.
     */
    public T get()
    {
        if (Locations.isLocal(location)) {
            task.run();
        }
        try {
            return task.get();
        }
        catch (ExecutionException e) {
            Throwables.throwIfUnchecked(e.getCause());
            throw new IllegalStateException(e.getCause());
        }
        catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw TableErrors.storeFailure("wait for " + location, e);
        }
    }

    /**
     * Waits until no request of the work is under way, whatever its outcome.
     */
    public void settle()
    {
        if (Locations.isLocal(location)) {
            return;
        }
        try {
            Uninterruptibles.getUninterruptibly(task);
        }
        catch (ExecutionException _) {
            // Only those who ask for the result hear of a failure
        }
    }
}

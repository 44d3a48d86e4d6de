package dev.trinopaimon.catalogs;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import dev.trinopaimon.format.TableName;
import io.airlift.log.Logger;
import io.trino.spi.TrinoException;

import java.time.Duration;
import java.util.function.BooleanSupplier;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_CATALOG_ERROR;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;

/**
 * How long to wait for a table's lock, and how often to ask.
 */
public record LockWait(Duration timeout, Duration maxSleep)
{
    private static final Duration FIRST_SLEEP = Duration.ofMillis(20);

    public void await(TableName name, BooleanSupplier acquired)
    {
        Stopwatch stopwatch = Stopwatch.createStarted();
        Duration sleep = FIRST_SLEEP;
        while (!acquired.getAsBoolean()) {
            Duration remaining = timeout.minus(stopwatch.elapsed());
            if (!remaining.isPositive()) {
                throw new TrinoException(TRANSACTION_CONFLICT, "another writer has held the lock of %s for longer than lock-acquire-timeout (%s ms)".formatted(name, timeout.toMillis()));
            }
            try {
                Thread.sleep(Comparators.min(Comparators.min(sleep, maxSleep), remaining));
            }
            catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new TrinoException(PAIMON_CATALOG_ERROR, "interrupted while waiting for the lock of " + name, e);
            }
            sleep = Comparators.min(sleep.multipliedBy(2), maxSleep);
        }
    }

    /**
     * Runs a release even on a cancelled statement's thread, because others would wait for the lock to expire.
     */
    public static void release(TableName name, Runnable release)
    {
        boolean interrupted = Thread.interrupted();
        try {
            release.run();
        }
        catch (RuntimeException e) {
            Logger.get(LockWait.class).warn(e, "Cannot release the lock of table %s", name);
        }
        finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}

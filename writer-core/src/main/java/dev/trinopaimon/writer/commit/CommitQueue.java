package dev.trinopaimon.writer.commit;

import com.google.common.collect.MapMaker;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.store.TableFiles;

import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * A fair lock per table branch. Commits from this coordinator queue here, so they do not compete for the same snapshot id.
 * It does not exclude other processes: publishing a snapshot does.
 */
public final class CommitQueue
{
    private static final ConcurrentMap<TablePaths, Lock> LOCKS = new MapMaker().weakValues().makeMap();

    private CommitQueue() {}

    public static <T> T inTurn(TableFiles table, Supplier<T> change)
    {
        Lock lock = LOCKS.computeIfAbsent(table.location().paths(), _ -> new ReentrantLock(true));
        try {
            lock.lockInterruptibly();
        }
        catch (InterruptedException e) {
            throw CommitErrors.interrupted(table.semantics(), e);
        }
        try {
            return change.get();
        }
        finally {
            lock.unlock();
        }
    }
}

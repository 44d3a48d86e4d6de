package dev.trinopaimon.catalogs.jdbc;

import com.google.common.base.Stopwatch;
import dev.trinopaimon.catalogs.LockWait;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.CatalogLock;
import io.trino.spi.TrinoException;

import java.time.Duration;

/**
 * A row in {@code paimon_distributed_locks}, which anyone may delete once it has expired.
 */
record JdbcLock(JdbcDatabase database, String catalogKey, LockWait waiting)
        implements CatalogLock
{
    // Far longer than publishing takes, even if the wait for the lock is short
    private static final Duration LEASE = Duration.ofMinutes(8);

    @Override
    public Held acquire(TableName name)
    {
        String id = "%s.%s.%s".formatted(catalogKey, name.database(), name.table());
        waiting.await(name, () -> tryLock(name, id));
        Stopwatch held = Stopwatch.createStarted();
        return () -> LockWait.release(name, () -> {
            // The row has no owner, so after its expiry it may be another writer's
            if (held.elapsed().compareTo(LEASE) < 0) {
                database.run("unlock table " + name, session -> session.update("DELETE FROM paimon_distributed_locks WHERE lock_id = ?", id));
            }
        });
    }

    private boolean tryLock(TableName name, String id)
    {
        try {
            return database.tryInsert("lock table " + name, session -> {
                session.update("DELETE FROM paimon_distributed_locks WHERE lock_id = ? AND %s > expire_time_seconds".formatted(database.dialect().lockAgeSeconds()), id);
                return session.query("SELECT lock_id FROM paimon_distributed_locks WHERE lock_id = ?", id).isEmpty()
                        && session.update("INSERT INTO paimon_distributed_locks (lock_id, expire_time_seconds) VALUES (?, ?)", id, LEASE.toSeconds()) == 1;
            });
        }
        catch (TrinoException e) {
            // Rivals for a row that has just been deleted can deadlock
            if (JdbcDatabase.hasState(e, JdbcDatabase.ROLLED_BACK)) {
                return false;
            }
            throw e;
        }
    }
}

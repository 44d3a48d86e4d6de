package dev.trinopaimon.catalogs.hive;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.catalogs.LockWait;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.CatalogLock;
import io.trino.hive.thrift.metastore.CheckLockRequest;
import io.trino.hive.thrift.metastore.DataOperationType;
import io.trino.hive.thrift.metastore.LockComponent;
import io.trino.hive.thrift.metastore.LockLevel;
import io.trino.hive.thrift.metastore.LockRequest;
import io.trino.hive.thrift.metastore.LockResponse;
import io.trino.hive.thrift.metastore.LockState;
import io.trino.hive.thrift.metastore.LockType;
import io.trino.hive.thrift.metastore.UnlockRequest;

/**
 * An exclusive table lock of the metastore's transaction manager. It is held too briefly to need heartbeats.
 */
record HiveLock(ThriftClient thrift, LockWait waiting, String host)
        implements CatalogLock
{
    @Override
    public Held acquire(TableName name)
    {
        LockComponent table = new LockComponent(LockType.EXCLUSIVE, LockLevel.TABLE, name.database()).setTablename(name.table()).setOperationType(DataOperationType.NO_TXN);
        LockResponse response = thrift.write("lock table " + name, client -> client.lock(new LockRequest(ImmutableList.of(table), System.getProperty("user.name"), host)));
        long id = response.getLockid();
        Held held = () -> LockWait.release(name, () -> thrift.read("unlock table " + name, client -> {
            client.unlock(new UnlockRequest(id));
            return id;
        }));
        try {
            waiting.await(name, () -> response.getState() == LockState.ACQUIRED
                    || thrift.read("lock table " + name, client -> client.checkLock(new CheckLockRequest(id))).getState() == LockState.ACQUIRED);
            return held;
        }
        catch (RuntimeException e) {
            // A request that stays in the queue would block those behind it
            held.close();
            throw e;
        }
    }
}

package dev.trinopaimon.format.catalog;

import dev.trinopaimon.format.TableName;

/**
 * The lock that Paimon's writers hold while they publish a table's snapshot or schema. It is not reentrant.
 */
public interface CatalogLock
{
    Held acquire(TableName name);

    interface Held
            extends AutoCloseable
    {
        /**
         * Never fails: a lock that cannot be released expires.
         */
        @Override
        void close();
    }
}

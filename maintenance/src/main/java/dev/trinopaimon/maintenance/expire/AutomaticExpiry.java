package dev.trinopaimon.maintenance.expire;

import dev.trinopaimon.format.options.ExpiryOptions;
import dev.trinopaimon.format.table.Table;

/**
 * The expiry of snapshots by the table's own options.
 */
public final class AutomaticExpiry
{
    private static final HistoryDigests DIGESTS = HistoryDigests.withMaximumBytes(32 << 20);

    private AutomaticExpiry() {}

    /**
     * As much as may follow one commit. Returns the number of expired snapshots.
     */
    public static int run(Table table)
    {
        return run(table, table.options().get(ExpiryOptions.SNAPSHOT_EXPIRE_LIMIT));
    }

    public static int run(Table table, int limit)
    {
        return StartTags.mayRejoinMain(table) ? 0 : SnapshotExpiry.run(table, Retention.ofSnapshots(table.semantics()), limit, DIGESTS).snapshots();
    }

    /**
     * None on a branch that may be fast-forwarded, since that needs all of its snapshots.
     */
    public static int countDue(Table table)
    {
        return StartTags.mayRejoinMain(table) ? 0 : SnapshotExpiry.overdue(table, ConsumerExpiry.due(table.files())).size();
    }
}

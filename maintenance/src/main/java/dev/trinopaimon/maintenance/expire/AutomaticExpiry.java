package dev.trinopaimon.maintenance.expire;

import dev.trinopaimon.format.options.ExpiryOptions;
import dev.trinopaimon.format.options.Operation;
import dev.trinopaimon.format.options.WriteOptions;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.iceberg.IcebergMirror;

/**
 * The expiry that follows each commit, by the table's options.
 */
public final class AutomaticExpiry
{
    private static final HistoryDigests DIGESTS = HistoryDigests.withMaximumBytes(32 << 20);

    private AutomaticExpiry() {}

    public static void run(Table table)
    {
        // First, so that Iceberg's readers have moved on before any file goes
        IcebergMirror.update(table);
        if (table.options().get(WriteOptions.WRITE_ONLY) || table.semantics().findRefusal(Operation.DELETE_FILES).isPresent()) {
            return;
        }
        TagRemoval.removeExpired(table);
        // A fast-forward needs every snapshot of the branch
        if (!StartTags.mayRejoinMain(table)) {
            SnapshotExpiry.run(table, Retention.ofSnapshots(table.semantics()), table.options().get(ExpiryOptions.SNAPSHOT_EXPIRE_LIMIT), DIGESTS);
        }
    }
}

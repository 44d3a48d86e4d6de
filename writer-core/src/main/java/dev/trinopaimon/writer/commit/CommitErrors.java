package dev.trinopaimon.writer.commit;

import com.google.common.base.Throwables;
import dev.trinopaimon.format.catalog.StagingArea;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.table.Table;
import io.trino.spi.TrinoException;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_ERROR;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_UNKNOWN;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;

public final class CommitErrors
{
    private CommitErrors() {}

    public static TrinoException conflict(TableSemantics table, String reason)
    {
        return new TrinoException(TRANSACTION_CONFLICT, "Cannot commit to table %s: %s. Nothing was committed; run the statement again".formatted(table.name(), reason));
    }

    public static TrinoException conflict(TableSemantics table, BucketId bucket, String reason)
    {
        String partition = table.partitionNames().path(bucket.partition());
        return conflict(table, "%s in bucket %s%s".formatted(reason, bucket.bucket(), partition.isEmpty() ? "" : " of partition " + partition));
    }

    public static boolean isConflict(TrinoException failure)
    {
        return failure.getErrorCode().equals(TRANSACTION_CONFLICT.toErrorCode());
    }

    public static TrinoException unknown(TableSemantics table, Snapshot snapshot, Exception cause)
    {
        return new TrinoException(
                PAIMON_COMMIT_UNKNOWN,
                "The outcome of a commit to table %s is unknown: %s. It took effect if snapshot %s has commit user %s. Its files were kept"
                        .formatted(table.name(), cause.getMessage(), snapshot.id(), snapshot.commitUser()),
                cause);
    }

    /**
     * For a write that is committed but invisible: reads of the table skip level 0, and the compaction that lifts its files failed.
     */
    public static TrinoException hidden(Table table, RuntimeException cause)
    {
        // A conflict's message says to run the statement again, which would write the rows twice
        String reason = cause instanceof TrinoException failure && isConflict(failure) ? "other commits came first" : Throwables.getRootCause(cause).toString();
        if (StagingArea.holds(table)) {
            // A new table is published only if its commit succeeds
            return new TrinoException(PAIMON_COMMIT_ERROR, "Cannot create table %s: the compaction of its rows failed: %s".formatted(table.name(), reason), cause);
        }
        // This error code tells clients not to run the statement again
        return new TrinoException(
                PAIMON_COMMIT_UNKNOWN,
                "The changes to table %s are committed and must not be written again, but queries may not show them until you run compact. The compaction that shows them failed: %s".formatted(table.name(), reason),
                cause);
    }

    public static TrinoException interrupted(TableSemantics table, InterruptedException cause)
    {
        Thread.currentThread().interrupt();
        return new TrinoException(PAIMON_COMMIT_ERROR, "Cannot commit to table %s: interrupted while waiting for other commits".formatted(table.name()), cause);
    }
}

package dev.trinopaimon.plugin.metrics;

import dev.trinopaimon.format.model.CommitKind;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.writer.commit.CommitListener;
import dev.trinopaimon.writer.commit.CommitResult;
import io.airlift.stats.TimeStat;
import io.trino.spi.TrinoException;
import org.weakref.jmx.Managed;
import org.weakref.jmx.Nested;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_UNKNOWN;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;

/**
 * The commits of this catalog, and the compactions among them. They happen on the coordinator.
 */
public final class CommitStats
        implements CommitListener
{
    private final LongAdder commits = new LongAdder();
    private final LongAdder conflicts = new LongAdder();
    private final LongAdder unknownOutcomes = new LongAdder();
    private final LongAdder failures = new LongAdder();
    private final LongAdder compactions = new LongAdder();
    private final LongAdder compactionDroppedRecords = new LongAdder();
    private final LongAdder compactionLostBuckets = new LongAdder();
    private final TimeStat time = new TimeStat(TimeUnit.MILLISECONDS);

    @Override
    public void committed(CommitResult result, Duration elapsed)
    {
        if (!result.snapshots().isEmpty()) {
            commits.increment();
            time.addNanos(elapsed.toNanos());
        }
        for (Snapshot snapshot : result.snapshots()) {
            if (snapshot.commitKind() == CommitKind.COMPACT) {
                compactions.increment();
                compactionDroppedRecords.add(-snapshot.deltaRecordCount().orElse(0));
            }
        }
        compactionLostBuckets.add(result.lostCompactions().size());
    }

    @Override
    public void failed(RuntimeException failure)
    {
        LongAdder counter = switch (failure) {
            case TrinoException e when e.getErrorCode().equals(TRANSACTION_CONFLICT.toErrorCode()) -> conflicts;
            case TrinoException e when e.getErrorCode().equals(PAIMON_COMMIT_UNKNOWN.toErrorCode()) -> unknownOutcomes;
            default -> failures;
        };
        counter.increment();
    }

    @Managed(description = "Commits that made at least one snapshot")
    public long getCommits()
    {
        return commits.sum();
    }

    @Managed(description = "Commits refused because another one changed the same rows or files")
    public long getConflicts()
    {
        return conflicts.sum();
    }

    @Managed(description = "Commits that ended in PAIMON_COMMIT_UNKNOWN")
    public long getUnknownOutcomes()
    {
        return unknownOutcomes.sum();
    }

    @Managed(description = "Commits that failed for another reason")
    public long getFailures()
    {
        return failures.sum();
    }

    @Managed(description = "COMPACT snapshots made by writes and procedures")
    public long getCompactions()
    {
        return compactions.sum();
    }

    @Managed(description = "Records that those compactions removed")
    public long getCompactionDroppedRecords()
    {
        return compactionDroppedRecords.sum();
    }

    @Managed(description = "Buckets whose compaction was discarded because another commit came first")
    public long getCompactionLostBuckets()
    {
        return compactionLostBuckets.sum();
    }

    @Managed
    @Nested
    public TimeStat getTime()
    {
        return time;
    }
}

package dev.trinopaimon.writer.commit;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.table.Table;

import java.util.List;
import java.util.function.BiConsumer;

/**
 * The maintenance that follows a commit. A failing hook never undoes the commit. Its failure is logged, or thrown if it leaves rows invisible.
 *
 * @param afterCommit runs once after a statement has made its snapshots
 */
public record CommitHooks(Recompactor recompactor, BiConsumer<Table, List<Snapshot>> afterCommit, CommitListener listener, SnapshotStamp stamp)
{
    public static final CommitHooks NONE = new CommitHooks((_, _, _, _) -> ImmutableList.of(), (_, _) -> {});

    public CommitHooks(Recompactor recompactor, BiConsumer<Table, List<Snapshot>> afterCommit)
    {
        this(recompactor, afterCommit, CommitListener.NONE, SnapshotStamp.NONE);
    }

    public CommitHooks stamping(SnapshotStamp more)
    {
        return new CommitHooks(recompactor, afterCommit, listener, stamp.and(more));
    }

    public CommitHooks followedBy(BiConsumer<Table, List<Snapshot>> other)
    {
        return new CommitHooks(recompactor, other, listener, stamp);
    }

    public interface Recompactor
    {
        /**
         * Runs on the coordinator after a write, for the written buckets that came without a compaction or whose
         * compaction lost a race. It is called again, on a newer snapshot, if its results lose a race too.
         *
         * @return the compactions that make the rows visible, and those others that are due and fit the budget; possibly none
         */
        List<BucketChange> compact(Table table, Snapshot snapshot, List<BucketFiles> buckets, CommitBudget budget);
    }
}

package dev.trinopaimon.writer.commit;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.manifest.BucketFiles;
import dev.trinopaimon.format.snapshot.Snapshot;

import java.util.List;
import java.util.function.Consumer;

/**
 * What maintenance does around commits. A failing hook never undoes the commit, and is only logged unless it leaves rows hidden.
 *
 * @param afterCommit runs once after a statement has made its snapshots
 */
public record CommitHooks(Recompactor recompactor, Consumer<Table> afterCommit, CommitListener listener)
{
    public static final CommitHooks NONE = new CommitHooks((_, _, _) -> ImmutableList.of(), _ -> {});

    public CommitHooks(Recompactor recompactor, Consumer<Table> afterCommit)
    {
        this(recompactor, afterCommit, CommitListener.NONE);
    }

    public interface Recompactor
    {
        /**
         * Runs on the committing node after every write, for the written buckets that came without a compaction or whose
         * compaction lost a race. It is called again, on a newer snapshot, for results that lose too.
         *
         * @return the compactions that the table's readers cannot do without, such as lifting level 0; possibly none
         */
        List<BucketChange> compact(Table table, Snapshot snapshot, List<BucketFiles> buckets);
    }
}

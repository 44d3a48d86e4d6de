package dev.trinopaimon.writer.commit;

import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.ReadCounter;
import dev.trinopaimon.format.store.TableFiles;

/**
 * Caps the data files that the coordinator reads while it commits one statement. Every such read uses {@link #readContext}.
 * <p>
 * Work that can wait for a worker asks {@link #allows} first, and is left out if it does not fit. That covers merging
 * small files and repeating a compaction or a clustering.
 * <p>
 * A write that another commit has overtaken on overlapping keys may have to read more: it compares keys, reorders its
 * records or makes them visible. Trino cannot start tasks during a commit, and leaving that out would fail the statement
 * or lose rows. Those reads stream, and they use up the budget of the work that can wait.
 */
public final class CommitBudget
{
    public static final long MAX_BYTES = 8L << 20;

    private final ReadContext context;

    public CommitBudget(TableFiles table)
    {
        this.context = ReadContext.onNode(table.memory(), table.name());
    }

    public ReadContext readContext()
    {
        return context;
    }

    /**
     * Whether that many more bytes can be read within the cap.
     */
    public boolean allows(long bytes)
    {
        return context.metrics().get(ReadCounter.BYTES_READ) + bytes <= MAX_BYTES;
    }
}

package dev.trinopaimon.reader.engine;

import dev.trinopaimon.reader.engine.function.RecordGroups;

/**
 * Decides what the records of a key amount to. It gets them oldest first. A key's only record stands for itself, except in
 * a lookup compaction, which passes it through the engine too. It serves one merge at a time.
 */
public interface MergeEngine
{
    /**
     * The key's records have to be combined by {@link #fold}.
     */
    int FOLD = -1;
    /**
     * The key leaves no record at all.
     */
    int NONE = -2;

    /**
     * Returns the index of the record that stands for the key unchanged, {@link #FOLD} or {@link #NONE}.
     */
    int choose(KeyRecords records);

    /**
     * Whether {@link #choose} always takes the last record, so that it need not be asked.
     */
    default boolean choosesNewest()
    {
        return false;
    }

    /**
     * Whether {@link #fold} gives each key one of its values of a channel, or null, and asks of them only whether they
     * are null. It then takes a block of any type for that channel.
     */
    default boolean onlyPicks(int channel)
    {
        return false;
    }

    /**
     * Combines the records of many keys, a column at a time.
     */
    default FoldedRecords fold(RecordGroups groups)
    {
        throw new UnsupportedOperationException("This engine only chooses records");
    }
}

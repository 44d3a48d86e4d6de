package dev.trinopaimon.reader.engine;

/**
 * The newest record stands for the key.
 */
final class DeduplicateEngine
        implements MergeEngine
{
    private final boolean ignoreDelete;

    DeduplicateEngine(boolean ignoreDelete)
    {
        this.ignoreDelete = ignoreDelete;
    }

    @Override
    public int choose(KeyRecords records)
    {
        for (int index = records.count() - 1; index >= 0; index--) {
            if (!ignoreDelete || !records.isRetraction(index)) {
                return index;
            }
        }
        return NONE;
    }

    @Override
    public boolean choosesNewest()
    {
        return !ignoreDelete;
    }
}

package dev.trinopaimon.format.options;

/**
 * How the records of a key become its row.
 */
public enum MergeEngineType
{
    DEDUPLICATE(Survivor.LAST),
    PARTIAL_UPDATE(Survivor.COMBINATION),
    AGGREGATION(Survivor.COMBINATION),
    FIRST_ROW(Survivor.FIRST);

    private enum Survivor
    {
        FIRST, LAST, COMBINATION
    }

    private final Survivor survivor;

    MergeEngineType(Survivor survivor)
    {
        this.survivor = survivor;
    }

    public boolean keepsFirstRecord()
    {
        return survivor == Survivor.FIRST;
    }

    public boolean keepsLastRecord()
    {
        return survivor == Survivor.LAST;
    }

    /**
     * Whether a row can have values that no single record has.
     */
    public boolean combinesRecords()
    {
        return survivor == Survivor.COMBINATION;
    }
}

package dev.trinopaimon.format.model;

public enum CommitKind
{
    APPEND,
    COMPACT,
    OVERWRITE,
    ANALYZE;

    /**
     * Whether such a commit is meant to leave the table's rows as they are.
     */
    public boolean keepsRows()
    {
        return this == COMPACT || this == ANALYZE;
    }
}

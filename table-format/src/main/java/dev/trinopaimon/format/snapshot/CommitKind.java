package dev.trinopaimon.format.snapshot;

public enum CommitKind
{
    APPEND,
    COMPACT,
    OVERWRITE,
    ANALYZE,
}

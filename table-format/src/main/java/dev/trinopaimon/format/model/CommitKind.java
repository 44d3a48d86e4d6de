package dev.trinopaimon.format.model;

public enum CommitKind
{
    APPEND,
    COMPACT,
    OVERWRITE,
    ANALYZE,
}

package dev.trinopaimon.format.options;

public enum ChangelogProducer
{
    NONE,
    INPUT,
    FULL_COMPACTION,
    LOOKUP,
}

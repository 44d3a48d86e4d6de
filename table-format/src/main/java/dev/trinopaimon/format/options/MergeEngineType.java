package dev.trinopaimon.format.options;

public enum MergeEngineType
{
    DEDUPLICATE,
    PARTIAL_UPDATE,
    AGGREGATION,
    FIRST_ROW,
}

package dev.trinopaimon.format.options;

public enum SequenceOrder
{
    ASCENDING,
    DESCENDING,
}

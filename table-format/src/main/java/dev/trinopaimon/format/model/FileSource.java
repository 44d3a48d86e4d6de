package dev.trinopaimon.format.model;

public enum FileSource
{
    APPEND,
    COMPACT,
}

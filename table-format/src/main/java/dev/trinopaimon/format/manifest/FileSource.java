package dev.trinopaimon.format.manifest;

public enum FileSource
{
    APPEND,
    COMPACT,
}

package dev.trinopaimon.format.manifest;

public enum FileKind
{
    ADD,
    DELETE,
}

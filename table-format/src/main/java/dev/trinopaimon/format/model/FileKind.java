package dev.trinopaimon.format.model;

public enum FileKind
{
    ADD,
    DELETE,
}

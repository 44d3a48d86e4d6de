package dev.trinopaimon.format.options;

public enum ClusteringStrategy
{
    AUTO,
    ORDER,
    ZORDER,
    HILBERT,
}

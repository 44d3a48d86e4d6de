package dev.trinopaimon.format;

/**
 * How a table assigns rows to buckets.
 */
public enum TableKind
{
    FIXED_BUCKET,
    DYNAMIC_BUCKET,
    CROSS_PARTITION,
    POSTPONE_BUCKET,
    BUCKETED_APPEND,
    UNAWARE_APPEND,
}

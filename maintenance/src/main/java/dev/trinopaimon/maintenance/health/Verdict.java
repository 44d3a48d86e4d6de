package dev.trinopaimon.maintenance.health;

/**
 * The state of a bucket, most urgent first.
 */
public enum Verdict
{
    HIDDEN_ROWS,
    BUCKET_COUNT_DIFFERS,
    TOO_MANY_RUNS,
    TOO_MANY_SMALL_FILES,
    TOO_MANY_DELETES,
    SKEWED,
    BUCKETS_TOO_LARGE,
    BUCKETS_TOO_SMALL,
    HEALTHY,
}

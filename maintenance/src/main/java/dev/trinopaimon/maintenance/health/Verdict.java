package dev.trinopaimon.maintenance.health;

/**
 * The state of a bucket or of a whole table, most urgent first.
 */
public enum Verdict
{
    UNREADABLE,
    HIDDEN_ROWS,
    BUCKET_COUNT_DIFFERS,
    STALE_CONSUMER,
    WAITING_ROWS,
    TOO_MANY_RUNS,
    TOO_MANY_SMALL_FILES,
    TOO_MANY_DELETES,
    EXPIRED_RECORDS,
    SKEWED,
    BUCKETS_TOO_LARGE,
    BUCKETS_TOO_SMALL,
    HEALTHY,
}

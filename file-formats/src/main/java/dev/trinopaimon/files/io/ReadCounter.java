package dev.trinopaimon.files.io;

/**
 * The work that a read did or avoided.
 */
public enum ReadCounter
{
    MANIFESTS_READ,
    MANIFESTS_SKIPPED,
    FILES_PLANNED,
    FILES_SKIPPED,
    FILES_SKIPPED_BY_INDEX,
    FILES_OPENED,
    BYTES_READ,
    READ_NANOS,
    ROWS_READ,
    ROWS_SKIPPED,
    ROWS_DELETED_BY_VECTOR,
    ROWS_MERGED,
    ROWS_SUPERSEDED,
    MERGES_REUSED,
}

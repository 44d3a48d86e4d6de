package dev.trinopaimon.format.semantics;

/**
 * Where the content of a BLOB column lies.
 */
public enum BlobHome
{
    /**
     * In blob files that the manifests list.
     */
    BLOB_FILES,
    /**
     * In packs within the folders of a primary-key table, to which its records point.
     */
    MANAGED_PACKS,
    /**
     * Wherever a descriptor points that a user has stored.
     */
    ELSEWHERE,
    /**
     * In another table's row or in a video file, which the connector cannot follow.
     */
    UNREADABLE,
}

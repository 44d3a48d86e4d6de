package dev.trinopaimon.format.semantics;

/**
 * How the data files of a bucket relate to each other. Readers, writers and compactions choose their algorithm by this.
 */
public enum Structure
{
    /**
     * Sorted runs on levels. The records of one primary key are merged into its row.
     */
    LSM_TREE,
    /**
     * Independent files, in which every record is a row.
     */
    APPENDED_FILES,
    /**
     * Data evolution: files that cover the same range of row ids each hold some columns of those rows.
     */
    COLUMN_FILES,
}

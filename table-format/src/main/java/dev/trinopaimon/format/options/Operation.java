package dev.trinopaimon.format.options;

/**
 * What can be done with a table. An option that the connector does not implement refuses only the operations that it affects.
 */
public enum Operation
{
    /**
     * Reading rows.
     */
    READ("read"),
    /**
     * INSERT, UPDATE, DELETE and MERGE.
     */
    WRITE_ROWS("write"),
    /**
     * Rewriting data files: compaction, clustering and rescale.
     */
    COMPACT("compact"),
    /**
     * Any other commit or change of history: dropping partitions, ANALYZE, rollback and branches.
     */
    CHANGE_FILES("write"),
    /**
     * Creating, renaming and dropping tags.
     */
    CHANGE_TAGS("change the tags of"),
    /**
     * Deleting the files that the table no longer needs: expiry, orphan removal, and the cleanup after a drop or a rollback.
     */
    DELETE_FILES("delete files of"),
    /**
     * CREATE OR REPLACE TABLE. The history stays, so it must not outlive the rules that guard it.
     */
    REPLACE("replace"),
    /**
     * Adding, dropping, renaming and retyping columns. Options can always be altered, so that a table can be repaired.
     */
    ALTER_COLUMNS("alter");

    private final String verb;

    Operation(String verb)
    {
        this.verb = verb;
    }

    /**
     * Completes "Cannot ... table t".
     */
    public String verb()
    {
        return verb;
    }
}

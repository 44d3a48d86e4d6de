package dev.trinopaimon.format.model;

/**
 * What this connector notes among the properties of its snapshots. Other engines pass over them.
 */
public final class SnapshotProperties
{
    public static final String OPERATION = "trino.operation";
    public static final String WRITER_VERSION = "trino.writer-version";
    public static final String QUERY_ID = "trino.query-id";
    public static final String QUERY_USER = "trino.query-user";
    /**
     * The sources from which a materialized view got its rows. It holds for as long as the rows stay the same.
     */
    public static final String REFRESH = "trino.refresh";

    /**
     * Paimon's names for the statements that change rows.
     */
    public enum RowOperation
    {
        WRITE,
        OVERWRITE,
        DELETE,
        TRUNCATE,
        UPDATE,
        MERGE,
        CREATE_TABLE_AS_SELECT,
        CREATE_OR_REPLACE_TABLE_AS_SELECT,
    }

    private SnapshotProperties() {}
}

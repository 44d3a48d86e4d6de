package dev.trinopaimon.plugin.handle;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.google.common.base.CaseFormat;
import dev.trinopaimon.format.model.Snapshot;

import java.util.List;
import java.util.Optional;

/**
 * What a scan gives, of its handle's table and snapshot.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
        @JsonSubTypes.Type(Selection.Latest.class),
        @JsonSubTypes.Type(Selection.Past.class),
        @JsonSubTypes.Type(Selection.Appended.class),
        @JsonSubTypes.Type(Selection.ReadOptimized.class),
        @JsonSubTypes.Type(Selection.AuditLog.class),
        @JsonSubTypes.Type(Selection.Delta.class),
        @JsonSubTypes.Type(Selection.Changelog.class),
        @JsonSubTypes.Type(Selection.Diff.class),
        @JsonSubTypes.Type(Selection.Summary.class),
        @JsonSubTypes.Type(Selection.Jobs.class),
        @JsonSubTypes.Type(Selection.DefinitionOnly.class),
})
public sealed interface Selection
{
    /**
     * The table's rows.
     */
    sealed interface Rows
            extends Selection {}

    /**
     * The rows that a statement may also change.
     */
    record Latest()
            implements Rows {}

    record Past()
            implements Rows {}

    /**
     * The rows that an append table has gained after a snapshot.
     */
    record Appended(long afterId)
            implements Rows {}

    /**
     * The rows as of each bucket's last full compaction.
     */
    record ReadOptimized()
            implements Rows {}

    /**
     * Records with their row kinds.
     */
    sealed interface Changes
            extends Selection {}

    record AuditLog()
            implements Changes {}

    /**
     * The data files that were appended after a snapshot.
     */
    record Delta(long afterId)
            implements Changes {}

    record Changelog(long afterId)
            implements Changes {}

    /**
     * @param start absent for the empty table; a tag may hold it after it has expired
     */
    record Diff(Optional<Snapshot> start)
            implements Changes {}

    /**
     * The result of an aggregation of the rows: the distinct values of some partition columns, or else one row of extremes.
     */
    record Summary(List<PaimonColumnHandle> distinct, List<Extreme> extremes)
            implements Selection {}

    /**
     * @param of a partition column or the first key column
     */
    record Extreme(PaimonColumnHandle of, boolean greatest, PaimonColumnHandle result) {}

    /**
     * The results of a procedure's jobs, each of which runs as a split.
     */
    record Jobs(ProcedureArguments arguments)
            implements Selection {}

    /**
     * Nothing: the handle stands for a branch whose definition the session changes.
     */
    record DefinitionOnly()
            implements Selection {}

    /**
     * The word that {@code EXPLAIN} shows.
     */
    default String label()
    {
        return CaseFormat.UPPER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, getClass().getSimpleName());
    }
}

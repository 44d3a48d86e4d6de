package dev.trinopaimon.plugin.handle;

import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableReference;
import dev.trinopaimon.plugin.type.DomainText;
import dev.trinopaimon.reader.merge.KeyLimit;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.predicate.TupleDomain;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

/**
 * A table at the one snapshot that a statement reads.
 *
 * @param snapshot absent if nothing has been committed
 * @param partitionFilter enforced by the connector
 * @param partitions if present, the only ones to read, as chosen by conditions that are no domains
 * @param rowFilter used to skip data, and applied again by the engine
 * @param keyLimit used to skip data, while the engine sorts and limits again
 * @param bucketed whether the plan relies on each bucket being read by one node
 */
public record PaimonTableHandle(
        TableReference table,
        Optional<Snapshot> snapshot,
        Selection selection,
        TupleDomain<PaimonColumnHandle> partitionFilter,
        Optional<Set<BinaryRow>> partitions,
        TupleDomain<PaimonColumnHandle> rowFilter,
        OptionalLong limit,
        Optional<KeyLimit> keyLimit,
        boolean bucketed)
        implements ConnectorTableHandle
{
    public PaimonTableHandle
    {
        requireNonNull(table, "table is null");
        requireNonNull(snapshot, "snapshot is null");
        requireNonNull(selection, "selection is null");
        requireNonNull(partitionFilter, "partitionFilter is null");
        partitions = partitions.map(ImmutableSet::copyOf);
        requireNonNull(rowFilter, "rowFilter is null");
        requireNonNull(limit, "limit is null");
        requireNonNull(keyLimit, "keyLimit is null");
    }

    public static PaimonTableHandle of(Table table, Optional<Snapshot> snapshot)
    {
        return new PaimonTableHandle(table.reference(), snapshot, new Selection.Latest(), TupleDomain.all(), Optional.empty(), TupleDomain.all(), OptionalLong.empty(), Optional.empty(), false);
    }

    public SchemaTableName schemaTableName()
    {
        return new SchemaTableName(table.name().database(), table.name().table());
    }

    public PaimonTableHandle withFilters(TupleDomain<PaimonColumnHandle> partitionFilter, TupleDomain<PaimonColumnHandle> rowFilter)
    {
        return new PaimonTableHandle(table, snapshot, selection, partitionFilter, partitions, rowFilter, limit, keyLimit, bucketed);
    }

    public PaimonTableHandle at(Optional<Snapshot> snapshot)
    {
        return new PaimonTableHandle(table, snapshot, selection, partitionFilter, partitions, rowFilter, limit, keyLimit, bucketed);
    }

    public PaimonTableHandle withPartitions(Optional<Set<BinaryRow>> partitions)
    {
        return new PaimonTableHandle(table, snapshot, selection, partitionFilter, partitions, rowFilter, limit, keyLimit, bucketed);
    }

    public PaimonTableHandle withSelection(Selection selection)
    {
        return new PaimonTableHandle(table, snapshot, selection, partitionFilter, partitions, rowFilter, limit, keyLimit, bucketed);
    }

    public PaimonTableHandle withLimit(long limit)
    {
        return new PaimonTableHandle(table, snapshot, selection, partitionFilter, partitions, rowFilter, OptionalLong.of(limit), keyLimit, bucketed);
    }

    public PaimonTableHandle withKeyLimit(KeyLimit keyLimit)
    {
        return new PaimonTableHandle(table, snapshot, selection, partitionFilter, partitions, rowFilter, limit, Optional.of(keyLimit), bucketed);
    }

    /**
     * Whether the scan gives less than its filters leave, so that nothing more can be pushed into it.
     */
    public boolean givesOnlyPart()
    {
        return limit.isPresent() || keyLimit.isPresent() || selection instanceof Selection.Summary;
    }

    public PaimonTableHandle asBucketed()
    {
        return new PaimonTableHandle(table, snapshot, selection, partitionFilter, partitions, rowFilter, limit, keyLimit, true);
    }

    @Override
    public String toString()
    {
        StringBuilder text = new StringBuilder(table.name().toString());
        if (!table.branch().equals(TableName.MAIN_BRANCH)) {
            text.append('@').append(table.branch());
        }
        if (!(selection instanceof Selection.Latest)) {
            text.append(' ').append(selection.label());
        }
        text.append(" snapshot=").append(snapshot.map(value -> String.valueOf(value.id())).orElse("none"));
        if (!partitionFilter.isAll()) {
            text.append(" partitions=").append(describe(partitionFilter));
        }
        partitions.ifPresent(chosen -> text.append(" chosenPartitions=").append(chosen.size()));
        if (!rowFilter.isAll()) {
            text.append(" filter=").append(describe(rowFilter));
        }
        limit.ifPresent(value -> text.append(" limit=").append(value));
        keyLimit.ifPresent(end -> text.append(end.descending() ? " lastKeys=" : " firstKeys=").append(end.rows()));
        return text.toString();
    }

    private static String describe(TupleDomain<PaimonColumnHandle> filter)
    {
        return filter.getDomains()
                .map(domains -> domains.entrySet().stream().map(entry -> entry.getKey() + " " + DomainText.describe(entry.getValue())).sorted().collect(joining(" AND ", "{", "}")))
                .orElse("{FALSE}");
    }
}

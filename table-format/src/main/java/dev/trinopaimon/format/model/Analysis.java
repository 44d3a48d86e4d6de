package dev.trinopaimon.format.model;

import com.google.common.collect.ImmutableList;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What an ANALYZE found in the merged rows of one snapshot.
 */
public record Analysis(long snapshotId, long schemaId, OptionalLong rowCount, OptionalLong sizeInBytes, List<Column> columns)
{
    public record Column(int id, String name, OptionalLong distinctCount, OptionalLong nullCount, OptionalLong averageLength) {}

    public Analysis
    {
        columns = ImmutableList.copyOf(columns);
    }

    public Optional<Column> column(int id)
    {
        return columns.stream().filter(column -> column.id() == id).findFirst();
    }
}

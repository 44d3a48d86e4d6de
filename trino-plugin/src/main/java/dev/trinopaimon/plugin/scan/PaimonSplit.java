package dev.trinopaimon.plugin.scan;

import dev.trinopaimon.format.table.TableReference;
import dev.trinopaimon.reader.scan.ScanTask;
import io.trino.spi.SplitWeight;
import io.trino.spi.connector.ConnectorSplit;

import java.util.Optional;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

/**
 * @param branch set when the rows come from another branch than the table handle's
 * @param affinityKey sends the split to the worker whose caches know its files
 */
public record PaimonSplit(ScanTask task, Optional<TableReference> branch, SplitWeight weight, Optional<String> affinityKey)
        implements ConnectorSplit
{
    public PaimonSplit
    {
        requireNonNull(task, "task is null");
        requireNonNull(branch, "branch is null");
        requireNonNull(weight, "weight is null");
        requireNonNull(affinityKey, "affinityKey is null");
    }

    @Override
    public Optional<String> getAffinityKey()
    {
        return affinityKey;
    }

    @Override
    public SplitWeight getSplitWeight()
    {
        return weight;
    }

    @Override
    public long getRetainedSizeInBytes()
    {
        return task.files().stream().mapToLong(file -> file.meta().estimatedSizeInBytes()).sum() + branch.map(table -> estimatedSizeOf(table.schemaJson())).orElse(0L);
    }

    @Override
    public String toString()
    {
        return task.files().stream().map(file -> file.meta().fileName()).collect(joining(", "));
    }
}

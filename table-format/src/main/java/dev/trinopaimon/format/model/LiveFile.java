package dev.trinopaimon.format.model;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * A data file as one snapshot sees it.
 */
public record LiveFile(DataFileMeta meta, Optional<DeletionFile> deletions)
{
    public static LiveFile of(DataFileMeta meta)
    {
        return new LiveFile(meta, Optional.empty());
    }

    public static List<LiveFile> withoutStats(List<LiveFile> files)
    {
        return files.stream().map(file -> file.withoutStats()).collect(toImmutableList());
    }

    /**
     * The same file, small enough to send to a worker.
     */
    public LiveFile withoutStats()
    {
        return new LiveFile(meta.withoutStats(), deletions);
    }

    /**
     * The rows that the file's deletion vector marks. Empty for a vector from before Paimon 1.0, which records no count.
     */
    public OptionalLong deletedRows()
    {
        return deletions.map(file -> file.vector().cardinality()).orElse(OptionalLong.of(0));
    }
}

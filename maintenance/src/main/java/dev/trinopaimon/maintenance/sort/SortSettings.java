package dev.trinopaimon.maintenance.sort;

import java.nio.file.Path;

import static java.util.Objects.requireNonNull;

/**
 * What a node grants each job that sorts.
 */
public record SortSettings(Path spillDirectory, long maxBufferSize)
{
    public SortSettings
    {
        requireNonNull(spillDirectory, "spillDirectory is null");
    }
}

package dev.trinopaimon.format.snapshot;

import java.util.OptionalLong;

import static java.util.Objects.requireNonNull;

/**
 * @param size absent in snapshots written before Paimon 1.1
 */
public record ManifestListRef(String fileName, OptionalLong size)
{
    public ManifestListRef
    {
        requireNonNull(fileName, "fileName is null");
        requireNonNull(size, "size is null");
    }
}

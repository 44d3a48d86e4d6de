package dev.trinopaimon.format.model;

import java.util.OptionalLong;

import static java.util.Objects.requireNonNull;

/**
 * The manifest list that a snapshot names.
 *
 * @param size absent in snapshots written before Paimon 1.1
 * @see <a href="https://paimon.apache.org/docs/master/concepts/spec/snapshot/">Paimon's specification</a>
 */
public record ManifestListRef(String fileName, OptionalLong size)
{
    public ManifestListRef
    {
        requireNonNull(fileName, "fileName is null");
        requireNonNull(size, "size is null");
    }
}

package dev.trinopaimon.plugin.storage;

import dev.trinopaimon.format.storage.Locations;
import io.trino.filesystem.Location;

import java.util.List;

/**
 * The directories of {@code paimon.external-locations}.
 */
public record ExternalLocations(List<Location> directories)
{
    public boolean include(Location file)
    {
        return directories.stream().anyMatch(directory -> Locations.contains(directory, file));
    }
}

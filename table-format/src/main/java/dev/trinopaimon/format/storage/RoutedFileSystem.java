package dev.trinopaimon.format.storage;

import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.TrinoOutputFile;

import java.io.IOException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

import static java.util.Objects.requireNonNull;

/**
 * Hands each operation to the file system that serves its location.
 */
public final class RoutedFileSystem
        implements TrinoFileSystem
{
    private final Function<Location, Route> router;

    /**
     * @param location as that file system spells it
     */
    public record Route(TrinoFileSystem fileSystem, Location location) {}

    public RoutedFileSystem(Function<Location, Route> router)
    {
        this.router = requireNonNull(router, "router is null");
    }

    @Override
    public TrinoInputFile newInputFile(Location location)
    {
        Route route = router.apply(location);
        return route.fileSystem().newInputFile(route.location());
    }

    @Override
    public TrinoInputFile newInputFile(Location location, long length)
    {
        Route route = router.apply(location);
        return route.fileSystem().newInputFile(route.location(), length);
    }

    @Override
    public TrinoInputFile newInputFile(Location location, long length, Instant lastModified)
    {
        Route route = router.apply(location);
        return route.fileSystem().newInputFile(route.location(), length, lastModified);
    }

    @Override
    public TrinoOutputFile newOutputFile(Location location)
    {
        Route route = router.apply(location);
        return route.fileSystem().newOutputFile(route.location());
    }

    @Override
    public void deleteFile(Location location)
            throws IOException
    {
        Route route = router.apply(location);
        route.fileSystem().deleteFile(route.location());
    }

    @Override
    public void deleteFiles(Collection<Location> locations)
            throws IOException
    {
        for (List<Route> batch : Multimaps.asMap(Multimaps.index(locations.stream().map(router).iterator(), route -> Locations.store(route.location()))).values()) {
            batch.getFirst().fileSystem().deleteFiles(Lists.transform(batch, Route::location));
        }
    }

    @Override
    public void deleteDirectory(Location location)
            throws IOException
    {
        Route route = router.apply(location);
        route.fileSystem().deleteDirectory(route.location());
    }

    @Override
    public void renameFile(Location source, Location target)
            throws IOException
    {
        Route route = router.apply(source);
        route.fileSystem().renameFile(route.location(), router.apply(target).location());
    }

    @Override
    public FileIterator listFiles(Location location)
            throws IOException
    {
        Route route = router.apply(location);
        return route.fileSystem().listFiles(route.location());
    }

    @Override
    public Optional<Boolean> directoryExists(Location location)
            throws IOException
    {
        Route route = router.apply(location);
        return route.fileSystem().directoryExists(route.location());
    }

    @Override
    public void createDirectory(Location location)
            throws IOException
    {
        Route route = router.apply(location);
        route.fileSystem().createDirectory(route.location());
    }

    @Override
    public void renameDirectory(Location source, Location target)
            throws IOException
    {
        Route route = router.apply(source);
        route.fileSystem().renameDirectory(route.location(), router.apply(target).location());
    }

    @Override
    public Set<Location> listDirectories(Location location)
            throws IOException
    {
        Route route = router.apply(location);
        return route.fileSystem().listDirectories(route.location());
    }

    @Override
    public Optional<Location> createTemporaryDirectory(Location targetPath, String temporaryPrefix, String relativePrefix)
    {
        return Optional.empty();
    }
}

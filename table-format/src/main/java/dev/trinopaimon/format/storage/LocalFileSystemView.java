package dev.trinopaimon.format.storage;

import com.google.common.collect.ImmutableList;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.TrinoOutputFile;
import io.trino.filesystem.local.LocalFileSystem;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * The part of the local file system that lies below a few roots. A change is on disk when its call returns.
 */
final class LocalFileSystemView
        implements TrinoFileSystem
{
    private static final Path ROOT = Path.of("/");

    private final TrinoFileSystem delegate = new LocalFileSystem(ROOT);
    private final List<Path> roots;

    LocalFileSystemView(List<Location> roots)
    {
        this.roots = roots.stream().map(LocalFileSystemView::resolve).collect(toImmutableList());
    }

    Path toPath(Location location)
    {
        Path path = resolve(location);
        boolean local = location.scheme().orElse("file").equals("file") && location.host().isEmpty();
        if (!local || roots.stream().noneMatch(path::startsWith)) {
            throw LakeStorage.outside(location);
        }
        return path;
    }

    private Path rootOf(Path path)
    {
        return roots.stream().filter(path::startsWith).findFirst().orElseThrow();
    }

    private void syncRename(Location source, Location target)
            throws IOException
    {
        Path path = toPath(target);
        DiskSync.syncParents(path, rootOf(path));
        DiskSync.syncIfPresent(toPath(source).getParent());
    }

    private static Path resolve(Location location)
    {
        return ROOT.resolve(location.path()).normalize();
    }

    private Location checked(Location location)
    {
        return Location.of("file://" + toPath(location));
    }

    @Override
    public TrinoInputFile newInputFile(Location location)
    {
        return new StrictInputFile(delegate.newInputFile(checked(location)), resolve(location));
    }

    @Override
    public TrinoInputFile newInputFile(Location location, long length)
    {
        return new StrictInputFile(delegate.newInputFile(checked(location), length), resolve(location));
    }

    @Override
    public TrinoInputFile newInputFile(Location location, long length, Instant lastModified)
    {
        return new StrictInputFile(delegate.newInputFile(checked(location), length, lastModified), resolve(location));
    }

    @Override
    public TrinoOutputFile newOutputFile(Location location)
    {
        Path path = toPath(location);
        return new DurableOutputFile(delegate.newOutputFile(checked(location)), path, rootOf(path));
    }

    @Override
    public void deleteFile(Location location)
            throws IOException
    {
        deleteFiles(ImmutableList.of(location));
    }

    @Override
    public void deleteFiles(Collection<Location> locations)
            throws IOException
    {
        Set<Path> directories = new HashSet<>();
        for (Location location : locations) {
            delegate.deleteFile(checked(location));
            directories.add(resolve(location).getParent());
        }
        for (Path directory : directories) {
            DiskSync.syncIfPresent(directory);
        }
    }

    @Override
    public void deleteDirectory(Location location)
            throws IOException
    {
        delegate.deleteDirectory(checked(location));
        DiskSync.syncIfPresent(resolve(location).getParent());
    }

    @Override
    public void renameFile(Location source, Location target)
            throws IOException
    {
        delegate.renameFile(checked(source), checked(target));
        syncRename(source, target);
    }

    @Override
    public FileIterator listFiles(Location location)
            throws IOException
    {
        return delegate.listFiles(checked(location));
    }

    @Override
    public Optional<Boolean> directoryExists(Location location)
            throws IOException
    {
        return delegate.directoryExists(checked(location));
    }

    @Override
    public void createDirectory(Location location)
            throws IOException
    {
        Path path = toPath(location);
        if (!Files.isDirectory(path)) {
            delegate.createDirectory(checked(location));
            DiskSync.syncParents(path, rootOf(path));
        }
    }

    @Override
    public void renameDirectory(Location source, Location target)
            throws IOException
    {
        delegate.renameDirectory(checked(source), checked(target));
        syncRename(source, target);
    }

    @Override
    public Set<Location> listDirectories(Location location)
            throws IOException
    {
        return delegate.listDirectories(checked(location));
    }

    @Override
    public Optional<Location> createTemporaryDirectory(Location targetPath, String temporaryPrefix, String relativePrefix)
    {
        return Optional.empty();
    }
}

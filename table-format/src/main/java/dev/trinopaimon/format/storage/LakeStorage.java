package dev.trinopaimon.format.storage;

import com.google.common.collect.ImmutableList;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static java.util.Objects.requireNonNull;

/**
 * The directories that a catalog may reach, on whichever stores they lie.
 */
public final class LakeStorage
        implements Storage
{
    private final List<Location> roots;
    private final Stores stores;
    private final boolean admitsLocalDirectories;
    private final Storage local;
    private final TrinoFileSystem fileSystem = new RoutedFileSystem(location -> new RoutedFileSystem.Route(storeOf(location).fileSystem(), location));

    public interface Stores
    {
        Storage local(List<Location> roots);

        Storage remote(Location location);

        /**
         * Stores that have only local disks need none.
         */
        default Stores using(Supplier<StoreCredentials> credentials)
        {
            return this;
        }
    }

    /**
     * @param admitsLocalDirectories whether {@link #including} opens up the disks of Trino's own nodes too
     */
    public LakeStorage(List<Location> roots, Stores stores, boolean admitsLocalDirectories)
    {
        this.roots = ImmutableList.copyOf(roots);
        this.stores = requireNonNull(stores, "stores is null");
        this.admitsLocalDirectories = admitsLocalDirectories;
        this.local = stores.local(roots.stream().filter(Locations::isLocal).collect(toImmutableList()));
    }

    static TrinoException outside(Location location)
    {
        return new TrinoException(PERMISSION_DENIED, "Location %s is outside the warehouse and the locations in paimon.external-locations".formatted(location));
    }

    @Override
    public Storage including(Location directory)
    {
        if (Locations.isLocal(directory) && !admitsLocalDirectories) {
            return this;
        }
        return new LakeStorage(ImmutableList.<Location>builder().addAll(roots).add(directory).build(), stores, admitsLocalDirectories);
    }

    @Override
    public Storage using(Supplier<StoreCredentials> credentials)
    {
        return new LakeStorage(roots, stores.using(credentials), admitsLocalDirectories);
    }

    @Override
    public TrinoFileSystem fileSystem()
    {
        return fileSystem;
    }

    @Override
    public void checkCanPublish(Location directory)
    {
        storeOf(directory).checkCanPublish(directory);
    }

    @Override
    public boolean publish(Location location, byte[] content)
            throws IOException
    {
        ReadAhead.noteWrite();
        return storeOf(location).publish(location, content);
    }

    @Override
    public boolean publishUnderLock(Location location, byte[] content)
            throws IOException
    {
        ReadAhead.noteWrite();
        return storeOf(location).publishUnderLock(location, content);
    }

    @Override
    public void replace(Location location, byte[] content)
            throws IOException
    {
        storeOf(location).replace(location, content);
    }

    @Override
    public List<String> listFileNames(Location directory)
            throws IOException
    {
        return ReadAhead.ask(ReadAhead.Kind.LIST_FILES, directory, () -> storeOf(directory).listFileNames(directory));
    }

    @Override
    public List<String> listFilePaths(Location directory)
            throws IOException
    {
        return storeOf(directory).listFilePaths(directory);
    }

    @Override
    public List<String> listDirectoryNames(Location directory)
            throws IOException
    {
        return ReadAhead.ask(ReadAhead.Kind.LIST_DIRECTORIES, directory, () -> Storage.super.listDirectoryNames(directory));
    }

    @Override
    public boolean exists(Location file)
            throws IOException
    {
        return ReadAhead.ask(ReadAhead.Kind.EXISTS, file, () -> Storage.super.exists(file));
    }

    @Override
    public byte[] readAll(Location location, int limit)
            throws IOException
    {
        return ReadAhead.ask(ReadAhead.Kind.READ, location, () -> Storage.super.readAll(location, limit));
    }

    @Override
    public boolean hasDirectories(Location location)
    {
        return Locations.isLocal(location) || stores.remote(location).hasDirectories(location);
    }

    @Override
    public void deleteIfEmpty(Location directory)
            throws IOException
    {
        storeOf(directory).deleteIfEmpty(directory);
    }

    private Storage storeOf(Location location)
    {
        if (Locations.isLocal(location)) {
            return local;
        }
        if (roots.stream().noneMatch(root -> Locations.contains(root, location))) {
            throw outside(location);
        }
        return stores.remote(location);
    }
}

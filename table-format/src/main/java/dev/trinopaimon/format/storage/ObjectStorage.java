package dev.trinopaimon.format.storage;

import com.google.common.base.Throwables;
import io.trino.filesystem.FileMayHaveAlreadyExistedException;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_FILESYSTEM_ERROR;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Objects.requireNonNull;

/**
 * An object store. Files are published by conditional put. Some stores that speak S3 reject the condition and some ignore
 * it, so each bucket is tried once before it is trusted.
 */
public final class ObjectStorage
        implements Storage
{
    private final TrinoFileSystem fileSystem;
    private final Map<String, Boolean> conditionalPuts = new ConcurrentHashMap<>();

    public ObjectStorage(TrinoFileSystem fileSystem)
    {
        this.fileSystem = requireNonNull(fileSystem, "fileSystem is null");
    }

    @Override
    public TrinoFileSystem fileSystem()
    {
        return fileSystem;
    }

    @Override
    public void checkCanPublish(Location directory)
    {
        findObstacle(directory).ifPresent(obstacle -> {
            throw new PublishRefusedException(
                    NOT_SUPPORTED,
                    "Cannot write to %s: %s, so racing writers could overwrite each other's commits. Use metastore=hive or metastore=jdbc with lock.enabled=true, or metastore=rest".formatted(directory, obstacle));
        });
    }

    @Override
    public boolean publish(Location location, byte[] content)
            throws IOException
    {
        checkCanPublish(location.parentDirectory());
        return putIfAbsent(location, content);
    }

    @Override
    public boolean publishUnderLock(Location location, byte[] content)
            throws IOException
    {
        if (findObstacle(location.parentDirectory()).isEmpty()) {
            return putIfAbsent(location, content);
        }
        if (fileSystem.newInputFile(location).exists()) {
            return false;
        }
        replace(location, content);
        return true;
    }

    @Override
    public void replace(Location location, byte[] content)
            throws IOException
    {
        fileSystem.newOutputFile(location).createOrOverwrite(content);
    }

    @Override
    public boolean hasDirectories(Location location)
    {
        return false;
    }

    @Override
    public void deleteIfEmpty(Location directory) {}

    private boolean putIfAbsent(Location location, byte[] content)
            throws IOException
    {
        try {
            fileSystem.newOutputFile(location).createExclusive(content);
            return true;
        }
        catch (FileAlreadyExistsException | FileMayHaveAlreadyExistedException _) {
            // The client may have repeated the request and met its own first attempt. Only the one for S3 tells when it has.
            return Arrays.equals(readAll(location), content);
        }
    }

    private Optional<String> findObstacle(Location directory)
    {
        String bucket = Locations.store(directory);
        try {
            if (!conditionalPuts.containsKey(bucket)) {
                conditionalPuts.put(bucket, refusesToOverwrite(Locations.temporarySibling(directory.appendPath("probe"))));
            }
            return conditionalPuts.get(bucket) ? Optional.empty() : Optional.of("the store has no conditional put");
        }
        catch (IOException e) {
            throw new PublishRefusedException(PAIMON_FILESYSTEM_ERROR, "Cannot write to %s: %s".formatted(directory, e.getMessage()));
        }
    }

    private boolean refusesToOverwrite(Location probe)
            throws IOException
    {
        replace(probe, new byte[] {0});
        try {
            return !putIfAbsent(probe, new byte[] {1});
        }
        catch (UnsupportedOperationException _) {
            return false;
        }
        catch (IOException e) {
            // Any other failure may pass, and must not be remembered
            if (Throwables.getCausalChain(e).stream().noneMatch(cause -> String.valueOf(cause.getMessage()).matches("(?is).*(Status Code: 501|not ?implemented).*"))) {
                throw e;
            }
            return false;
        }
        finally {
            fileSystem.deleteFile(probe);
        }
    }
}

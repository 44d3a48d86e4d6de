package dev.trinopaimon.format.storage;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.io.ByteStreams;
import dev.trinopaimon.format.Limits;
import dev.trinopaimon.format.TableErrors;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInputFile;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * A file system with the few guarantees that the format needs and {@link TrinoFileSystem} does not give.
 */
public interface Storage
{
    TrinoFileSystem fileSystem();

    /**
     * Creates a file that appears whole or not at all, and only if none exists, also between processes.
     *
     * @return false if the file exists
     * @throws IOException if it is not known whether the file was created
     */
    boolean publish(Location location, byte[] content)
            throws IOException;

    /**
     * Like {@link #publish}, for a caller that keeps other writers out by itself.
     */
    default boolean publishUnderLock(Location location, byte[] content)
            throws IOException
    {
        return publish(location, content);
    }

    /**
     * Fails with the remedy if {@link #publish} cannot keep its promise below the directory.
     */
    default void checkCanPublish(Location directory) {}

    /**
     * Whether directories exist by themselves and can be renamed in one step, which they cannot on object stores.
     */
    default boolean hasDirectories(Location location)
    {
        return true;
    }

    /**
     * The same storage with access to one more directory, which a metastore has named.
     */
    default Storage including(Location directory)
    {
        return this;
    }

    /**
     * The same storage, which reaches remote stores with other credentials than its own. They are asked for at each operation.
     */
    default Storage using(Supplier<StoreCredentials> credentials)
    {
        throw new UnsupportedOperationException("This storage takes no credentials");
    }

    default boolean exists(Location file)
            throws IOException
    {
        return fileSystem().newInputFile(file).exists();
    }

    /**
     * Creates or replaces a file so that readers see its old content, its new content or, for a moment, no file.
     */
    void replace(Location location, byte[] content)
            throws IOException;

    /**
     * Lists the names of the files directly in a directory, which may be absent or changing.
     */
    default List<String> listFileNames(Location directory)
            throws IOException
    {
        ImmutableList.Builder<String> names = ImmutableList.builder();
        FileIterator files = fileSystem().listFiles(directory);
        while (files.hasNext()) {
            Location file = files.next().location();
            if (file.parentDirectory().path().equals(directory.path())) {
                names.add(file.fileName());
            }
        }
        return names.build();
    }

    /**
     * Lists the files at any depth below a directory, which may be absent or changing, by their paths relative to it.
     */
    default List<String> listFilePaths(Location directory)
            throws IOException
    {
        ImmutableList.Builder<String> paths = ImmutableList.builder();
        int start = CharMatcher.is('/').trimTrailingFrom(directory.path()).length() + 1;
        FileIterator files = fileSystem().listFiles(directory);
        while (files.hasNext()) {
            paths.add(files.next().location().path().substring(start));
        }
        return paths.build();
    }

    /**
     * Lists the sorted names of the directories in a directory, which may be absent.
     */
    default List<String> listDirectoryNames(Location directory)
            throws IOException
    {
        try {
            return fileSystem().listDirectories(directory).stream().map(Locations::name).sorted().collect(toImmutableList());
        }
        catch (IOException e) {
            if (TableErrors.isMissingFile(e)) {
                return ImmutableList.of();
            }
            throw e;
        }
    }

    /**
     * Deletes a directory if it is empty. It does nothing on stores without directories.
     */
    void deleteIfEmpty(Location directory)
            throws IOException;

    /**
     * Reads a small file, such as a snapshot.
     */
    default byte[] readAll(Location location)
            throws IOException
    {
        return readAll(location, Limits.MAX_JSON_BYTES);
    }

    /**
     * Refuses a file above the limit without reading much of it.
     */
    default byte[] readAll(Location location, int limit)
            throws IOException
    {
        // Most files end within this, and need no request for their length
        int startSize = 1 << 20;
        TrinoInputFile file = fileSystem().newInputFile(location);
        try (InputStream stream = file.newStream()) {
            byte[] start = stream.readNBytes(startSize);
            long size = start.length < startSize ? start.length : file.length();
            Limits.checkFileSize(size, limit);
            if (size == start.length) {
                return start;
            }
            byte[] content = Arrays.copyOf(start, (int) size);
            ByteStreams.readFully(stream, content, startSize, content.length - startSize);
            return content;
        }
    }
}

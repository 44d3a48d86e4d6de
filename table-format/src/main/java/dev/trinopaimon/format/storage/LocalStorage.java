package dev.trinopaimon.format.storage;

import com.google.common.collect.ImmutableList;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;

import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.EnumSet;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Storage on a local or mounted disk. Files are published by hard link, the one POSIX operation that both refuses an
 * existing target and shows the content whole; a rename would overwrite a rival's file.
 */
public final class LocalStorage
        implements Storage
{
    private final LocalFileSystemView view;
    private final TrinoFileSystem fileSystem;

    /**
     * @param roots the only directories that can be reached
     * @param decorator wraps the file system, for example to trace it
     */
    public LocalStorage(List<Location> roots, UnaryOperator<TrinoFileSystem> decorator)
    {
        this.view = new LocalFileSystemView(roots);
        this.fileSystem = decorator.apply(view);
    }

    @Override
    public TrinoFileSystem fileSystem()
    {
        return fileSystem;
    }

    @Override
    public boolean publish(Location location, byte[] content)
            throws IOException
    {
        Path target = view.toPath(location);
        Path temporary = writeTemporary(location, content);
        try {
            Files.createLink(target, temporary);
            DiskSync.sync(target.getParent());
            return true;
        }
        catch (FileAlreadyExistsException _) {
            return false;
        }
        finally {
            Files.deleteIfExists(temporary);
        }
    }

    @Override
    public void replace(Location location, byte[] content)
            throws IOException
    {
        Path target = view.toPath(location);
        Files.move(writeTemporary(location, content), target, StandardCopyOption.ATOMIC_MOVE);
        DiskSync.sync(target.getParent());
    }

    @Override
    public List<String> listFileNames(Location directory)
            throws IOException
    {
        try (Stream<Path> files = Files.list(view.toPath(directory))) {
            return files.filter(Files::isRegularFile).map(file -> file.getFileName().toString()).collect(toImmutableList());
        }
        catch (NoSuchFileException | NotDirectoryException _) {
            return ImmutableList.of();
        }
    }

    @Override
    public List<String> listFilePaths(Location directory)
            throws IOException
    {
        Path root = view.toPath(directory);
        ImmutableList.Builder<String> paths = ImmutableList.builder();
        Files.walkFileTree(root, EnumSet.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>()
        {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
                    throws IOException
            {
                // Only a link that leads nowhere is still a link here. It must not pass for a file that was deleted.
                if (attributes.isSymbolicLink()) {
                    throw new IOException("the target of the link %s does not exist".formatted(file));
                }
                if (!file.equals(root)) {
                    paths.add(root.relativize(file).toString());
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure)
                    throws IOException
            {
                if (failure instanceof NoSuchFileException) {
                    return FileVisitResult.CONTINUE;
                }
                throw failure;
            }
        });
        return paths.build();
    }

    @Override
    public void deleteIfEmpty(Location directory)
            throws IOException
    {
        Path path = view.toPath(directory);
        try {
            if (Files.isDirectory(path)) {
                Files.deleteIfExists(path);
            }
        }
        catch (DirectoryNotEmptyException _) {
            // Still in use
        }
    }

    private Path writeTemporary(Location target, byte[] content)
            throws IOException
    {
        Location temporary = Locations.temporarySibling(target);
        fileSystem.newOutputFile(temporary).createOrOverwrite(content);
        return view.toPath(temporary);
    }
}

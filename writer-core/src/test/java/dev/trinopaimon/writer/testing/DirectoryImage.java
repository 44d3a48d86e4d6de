package dev.trinopaimon.writer.testing;

import dev.trinopaimon.format.row.Bytes;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * All files below a directory at one moment.
 */
public record DirectoryImage(Path directory, Map<Path, Bytes> files)
{
    public static DirectoryImage of(Path directory)
    {
        try (Stream<Path> paths = Files.walk(directory)) {
            Map<Path, Bytes> files = new TreeMap<>();
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                files.put(file, new Bytes(Files.readAllBytes(file)));
            }
            return new DirectoryImage(directory, files);
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void restore()
    {
        Map<Path, Bytes> present = of(directory).files();
        try (Stream<Path> paths = Files.walk(directory)) {
            for (Path path : paths.toList().reversed()) {
                if (!path.equals(directory) && files.keySet().stream().noneMatch(file -> file.startsWith(path))) {
                    Files.delete(path);
                }
            }
            for (Map.Entry<Path, Bytes> file : files.entrySet()) {
                if (!file.getValue().equals(present.get(file.getKey()))) {
                    Files.createDirectories(file.getKey().getParent());
                    Files.write(file.getKey(), file.getValue().toArray());
                }
            }
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

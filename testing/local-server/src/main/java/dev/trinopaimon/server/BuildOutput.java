package dev.trinopaimon.server;

import com.google.common.base.Splitter;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Finds what {@code mvn package} left in the modules' target directories.
 */
public final class BuildOutput
{
    private BuildOutput() {}

    /**
     * The nearest checkout at or above the {@code project.root} property, or else the working directory.
     */
    public static Path projectRoot()
    {
        Path start = Path.of(System.getProperty("project.root", "")).toAbsolutePath();
        for (Path directory = start; directory != null; directory = directory.getParent()) {
            if (Files.exists(directory.resolve("trino-plugin/pom.xml"))) {
                return directory;
            }
        }
        throw new IllegalStateException(start + " is not inside a checkout of trino-paimon");
    }

    public static Path file(String module, String name)
    {
        Path file = projectRoot().resolve(module).resolve("target").resolve(name);
        checkState(Files.exists(file), "%s does not exist: run 'mvn -DskipTests package' first", file);
        return file;
    }

    public static Path pluginZip()
    {
        Path directory = file("trino-plugin", "");
        try (Stream<Path> files = Files.list(directory)) {
            List<Path> zips = files.filter(file -> file.toString().endsWith(".zip")).toList();
            checkState(zips.size() == 1, "Expected one zip in %s, found %s: run 'mvn -DskipTests clean package'", directory, zips.size());
            return zips.getFirst();
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * The jars that the module's build listed in {@code target/<name>.classpath}.
     */
    public static List<Path> classPath(String module, String name)
    {
        try {
            return parseClassPath(Files.readString(file(module, name + ".classpath")));
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static List<Path> parseClassPath(String classPath)
    {
        return Splitter.on(File.pathSeparatorChar).trimResults().omitEmptyStrings().splitToStream(classPath)
                .map(entry -> Path.of(entry).toAbsolutePath())
                .collect(toImmutableList());
    }
}

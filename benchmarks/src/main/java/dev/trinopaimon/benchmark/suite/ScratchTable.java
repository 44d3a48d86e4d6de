package dev.trinopaimon.benchmark.suite;

import dev.trinopaimon.benchmark.data.BenchmarkTable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.Stream;

import static com.google.common.io.MoreFiles.deleteRecursively;
import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;
import static dev.trinopaimon.benchmark.data.PaimonLibrary.SCHEMA;

/**
 * A Paimon table for one run of a write. Each has a new name, so no cache knows it.
 */
record ScratchTable(String name, Path directory)
        implements AutoCloseable
{
    static ScratchTable reserve(Settings settings)
    {
        String name = "scratch_" + UUID.randomUUID().toString().replace("-", "");
        return new ScratchTable(name, settings.warehouse().resolve(SCHEMA + ".db").resolve(name));
    }

    static ScratchTable copyOf(Settings settings, BenchmarkTable table)
            throws IOException
    {
        ScratchTable copy = reserve(settings);
        copyFiles(copy.directory().resolveSibling(table.tableName()), copy.directory());
        return copy;
    }

    static void copyFiles(Path source, Path target)
            throws IOException
    {
        try (Stream<Path> files = Files.walk(source)) {
            for (Path file : files.toList()) {
                Files.copy(file, target.resolve(source.relativize(file)));
            }
        }
    }

    String sqlName()
    {
        return Bench.paimon(name);
    }

    @Override
    public void close()
            throws IOException
    {
        if (Files.exists(directory)) {
            deleteRecursively(directory, ALLOW_INSECURE);
        }
    }
}

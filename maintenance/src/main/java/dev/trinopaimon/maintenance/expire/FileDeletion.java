package dev.trinopaimon.maintenance.expire;

import com.google.common.collect.Lists;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.options.ExpiryOptions;
import dev.trinopaimon.format.store.TableFiles;
import io.trino.filesystem.Location;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

final class FileDeletion
{
    private static final int BATCH_SIZE = 1000;

    private FileDeletion() {}

    static void delete(TableFiles table, List<Location> files)
    {
        try {
            for (List<Location> batch : Lists.partition(files, BATCH_SIZE)) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new InterruptedIOException("the statement was cancelled");
                }
                table.location().fileSystem().deleteFiles(batch);
            }
            if (table.options().get(ExpiryOptions.CLEAN_EMPTY_DIRECTORIES)) {
                deleteEmptyDirectories(table, files);
            }
        }
        catch (IOException e) {
            throw TableErrors.fileSystemFailure(table.name(), "delete files in", table.location().paths().root(), e);
        }
    }

    private static void deleteEmptyDirectories(TableFiles table, List<Location> files)
            throws IOException
    {
        String root = table.dataPaths().dataRoot().toString();
        Set<Location> directories = files.stream()
                .map(Location::parentDirectory)
                .filter(directory -> directory.toString().startsWith(root) && directory.fileName().startsWith("bucket-"))
                .collect(toImmutableSet());
        for (int level = table.schema().partitionKeys().size(); level >= 0; level--) {
            for (Location directory : directories) {
                table.location().storage().deleteIfEmpty(directory);
            }
            directories = directories.stream().map(Location::parentDirectory).collect(toImmutableSet());
        }
    }
}

package dev.trinopaimon.writer.file;

import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.storage.TableLocation;
import dev.trinopaimon.format.store.DataPaths;
import dev.trinopaimon.format.store.TableFiles;
import io.airlift.log.Logger;
import io.trino.filesystem.Location;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Deletes files that were written for a commit and that no snapshot refers to. A failure only leaves orphan files, so it is logged.
 */
public final class Cleanup
{
    private static final Logger log = Logger.get(Cleanup.class);

    private Cleanup() {}

    public static void deleteQuietly(TableFiles table, BucketId bucket, Collection<DataFileMeta> files)
    {
        deleteQuietly(table.location(), files.stream().flatMap(file -> locations(table.dataPaths(), bucket, file).stream()).collect(toImmutableList()));
    }

    public static void deleteQuietly(TableLocation table, Collection<Location> files)
    {
        if (files.isEmpty()) {
            return;
        }
        try {
            table.fileSystem().deleteFiles(files);
        }
        catch (IOException | RuntimeException e) {
            log.warn(e, "Cannot delete unused files of table %s; remove_orphan_files will delete them", table.name());
        }
    }

    /**
     * The data file and the file indexes beside it.
     */
    public static List<Location> locations(DataPaths paths, BucketId bucket, DataFileMeta file)
    {
        return Stream.concat(Stream.of(paths.dataFile(bucket, file)), file.extraFiles().stream().map(name -> paths.extraFile(bucket, file, name))).collect(toImmutableList());
    }
}

package dev.trinopaimon.writer.commit;

import com.google.common.collect.Iterables;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.manifest.BucketId;
import dev.trinopaimon.format.manifest.DataFileMeta;
import dev.trinopaimon.format.manifest.FileKind;
import dev.trinopaimon.format.manifest.IndexFileMeta;
import dev.trinopaimon.format.manifest.ManifestEntry;
import dev.trinopaimon.format.path.DataPaths;
import io.airlift.log.Logger;
import io.trino.filesystem.Location;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

/**
 * The data, changelog and index files that were written for a commit and that no snapshot refers to. Closing deletes them.
 */
public final class StagedFiles
        implements AutoCloseable
{
    private static final Logger log = Logger.get(StagedFiles.class);

    private final Table table;
    private final Set<Location> files = new LinkedHashSet<>();

    public StagedFiles(Table table)
    {
        this.table = requireNonNull(table, "table is null");
    }

    public void add(List<BucketEdit> edits)
    {
        for (BucketEdit edit : edits) {
            edit.files().written().forEach(file -> add(edit.bucket(), file));
            edit.files().changelog().forEach(file -> add(edit.bucket(), file));
            edit.files().indexFiles().forEach(file -> add(edit.bucket(), file));
        }
    }

    public void add(BucketId bucket, DataFileMeta file)
    {
        files.addAll(locations(bucket, file));
    }

    public void add(BucketId bucket, IndexFileMeta file)
    {
        files.add(table.dataPaths().indexFile(bucket, file));
    }

    /**
     * Gives up the files that a snapshot is about to refer to, and returns them for {@link #takeBack}.
     */
    public List<Location> handOver(SnapshotDelta delta)
    {
        List<Location> used = new ArrayList<>();
        for (ManifestEntry entry : Iterables.concat(delta.entries(), delta.changelog())) {
            if (entry.kind() == FileKind.ADD) {
                used.addAll(locations(entry.bucket(), entry.file()));
            }
        }
        delta.indexEntries().forEach(entry -> used.add(table.dataPaths().indexFile(entry.bucket(), entry.file())));
        used.retainAll(files);
        used.forEach(files::remove);
        return used;
    }

    public void takeBack(List<Location> unused)
    {
        files.addAll(unused);
    }

    @Override
    public void close()
    {
        deleteQuietly(table, files);
        files.clear();
    }

    public static void deleteQuietly(Table table, Collection<Location> files)
    {
        if (files.isEmpty()) {
            return;
        }
        try {
            table.fileSystem().deleteFiles(files);
        }
        catch (IOException | RuntimeException e) {
            log.warn(e, "Cannot delete unused files of table %s; remove_orphan_files will", table.name());
        }
    }

    private List<Location> locations(BucketId bucket, DataFileMeta file)
    {
        DataPaths paths = table.dataPaths();
        return Stream.concat(Stream.of(paths.dataFile(bucket, file)), file.extraFiles().stream().map(name -> paths.extraFile(bucket, file, name))).collect(toImmutableList());
    }
}

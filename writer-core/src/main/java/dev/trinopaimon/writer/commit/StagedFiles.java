package dev.trinopaimon.writer.commit;

import com.google.common.collect.Iterables;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.FileKind;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.writer.file.Cleanup;
import io.trino.filesystem.Location;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

import static java.util.Objects.requireNonNull;

/**
 * The data, changelog and index files that were written for a commit and that no snapshot refers to. Closing deletes them.
 */
public final class StagedFiles
        implements AutoCloseable
{
    private final TableFiles table;
    private final Set<Location> files = new LinkedHashSet<>();

    public StagedFiles(TableFiles table)
    {
        this.table = requireNonNull(table, "table is null");
    }

    public void add(List<BucketChange> changes)
    {
        for (BucketChange change : changes) {
            add(change.bucket(), change.write());
            add(change.bucket(), change.compaction());
        }
    }

    public void add(BucketId bucket, FileChanges changes)
    {
        files.addAll(changes.newLocations(table.dataPaths(), bucket));
    }

    public void add(BucketId bucket, IndexFileMeta file)
    {
        files.add(table.dataPaths().indexFile(bucket, file));
    }

    /**
     * Stops tracking the files that a snapshot is about to refer to. They are returned, for {@link #takeBack} if it is not published.
     */
    public List<Location> handOver(SnapshotDelta delta)
    {
        List<Location> used = new ArrayList<>();
        for (ManifestEntry entry : Iterables.concat(delta.entries(), delta.changelog())) {
            if (entry.kind() == FileKind.ADD) {
                used.addAll(Cleanup.locations(table.dataPaths(), entry.bucket(), entry.file()));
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
        Cleanup.deleteQuietly(table.location(), files);
        files.clear();
    }
}

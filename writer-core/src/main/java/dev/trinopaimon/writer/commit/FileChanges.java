package dev.trinopaimon.writer.commit;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.store.DataPaths;
import dev.trinopaimon.writer.file.Cleanup;
import io.trino.filesystem.Location;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * The files that one write or compaction adds to a bucket and removes from it.
 *
 * @param added new files, and files moved to another level, which are also in {@code removed} at their old level
 * @param removed may lack statistics, as may a moved file: the commit restores them
 * @param indexFiles A hash index holds all hashes of the bucket and replaces the old one. A deletion-vector file must hold
 *         the whole new vector of each data file whose vector changes, and may hold others; the commit carries the
 *         remaining vectors over and drops those of removed files.
 */
public record FileChanges(List<DataFileMeta> added, List<DataFileMeta> removed, List<DataFileMeta> changelog, List<IndexFileMeta> indexFiles)
{
    public static final FileChanges NONE = new FileChanges(ImmutableList.of(), ImmutableList.of(), ImmutableList.of(), ImmutableList.of());

    public FileChanges
    {
        added = ImmutableList.copyOf(added);
        removed = ImmutableList.copyOf(removed);
        changelog = ImmutableList.copyOf(changelog);
        indexFiles = ImmutableList.copyOf(indexFiles);
    }

    public static FileChanges adding(List<DataFileMeta> added)
    {
        return replacing(ImmutableList.of(), added);
    }

    public static FileChanges replacing(List<DataFileMeta> removed, List<DataFileMeta> added)
    {
        return new FileChanges(added, removed, ImmutableList.of(), ImmutableList.of());
    }

    public boolean changesNothing()
    {
        return equals(NONE);
    }

    public boolean removes(DataFileMeta file)
    {
        return removed.stream().anyMatch(other -> other.fileName().equals(file.fileName()));
    }

    public FileChanges withAdded(List<DataFileMeta> added)
    {
        return new FileChanges(added, removed, changelog, indexFiles);
    }

    public FileChanges plus(FileChanges other)
    {
        return new FileChanges(concat(added, other.added), concat(removed, other.removed), concat(changelog, other.changelog), concat(indexFiles, other.indexFiles));
    }

    /**
     * The added files that are new, without those that only move to another level.
     */
    public List<DataFileMeta> written()
    {
        Set<String> existing = removed.stream().map(DataFileMeta::fileName).collect(toImmutableSet());
        return added.stream().filter(file -> !existing.contains(file.fileName())).collect(toImmutableList());
    }

    /**
     * All data, changelog and index files that are new. They must be deleted unless they are committed.
     */
    public List<Location> newLocations(DataPaths paths, BucketId bucket)
    {
        return Stream.concat(
                        concat(written(), changelog).stream().flatMap(file -> Cleanup.locations(paths, bucket, file).stream()),
                        indexFiles.stream().map(file -> paths.indexFile(bucket, file)))
                .collect(toImmutableList());
    }

    private static <T> List<T> concat(List<T> first, List<T> second)
    {
        return ImmutableList.<T>builder().addAll(first).addAll(second).build();
    }
}

package dev.trinopaimon.writer.commit;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.FileKind;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.semantics.TableSemantics;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * The changes to the files of one bucket that go into one snapshot.
 */
public record BucketEdit(BucketId bucket, int totalBuckets, FileChanges files)
{
    public static List<BucketEdit> ofWrites(List<BucketChange> changes)
    {
        return combine(of(changes, BucketChange::write));
    }

    /**
     * Combines the compactions of each bucket, which win or lose together. Those of a table without buckets stay apart, since its files have no order.
     */
    public static List<BucketEdit> ofCompactions(TableSemantics table, List<BucketChange> changes)
    {
        List<BucketEdit> edits = of(changes, BucketChange::compaction);
        return !table.layout().hasBuckets() ? edits : combine(edits);
    }

    public static List<BucketEdit> combine(List<BucketEdit> edits)
    {
        Map<BucketId, BucketEdit> combined = new LinkedHashMap<>();
        edits.forEach(edit -> combined.merge(edit.bucket(), edit, (first, second) -> first.withFiles(first.files().plus(second.files()))));
        return ImmutableList.copyOf(combined.values());
    }

    private static List<BucketEdit> of(List<BucketChange> changes, Function<BucketChange, FileChanges> step)
    {
        return changes.stream()
                .map(change -> new BucketEdit(change.bucket(), change.totalBuckets(), step.apply(change)))
                .filter(edit -> !edit.files().changesNothing())
                .collect(toImmutableList());
    }

    public BucketEdit withFiles(FileChanges files)
    {
        return new BucketEdit(bucket, totalBuckets, files);
    }

    public BucketEdit withAdded(List<DataFileMeta> added)
    {
        return withFiles(files.withAdded(added));
    }

    public BucketEdit withoutChangelog()
    {
        return withFiles(new FileChanges(files.added(), files.removed(), ImmutableList.of(), files.indexFiles()));
    }

    /**
     * This write and the compaction that follows it, as one step.
     */
    public BucketEdit followedBy(BucketEdit compaction)
    {
        Map<String, DataFileMeta> written = Maps.uniqueIndex(files.added(), DataFileMeta::fileName);
        Set<String> consumed = compaction.files().removed().stream().map(DataFileMeta::fileName).collect(toImmutableSet());
        List<DataFileMeta> added = Stream.concat(
                        files.added().stream().filter(file -> !consumed.contains(file.fileName())),
                        // The compaction lists a moved file without its statistics
                        compaction.files().added().stream().map(file -> written.getOrDefault(file.fileName(), file).withLevel(file.level())))
                .collect(toImmutableList());
        FileChanges both = files.plus(compaction.files());
        List<DataFileMeta> removed = both.removed().stream().filter(file -> !written.containsKey(file.fileName())).collect(toImmutableList());
        return withFiles(new FileChanges(added, removed, both.changelog(), both.indexFiles()));
    }

    public boolean takesRowsAway()
    {
        return !files.removed().isEmpty() || !indexFiles(IndexFileMeta.DELETION_VECTORS).isEmpty();
    }

    public boolean addsToLevelZero()
    {
        return files.added().stream().anyMatch(file -> file.level() == 0);
    }

    public List<IndexFileMeta> indexFiles(String type)
    {
        return files.indexFiles().stream().filter(file -> file.indexType().equals(type)).collect(toImmutableList());
    }

    public List<ManifestEntry> addedEntries()
    {
        return files.added().stream().map(file -> entry(FileKind.ADD, file)).collect(toImmutableList());
    }

    public ManifestEntry entry(FileKind kind, DataFileMeta file)
    {
        return new ManifestEntry(kind, bucket, totalBuckets, file);
    }
}

package dev.trinopaimon.writer.commit.conflict;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.CommitKind;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.FileKind;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.model.IndexManifestEntry;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.semantics.Structure;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.reader.merge.Sections;
import dev.trinopaimon.writer.commit.BucketEdit;
import dev.trinopaimon.writer.commit.CommitErrors;
import dev.trinopaimon.writer.commit.SnapshotDelta;
import dev.trinopaimon.writer.commit.StagedFiles;
import dev.trinopaimon.writer.commit.TableState;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.Iterables.getOnlyElement;

/**
 * Applies edits to the latest snapshot, under the rules that hold for every kind of commit.
 */
final class DeltaBuilder
{
    private final TableFiles table;
    private final TableState base;
    private final TableState latest;
    private final StagedFiles staged;
    // A bucket-unaware table can have thousands of edits in one bucket, so these are made once for all of them
    private final Map<BucketId, Map<ManifestEntry.Identity, ManifestEntry>> liveFiles = new HashMap<>();
    private final Map<BucketId, BucketVectors> vectors = new LinkedHashMap<>();
    private final Map<BucketId, RangeConflicts> ranges = new HashMap<>();
    private final List<ManifestEntry> entries = new ArrayList<>();
    private final List<ManifestEntry> changelog = new ArrayList<>();
    private final ListMultimap<BucketId, IndexFileMeta> indexFiles = LinkedListMultimap.create();

    /**
     * @param base the snapshot for which the edits were made
     */
    DeltaBuilder(TableFiles table, TableState base, TableState latest, StagedFiles staged)
    {
        this.table = table;
        this.base = base;
        this.latest = latest;
        this.staged = staged;
        for (IndexManifestEntry entry : latest.indexEntries()) {
            String type = entry.file().indexType();
            if (!type.equals(IndexFileMeta.HASH) && !type.equals(IndexFileMeta.DELETION_VECTORS)) {
                throw TableErrors.unsupported(table.name(), "change", "it has an index of type %s, which would go stale".formatted(type));
            }
            indexFiles.put(entry.bucket(), entry.file());
        }
    }

    /**
     * Removes all data and index files of the chosen partitions.
     *
     * @param live the entries of their data files
     */
    void clear(Predicate<BinaryRow> partitions, List<ManifestEntry> live)
    {
        live.forEach(entry -> entries.add(entry.withKind(FileKind.DELETE)));
        indexFiles.keySet().removeIf(bucket -> partitions.test(bucket.partition()));
    }

    /**
     * Applies an edit of a bucket's present files, or changes nothing and throws a conflict.
     */
    void apply(BucketEdit edit)
    {
        Map<String, ManifestEntry> removed = checkRemovedFilesAreLive(edit);
        checkLevelsStaySorted(edit, removed.keySet());
        if (table.semantics().structure() == Structure.COLUMN_FILES && (edit.takesRowsAway() || edit.files().added().stream().anyMatch(file -> file.firstRowId().isPresent()))) {
            ranges.computeIfAbsent(edit.bucket(), bucket -> new RangeConflicts(table.semantics(), bucket, base, latest)).check(edit);
        }
        if (BucketVectors.areAffectedBy(edit)) {
            vectors.computeIfAbsent(edit.bucket(), bucket -> new BucketVectors(table, bucket, base, latest)).apply(edit);
        }
        removed.values().forEach(entry -> entries.add(entry.withKind(FileKind.DELETE)));
        add(edit, removed);
    }

    /**
     * Fills a bucket of a partition that was cleared.
     */
    void fill(BucketEdit edit)
    {
        checkArgument(edit.files().removed().isEmpty(), "an overwrite removes files by itself");
        add(edit, ImmutableMap.of());
        indexFiles.putAll(edit.bucket(), edit.indexFiles(IndexFileMeta.DELETION_VECTORS));
    }

    /**
     * Returns empty if nothing changes.
     */
    Optional<SnapshotDelta> build(CommitKind kind)
    {
        vectors.forEach((bucket, edited) -> {
            indexFiles.get(bucket).removeIf(BucketVectors::holdsVectors);
            indexFiles.putAll(bucket, edited.pack(staged));
        });
        List<IndexManifestEntry> indexEntries = indexFiles.entries().stream().map(entry -> new IndexManifestEntry(entry.getKey(), entry.getValue())).collect(toImmutableList());
        if (entries.isEmpty() && changelog.isEmpty() && ImmutableSet.copyOf(indexEntries).equals(ImmutableSet.copyOf(latest.indexEntries()))) {
            return Optional.empty();
        }
        return Optional.of(new SnapshotDelta(kind, entries, changelog, indexEntries, false));
    }

    private void add(BucketEdit edit, Map<String, ManifestEntry> removed)
    {
        for (DataFileMeta file : edit.files().added()) {
            // A worker lists a moved file without its statistics, so they come from its old entry
            ManifestEntry moved = removed.get(file.fileName());
            entries.add(edit.entry(FileKind.ADD, moved == null ? file : moved.file().withLevel(file.level())));
        }
        edit.files().changelog().forEach(file -> changelog.add(edit.entry(FileKind.ADD, file)));

        List<IndexFileMeta> hashIndex = edit.indexFiles(IndexFileMeta.HASH);
        if (!hashIndex.isEmpty()) {
            indexFiles.get(edit.bucket()).removeIf(file -> file.indexType().equals(IndexFileMeta.HASH));
            indexFiles.put(edit.bucket(), getOnlyElement(hashIndex));
        }
    }

    private Map<String, ManifestEntry> checkRemovedFilesAreLive(BucketEdit edit)
    {
        if (edit.files().removed().isEmpty()) {
            return ImmutableMap.of();
        }
        Map<ManifestEntry.Identity, ManifestEntry> live = liveFiles.computeIfAbsent(edit.bucket(), bucket -> Maps.uniqueIndex(latest.entries(bucket), ManifestEntry::identity));
        ImmutableMap.Builder<String, ManifestEntry> removed = ImmutableMap.builder();
        for (DataFileMeta file : edit.files().removed()) {
            ManifestEntry entry = live.get(edit.entry(FileKind.DELETE, file).identity());
            if (entry == null) {
                throw CommitErrors.conflict(table.semantics(), edit.bucket(), "another commit removed or rewrote file " + file.fileName());
            }
            removed.put(file.fileName(), entry);
        }
        return removed.buildOrThrow();
    }

    private void checkLevelsStaySorted(BucketEdit edit, Set<String> removed)
    {
        if (!table.semantics().isKeyed()) {
            return;
        }
        for (DataFileMeta file : edit.files().added()) {
            if (file.level() == 0) {
                continue;
            }
            for (ManifestEntry entry : latest.entries(edit.bucket())) {
                DataFileMeta other = entry.file();
                if (other.level() == file.level() && !removed.contains(other.fileName()) && Sections.overlap(table.semantics().keyCodec(), file, other)) {
                    throw CommitErrors.conflict(table.semantics(), edit.bucket(), "another commit put file %s on level %s".formatted(other.fileName(), other.level()));
                }
            }
        }
    }
}

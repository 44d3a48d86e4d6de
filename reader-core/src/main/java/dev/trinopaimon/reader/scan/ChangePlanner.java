package dev.trinopaimon.reader.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.CommitKind;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.FileKind;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.ManifestListRef;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.semantics.Structure;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.reader.merge.Sections;
import dev.trinopaimon.reader.range.RowRange;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

/**
 * Plans the reads that show row kinds: Paimon's incremental reads and its audit log.
 */
public final class ChangePlanner
{
    private static final String SHARED_CHANGELOG_PREFIX = "compacted-changelog-";

    private final Table table;
    private final ScanFilter filter;
    private final ManifestScan manifests;

    public ChangePlanner(Table table, ScanFilter filter, Executor executor)
    {
        this.table = requireNonNull(table, "table is null");
        this.filter = requireNonNull(filter, "filter is null");
        this.manifests = new ManifestScan(table, filter, executor, new ReadMetrics());
    }

    /**
     * The records that a snapshot appended.
     */
    public Stream<ChangeTask> delta(Snapshot snapshot)
    {
        return snapshot.commitKind() == CommitKind.APPEND ? addedFiles(snapshot, snapshot.deltaManifestList()) : Stream.empty();
    }

    public Stream<ChangeTask> changelog(Snapshot snapshot)
    {
        return snapshot.changelogManifestList().stream().flatMap(list -> addedFiles(snapshot, list));
    }

    /**
     * The last record of each key.
     */
    public Stream<ChangeTask> auditLog(Snapshot snapshot)
    {
        return checked(manifests.buckets(snapshot)).stream().filter(bucket -> isWanted(bucket.bucket())).flatMap(bucket -> switch (table.semantics().structure()) {
            case LSM_TREE -> Sections.of(table.files(), bucket.files()).stream().map(files -> new ChangeTask.MergedRecords(bucket.bucket(), files, snapshot.id()));
            case APPENDED_FILES -> bucket.files().stream().map(file -> stored(bucket.bucket(), file, snapshot));
            case COLUMN_FILES -> ranges(bucket.bucket(), bucket.files(), snapshot);
        });
    }

    /**
     * @param start empty for the time before the first commit
     */
    public Stream<ChangeTask> diff(Optional<Snapshot> start, Snapshot end)
    {
        Map<BucketId, BucketFiles> before = start.map(this::allLevels).orElse(ImmutableMap.of());
        Map<BucketId, BucketFiles> after = allLevels(end);
        Map<BinaryRow, Integer> bucketCounts = new HashMap<>();
        for (BucketFiles bucket : Iterables.concat(before.values(), after.values())) {
            if (table.semantics().isKeyed() && table.semantics().layout().hashesBucketKey()) {
                if (bucketCounts.computeIfAbsent(bucket.bucket().partition(), _ -> bucket.totalBuckets()) != bucket.totalBuckets()) {
                    throw TableErrors.unsupported(table.name(), "compare snapshots of", "its bucket count changed between them");
                }
            }
        }
        return Sets.union(before.keySet(), after.keySet()).stream().flatMap(bucket -> diff(bucket, files(before, bucket), files(after, bucket), end));
    }

    private Stream<ChangeTask> diff(BucketId bucket, Set<LiveFile> before, Set<LiveFile> after, Snapshot end)
    {
        if (!table.semantics().isKeyed()) {
            if (!after.containsAll(before)) {
                throw TableErrors.unsupported(table.name(), "compare snapshots of", "it has no primary key, and files were rewritten or rows deleted between them; use mode 'delta'");
            }
            long firstNewRowId = before.stream().mapToLong(file -> file.meta().firstRowId().orElse(0) + file.meta().rowCount()).max().orElse(0);
            return added(bucket, ImmutableList.copyOf(Sets.difference(after, before)), end, firstNewRowId);
        }
        // As in Paimon, a file that both ends have is not read, even if its deletion vector has changed
        Set<DataFileMeta> common = Sets.intersection(metas(before), metas(after));
        return Sections.of(table.files(), Sets.union(before, after).stream().filter(file -> !common.contains(file.meta())).collect(toImmutableList())).stream()
                .map(section -> new ChangeTask.SnapshotDiff(bucket, among(section, before), among(section, after), end.id()));
    }

    private Stream<ChangeTask> addedFiles(Snapshot snapshot, ManifestListRef list)
    {
        ReadSupport.check(table.semantics(), snapshot);
        ListMultimap<BucketId, LiveFile> files = table.manifests().readList(list).stream()
                .flatMap(manifest -> table.manifests().readEntries(manifest).stream())
                .filter(entry -> entry.kind() == FileKind.ADD && isWanted(entry.bucket()))
                .collect(ImmutableListMultimap.toImmutableListMultimap(ManifestEntry::bucket, entry -> LiveFile.of(entry.file())));
        long firstNewRowId = table.semantics().tracksRows() ? table.snapshots().find(snapshot.id() - 1).map(parent -> parent.nextRowId().orElse(0)).orElse(0L) : 0;
        return files.keySet().stream().flatMap(bucket -> added(bucket, files.get(bucket), snapshot, firstNewRowId));
    }

    /**
     * @param firstNewRowId rows with a lower id were there before
     */
    private Stream<ChangeTask> added(BucketId bucket, List<LiveFile> files, Snapshot snapshot, long firstNewRowId)
    {
        if (table.semantics().structure() != Structure.COLUMN_FILES) {
            return files.stream().map(file -> stored(bucket, file, snapshot));
        }
        if (files.stream().anyMatch(file -> file.meta().firstRowId().orElse(0) < firstNewRowId)) {
            throw TableErrors.unsupported(table.name(), "read the changes of", "an update up to snapshot %s wrote single columns (option 'data-evolution.enabled'); compare _sequence_number in $row_tracking instead".formatted(snapshot.id()));
        }
        files.forEach(file -> ReadSupport.check(table.files(), file.meta()));
        return ranges(bucket, files, snapshot);
    }

    private Stream<ChangeTask> ranges(BucketId bucket, List<LiveFile> files, Snapshot snapshot)
    {
        return RowRange.of(table.name(), files).stream().map(range -> new ChangeTask.AddedRange(bucket, range.files(), snapshot.id()));
    }

    private ChangeTask stored(BucketId bucket, LiveFile file, Snapshot snapshot)
    {
        ReadSupport.check(table.files(), file.meta());
        if (file.meta().fileName().startsWith(SHARED_CHANGELOG_PREFIX)) {
            throw TableErrors.unsupported(table.name(), "read the changelog of", "file %s was packed by 'precommit-compact'".formatted(file.meta().fileName()));
        }
        return new ChangeTask.StoredRecords(bucket, file, snapshot.id());
    }

    /**
     * Incremental reads see level 0 even where batch reads do not.
     */
    private Map<BucketId, BucketFiles> allLevels(Snapshot snapshot)
    {
        ReadSupport.check(table.semantics(), snapshot);
        return Maps.uniqueIndex(checked(SnapshotFiles.buckets(table, snapshot, this::isWanted)), BucketFiles::bucket);
    }

    private boolean isWanted(BucketId bucket)
    {
        return !bucket.isPostponed() && filter.partitions().test(bucket.partition());
    }

    private List<BucketFiles> checked(List<BucketFiles> buckets)
    {
        buckets.forEach(bucket -> bucket.files().forEach(file -> ReadSupport.check(table.files(), file.meta())));
        return buckets;
    }

    private static Set<LiveFile> files(Map<BucketId, BucketFiles> buckets, BucketId bucket)
    {
        return buckets.containsKey(bucket) ? ImmutableSet.copyOf(buckets.get(bucket).files()) : ImmutableSet.of();
    }

    private static List<LiveFile> among(List<LiveFile> files, Set<LiveFile> kept)
    {
        return files.stream().filter(kept::contains).collect(toImmutableList());
    }

    private static Set<DataFileMeta> metas(Set<LiveFile> files)
    {
        return files.stream().map(LiveFile::meta).collect(toImmutableSet());
    }
}

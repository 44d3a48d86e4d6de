package dev.trinopaimon.maintenance.compaction;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.CommitKind;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.FileKind;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.CompactionOptions;
import dev.trinopaimon.format.store.ManifestStore;
import dev.trinopaimon.format.table.Table;
import io.trino.spi.TrinoException;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/**
 * Counts, from a table's recent snapshots, the commits that have written each bucket since its last full compaction.
 * No writer outlives its statement, so the table itself is the only place to keep that count.
 */
final class RecentWrites
{
    private final int topLevel;
    private final Multiset<BucketId> commits = HashMultiset.create();
    private final Set<String> writtenFiles = new HashSet<>();
    private final Set<BucketId> fullyCompacted = new HashSet<>();
    private final boolean wholeHistory;

    RecentWrites(Table table, Snapshot latest, long snapshotLimit)
    {
        // In an append table, every compaction counts as full
        this.topLevel = table.semantics().isKeyed() ? CompactionOptions.topLevel(table.options()) : 0;
        Optional<Snapshot> snapshot = Optional.of(latest);
        long oldestRead = latest.id();
        while (snapshot.isPresent() && latest.id() - snapshot.orElseThrow().id() < snapshotLimit && addEarlier(table, snapshot.orElseThrow())) {
            oldestRead = snapshot.orElseThrow().id();
            snapshot = oldestRead > Snapshot.FIRST_ID ? table.snapshots().find(oldestRead - 1) : Optional.empty();
        }
        this.wholeHistory = oldestRead == Snapshot.FIRST_ID;
    }

    /**
     * Returns empty if some of the commits are too old to count.
     *
     * @param files those of the bucket in the latest snapshot
     */
    OptionalInt sinceFullCompaction(BucketId bucket, List<DataFileMeta> files)
    {
        boolean known = wholeHistory || fullyCompacted.contains(bucket) || files.stream().allMatch(file -> file.level() >= topLevel || writtenFiles.contains(file.fileName()));
        return known ? OptionalInt.of(commits.count(bucket)) : OptionalInt.empty();
    }

    /**
     * Returns false if the snapshot has just expired.
     */
    private boolean addEarlier(Table table, Snapshot snapshot)
    {
        List<ManifestEntry> entries;
        try {
            ManifestStore manifests = table.manifests();
            entries = manifests.readList(snapshot.deltaManifestList()).stream().flatMap(manifest -> manifests.readEntries(manifest).stream()).toList();
        }
        catch (TrinoException e) {
            if (TableErrors.isMissingFile(e)) {
                return false;
            }
            throw e;
        }
        Set<BucketId> written = new HashSet<>();
        for (ManifestEntry entry : entries) {
            if (entry.file().level() >= topLevel && snapshot.commitKind() == CommitKind.COMPACT) {
                fullyCompacted.add(entry.bucket());
            }
            else if (entry.kind() == FileKind.ADD && snapshot.commitKind() != CommitKind.COMPACT && !fullyCompacted.contains(entry.bucket())) {
                written.add(entry.bucket());
                writtenFiles.add(entry.file().fileName());
            }
        }
        commits.addAll(written);
        return true;
    }
}

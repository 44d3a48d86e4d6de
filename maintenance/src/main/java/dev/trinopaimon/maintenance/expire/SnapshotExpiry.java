package dev.trinopaimon.maintenance.expire;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import dev.trinopaimon.format.model.FileSource;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.ChangelogProducer;
import dev.trinopaimon.format.options.ExpiryOptions;
import dev.trinopaimon.format.options.Operation;
import dev.trinopaimon.format.store.ChangelogStore;
import dev.trinopaimon.format.store.ConsumerStore;
import dev.trinopaimon.format.store.SnapshotStore;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.writer.commit.CommitQueue;
import io.trino.filesystem.Location;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Removes the oldest snapshots and long-lived changelogs, and the files that only they used.
 * <p>
 * Snapshot files go first, oldest first, and the files behind them last. So every snapshot that exists can be read whole,
 * wherever a run is cut short, and a tag that was created before its snapshot went is seen in time. The price is that an
 * interrupted run leaves orphans.
 */
public final class SnapshotExpiry
{
    private final TableFiles table;
    private final Retention retention;
    private final Retention changelogRetention;
    private final int limit;
    private final SnapshotStore snapshots;
    private final ChangelogStore changelogs;
    private final UnusedFiles unused = new UnusedFiles();
    private final ReleasedFiles released;
    private final RetainedFiles retained;

    /**
     * @param awaitingTag the snapshot at which the run stopped, if that is because it is due an automatic tag
     */
    public record Result(int snapshots, int changelogs, int files, OptionalLong awaitingTag) {}

    /**
     * @param limit the most snapshots, and the most changelogs, to remove
     */
    public static Result run(Table table, Retention retention, int limit)
    {
        table.semantics().checkAllows(Operation.DELETE_FILES);
        ConsumerExpiry.run(table.files());
        return run(table, retention, limit, HistoryDigests.NONE);
    }

    /**
 * The ids of the snapshots that have outlived the table's retention, and that none of the other consumers holds.
 */
    public static List<Long> overdue(Table table, List<String> ignoredConsumers)
    {
        SnapshotExpiry expiry = new SnapshotExpiry(table, Retention.ofSnapshots(table.semantics()), Integer.MAX_VALUE, HistoryDigests.NONE);
        long firstHeld = table.options().get(ExpiryOptions.CONSUMER_CHANGELOG_ONLY) ? Long.MAX_VALUE : expiry.firstUnread(ignoredConsumers);
        return expiry.overdueAndNext(table.snapshots().ids(), firstHeld).reversed().stream().skip(1).map(Snapshot::id).sorted().toList();
    }

    static Result run(Table table, Retention retention, int limit, HistoryDigests digests)
    {
        table.semantics().checkAllows(Operation.DELETE_FILES);
        return new SnapshotExpiry(table, retention, limit, digests).run();
    }

    private SnapshotExpiry(Table table, Retention retention, int limit, HistoryDigests digests)
    {
        this.table = table.files();
        this.retention = retention;
        this.changelogRetention = retention.forChangelogs(table.options());
        this.limit = limit;
        this.snapshots = table.snapshots();
        this.changelogs = new ChangelogStore(table.location());
        this.released = new ReleasedFiles(table, unused);
        this.retained = new RetainedFiles(table, unused, digests);
    }

    private Result run()
    {
        List<Long> ids = snapshots.ids();
        if (ids.isEmpty() || (ids.size() <= retention.min() && changelogRetention.equals(retention))) {
            return new Result(0, 0, 0, OptionalLong.empty());
        }
        long firstUnread = firstUnread(ImmutableList.of());
        List<Snapshot> range = overdueAndNext(ids, table.options().get(ExpiryOptions.CONSUMER_CHANGELOG_ONLY) ? Long.MAX_VALUE : firstUnread);
        if (range.isEmpty()) {
            return new Result(0, 0, 0, OptionalLong.empty());
        }
        List<Snapshot> overdue = range.subList(0, range.size() - 1);
        List<Snapshot> expired = overdue.isEmpty() ? overdue : overdue.stream().takeWhile(AutomaticTags.due(table).negate()).toList();
        Snapshot firstRetained = range.get(expired.size());
        OptionalLong awaitingTag = expired.size() < overdue.size() ? OptionalLong.of(firstRetained.id()) : OptionalLong.empty();

        List<Long> changelogIds = changelogs.ids();
        // Older changelogs may need files that these snapshots removed, even if the options no longer ask for changelogs
        boolean keepChanges = !changelogRetention.equals(retention) || !changelogIds.isEmpty();
        List<Snapshot> newChangelogs = keepChanges ? expired : ImmutableList.of();
        // An interrupted run leaves a changelog beside its snapshot
        List<Long> olderIds = changelogIds.stream().filter(id -> id < range.getFirst().id()).toList();
        List<Snapshot> expiredChangelogs = Stream.concat(olderIds.stream().map(changelogs::find).filter(Optional::isPresent).map(Optional::orElseThrow), newChangelogs.stream())
                .takeWhile(changelog -> changelog.id() < firstUnread && changelogRetention.expires(changelog.id(), ids.getLast(), changelog::timeMillis))
                .limit(limit)
                .toList();
        if (expired.isEmpty() && expiredChangelogs.isEmpty()) {
            return new Result(0, 0, 0, awaitingTag);
        }

        releaseSnapshots(range.subList(0, expired.size() + 1), keepChanges);
        expiredChangelogs.forEach(this::releaseChangelog);
        retained.spareAllBut(new RetainedFiles.Departing(ids(expired), ids(expiredChangelogs), ImmutableSet.of()));
        if (!CommitQueue.inTurn(table, () -> removeFromHistory(expired, firstRetained, newChangelogs, expiredChangelogs))) {
            return new Result(0, 0, 0, awaitingTag);
        }
        retained.spareLatecomers();
        List<Location> files = unused.remaining();
        FileDeletion.delete(table, files);
        return new Result(expired.size(), expiredChangelogs.size(), files.size(), awaitingTag);
    }

    /**
     * The first snapshot that some consumer has yet to read.
     */
    private long firstUnread(List<String> ignoredConsumers)
    {
        return Maps.filterKeys(new ConsumerStore(table.location()).nextSnapshots(), id -> !ignoredConsumers.contains(id)).values().stream().min(Long::compare).orElse(Long.MAX_VALUE);
    }

    /**
     * The snapshots that have outlived the retention, and the one after them. A snapshot ages from the moment that the next
     * one replaced it, because until then queries could start on it.
     */
    private List<Snapshot> overdueAndNext(List<Long> ids, long firstHeld)
    {
        List<Snapshot> range = new ArrayList<>();
        for (long id : ids) {
            // One that is gone was expired by another process
            Optional<Snapshot> found = snapshots.find(id);
            if (found.isEmpty()) {
                continue;
            }
            Snapshot next = found.orElseThrow();
            if (!range.isEmpty()) {
                long previous = range.getLast().id();
                if (range.size() > limit || previous >= firstHeld || !retention.expires(previous, ids.getLast(), next::timeMillis)) {
                    break;
                }
            }
            range.add(next);
        }
        return range;
    }

    /**
     * @param range the expired snapshots, and the first that is retained
     */
    private void releaseSnapshots(List<Snapshot> range, boolean keepChanges)
    {
        // Without a changelog producer, streaming readers read the data files that were appended
        boolean keepAppends = keepChanges && table.semantics().changelog() == ChangelogProducer.NONE;
        for (Snapshot snapshot : range.subList(1, range.size())) {
            released.addRemovedData(snapshot, file -> !keepAppends || file.fileSource().equals(Optional.of(FileSource.COMPACT)));
        }
        for (Snapshot snapshot : range.subList(0, range.size() - 1)) {
            RetainedFiles.checkFormat(table.location(), snapshot);
            released.addIndexesAndStatistics(snapshot);
            if (!keepAppends) {
                released.addManifests(snapshot);
            }
            if (!keepChanges) {
                released.addChangelog(snapshot);
            }
        }
    }

    private void releaseChangelog(Snapshot changelog)
    {
        released.addRemovedData(changelog, _ -> true);
        released.addManifests(changelog);
        released.addChangelog(changelog);
    }

    /**
     * Returns false if a rollback or another expiry has overtaken this one.
     */
    private boolean removeFromHistory(List<Snapshot> expired, Snapshot firstRetained, List<Snapshot> newChangelogs, List<Snapshot> expiredChangelogs)
    {
        if (!snapshots.find(firstRetained.id()).equals(Optional.of(firstRetained))) {
            return false;
        }
        if (!newChangelogs.isEmpty()) {
            changelogs.add(newChangelogs);
        }
        if (!expired.isEmpty()) {
            expired.forEach(snapshot -> FileDeletion.delete(table, ImmutableList.of(snapshots.location(snapshot.id()))));
            snapshots.hintEarliest(firstRetained.id());
        }
        changelogs.delete(ids(expiredChangelogs).asList());
        return true;
    }

    private static ImmutableSet<Long> ids(List<Snapshot> snapshots)
    {
        return snapshots.stream().map(Snapshot::id).collect(toImmutableSet());
    }
}

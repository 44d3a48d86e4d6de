package dev.trinopaimon.maintenance.expire;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.manifest.FileSource;
import dev.trinopaimon.format.options.ChangelogProducer;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.ExpiryOptions;
import dev.trinopaimon.format.snapshot.ChangelogStore;
import dev.trinopaimon.format.snapshot.ConsumerStore;
import dev.trinopaimon.format.snapshot.Snapshot;
import dev.trinopaimon.format.snapshot.SnapshotStore;
import dev.trinopaimon.writer.commit.CommitQueue;
import io.trino.filesystem.Location;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Removes the oldest snapshots and long-lived changelogs, and the files that only they used.
 * <p>
 * Snapshot files go first, oldest first, and the files behind them last. So every snapshot that exists can be read whole,
 * wherever a run is cut short, and a tag that was created before its snapshot went is seen in time. The price is that an
 * interrupted run leaves orphans.
 */
public final class SnapshotExpiry
{
    private final Table table;
    private final Retention retention;
    private final Retention changelogRetention;
    private final int limit;
    private final SnapshotStore snapshots;
    private final ChangelogStore changelogs;
    private final UnusedFiles unused = new UnusedFiles();
    private final ReleasedFiles released;

    public record Result(int snapshots, int changelogs, int files) {}

    /**
     * @param limit the most snapshots, and the most changelogs, to remove
     */
    public static Result run(Table table, Retention retention, int limit)
    {
        return new SnapshotExpiry(table, retention, limit).run();
    }

    private SnapshotExpiry(Table table, Retention retention, int limit)
    {
        this.table = table;
        this.retention = retention;
        this.changelogRetention = retention.forChangelogs(table.options());
        this.limit = limit;
        this.snapshots = table.snapshots();
        this.changelogs = new ChangelogStore(table);
        this.released = new ReleasedFiles(table, unused);
    }

    private Result run()
    {
        Result removed = CommitQueue.inTurn(table, this::removeFromHistory);
        if (removed.snapshots() == 0 && removed.changelogs() == 0) {
            return removed;
        }
        new RetainedFiles(table, unused).spareAfterExpiry();
        List<Location> files = unused.remaining();
        FileDeletion.delete(table, files);
        return new Result(removed.snapshots(), removed.changelogs(), files.size());
    }

    private Result removeFromHistory()
    {
        List<Long> ids = snapshots.ids();
        if (ids.isEmpty() || (ids.size() <= retention.min() && changelogRetention.equals(retention))) {
            return new Result(0, 0, 0);
        }
        ConsumerStore consumers = new ConsumerStore(table);
        table.options().find(ExpiryOptions.CONSUMER_EXPIRATION_TIME).ifPresent(idle -> consumers.deleteIdleSince(Instant.now().minus(idle)));
        long firstUnread = consumers.nextSnapshots().values().stream().min(Long::compare).orElse(Long.MAX_VALUE);

        int expiredSnapshots = removeSnapshots(ids, firstUnread);
        return new Result(expiredSnapshots, removeChangelogs(ids.getLast(), firstUnread), 0);
    }

    private int removeSnapshots(List<Long> ids, long firstUnread)
    {
        List<Snapshot> range = expiredAndFirstRetained(ids, firstUnread);
        if (range.size() < 2) {
            return 0;
        }
        FileDeletion.checkKnownLayout(table);
        List<Snapshot> expired = range.subList(0, range.size() - 1);
        // Older changelogs may need files that these snapshots removed, even if the options no longer ask for changelogs
        boolean keepChanges = !changelogRetention.equals(retention) || !changelogs.ids().isEmpty();
        // Without a changelog producer, streaming readers read the data files that were appended
        boolean keepAppends = keepChanges && table.options().get(CoreOptions.CHANGELOG_PRODUCER) == ChangelogProducer.NONE;
        for (Snapshot snapshot : range.subList(1, range.size())) {
            released.addRemovedData(snapshot, file -> !keepAppends || file.fileSource().equals(Optional.of(FileSource.COMPACT)));
        }
        for (Snapshot snapshot : expired) {
            released.addIndexesAndStatistics(snapshot);
            if (!keepAppends) {
                released.addManifests(snapshot);
            }
            if (!keepChanges) {
                released.addChangelog(snapshot);
            }
        }

        if (keepChanges) {
            changelogs.add(expired);
        }
        expired.forEach(snapshot -> FileDeletion.delete(table, ImmutableList.of(snapshots.location(snapshot.id()))));
        snapshots.hintEarliest(range.getLast().id());
        return expired.size();
    }

    /**
     * A snapshot ages from the moment that the next one replaced it, because until then queries could start on it.
     */
    private List<Snapshot> expiredAndFirstRetained(List<Long> ids, long firstUnread)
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
                if (range.size() > limit || previous >= firstUnread || !retention.expires(previous, ids.getLast(), next::timeMillis)) {
                    break;
                }
            }
            range.add(next);
        }
        return range;
    }

    private int removeChangelogs(long latestId, long firstUnread)
    {
        List<Long> expired = new ArrayList<>();
        for (long id : changelogs.ids()) {
            Optional<Snapshot> found = changelogs.find(id);
            if (found.isEmpty()) {
                continue;
            }
            Snapshot changelog = found.orElseThrow();
            // An interrupted run leaves a changelog beside its snapshot
            if (expired.size() >= limit || id >= firstUnread || !changelogRetention.expires(id, latestId, changelog::timeMillis) || snapshots.find(id).isPresent()) {
                break;
            }
            released.addRemovedData(changelog, _ -> true);
            released.addManifests(changelog);
            released.addChangelog(changelog);
            expired.add(id);
        }
        changelogs.delete(expired);
        return expired.size();
    }
}

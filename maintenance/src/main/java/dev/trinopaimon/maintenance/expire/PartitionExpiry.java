package dev.trinopaimon.maintenance.expire;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multimaps;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.ExpiryOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.publish.Committer;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Drops the partitions that are older than a retention, in one commit. Their files go when the earlier snapshots expire.
 */
public final class PartitionExpiry
{
    private PartitionExpiry() {}

    /**
     * @param undatedPartitions those that were kept because their age cannot be told
     */
    public record Result(int partitions, long files, long bytes, int undatedPartitions) {}

    public static Result run(Table table, CommitHooks hooks, Duration retention, boolean dryRun)
    {
        if (table.schema().partitionKeys().isEmpty()) {
            throw TableErrors.unsupported(table.name(), "expire partitions of", "it is not partitioned");
        }
        Optional<Snapshot> base = table.snapshots().latest();
        List<ManifestEntry> live = base.map(snapshot -> SnapshotFiles.liveEntries(table, snapshot, _ -> true)).orElse(ImmutableList.of());
        Map<BinaryRow, List<ManifestEntry>> partitions = Multimaps.asMap(Multimaps.index(live, entry -> entry.bucket().partition()));

        boolean byUpdate = table.options().get(ExpiryOptions.PARTITION_EXPIRATION_STRATEGY) == ExpiryOptions.PartitionAge.UPDATE_TIME;
        PartitionTimes valueTimes = new PartitionTimes(table.semantics());
        Map<BinaryRow, LocalDateTime> times = new HashMap<>();
        partitions.forEach((partition, files) -> (byUpdate ? lastUpdate(files) : valueTimes.of(partition)).ifPresent(time -> times.put(partition, time)));

        LocalDateTime now = LocalDateTime.now(table.semantics().zone());
        Set<BinaryRow> expired = times.entrySet().stream()
                .filter(entry -> Duration.between(entry.getValue(), now).compareTo(retention) > 0)
                .sorted(Map.Entry.comparingByValue())
                .limit(Math.max(0, table.options().get(ExpiryOptions.PARTITION_EXPIRATION_MAX)))
                .map(Map.Entry::getKey)
                .collect(toImmutableSet());

        List<ManifestEntry> removed = expired.stream().flatMap(partition -> partitions.get(partition).stream()).collect(toImmutableList());
        if (!dryRun && !expired.isEmpty()) {
            Committer committer = new Committer(table, hooks);
            // A write in between would make its partition young again
            removed = (byUpdate ? committer.rewrite(base, expired::contains, ImmutableList.of()) : committer.dropPartitions(expired::contains)).removedFiles();
        }
        return new Result(expired.size(), removed.size(), removed.stream().mapToLong(entry -> entry.file().fileSize()).sum(), partitions.size() - times.size());
    }

    private static Optional<LocalDateTime> lastUpdate(List<ManifestEntry> files)
    {
        if (files.stream().anyMatch(entry -> entry.file().creationTime().isEmpty())) {
            return Optional.empty();
        }
        long wallClock = files.stream().mapToLong(entry -> entry.file().creationTime().orElseThrow()).max().orElseThrow();
        return Optional.of(LocalDateTime.ofInstant(Instant.ofEpochMilli(wallClock), ZoneOffset.UTC));
    }
}

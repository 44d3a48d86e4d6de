package dev.trinopaimon.maintenance.upkeep;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.DoneOptions;
import dev.trinopaimon.format.options.ExpiryOptions;
import dev.trinopaimon.format.options.Operation;
import dev.trinopaimon.format.options.WriteOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.expire.AutomaticExpiry;
import dev.trinopaimon.maintenance.expire.AutomaticTags;
import dev.trinopaimon.maintenance.expire.ConsumerExpiry;
import dev.trinopaimon.maintenance.expire.PartitionExpiry;
import dev.trinopaimon.maintenance.expire.TagRemoval;
import dev.trinopaimon.maintenance.iceberg.IcebergMirror;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.publish.Committer;
import io.airlift.log.Logger;
import io.trino.filesystem.Location;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Does what a table's options ask for besides compaction, in the order of Paimon's own writers. Tags come first, so that no
 * snapshot expires that was due one.
 */
public final class Upkeep
{
    private static final Logger log = Logger.get(Upkeep.class);
    private static final int MANIFESTS_WORTH_MERGING = 10;
    // When a write last looked at all partitions of a branch
    private static final Cache<Location, Instant> PARTITION_CHECKS = CacheBuilder.newBuilder().maximumSize(100_000).build();

    private final Table table;
    private final CommitHooks hooks;

    private Upkeep(Table table, CommitHooks hooks)
    {
        this.table = table;
        this.hooks = withoutUpkeep(hooks);
    }

    /**
     * For commits after which nothing may expire, or the caller does the upkeep.
     */
    public static CommitHooks withoutUpkeep(CommitHooks hooks)
    {
        return hooks.followedBy((table, _) -> IcebergMirror.update(table));
    }

    /**
     * A chore that fails is logged, and does not hold up the others.
     */
    public static void afterCommit(Table table, List<Snapshot> committed)
    {
        // First, so that Iceberg's readers have moved on before any file goes
        IcebergMirror.update(table);
        if (table.options().get(WriteOptions.WRITE_ONLY)) {
            return;
        }
        Upkeep upkeep = new Upkeep(table, CommitHooks.NONE);
        List<Snapshot> written = committed.stream().filter(snapshot -> !snapshot.commitKind().keepsRows()).toList();
        for (Chore chore : upkeep.afterWrite(written)) {
            try {
                upkeep.perform(chore, false);
            }
            catch (RuntimeException e) {
                log.warn(e, "The upkeep of table %s after a commit failed", table.name());
            }
        }
    }

    /**
     * Does all that is due, also for a write-only table, and returns metrics.
     */
    public static Map<String, Long> catchUp(Table table, CommitHooks hooks, boolean dryRun)
    {
        Upkeep upkeep = new Upkeep(table, hooks);
        if (!dryRun) {
            IcebergMirror.update(table);
        }
        Map<String, Long> metrics = new LinkedHashMap<>();
        upkeep.everything().forEach(chore -> metrics.put(chore.metric(), upkeep.perform(chore, dryRun)));
        if (!dryRun) {
            IcebergMirror.update(table);
        }
        return metrics;
    }

    private List<Chore> afterWrite(List<Snapshot> written)
    {
        DonePartitions done = new DonePartitions(table);
        boolean checksPartitions = isPartitionCheckDue();
        List<Chore> chores = Lists.newArrayList(createTags(written), expireTags());
        if (checksPartitions) {
            chores.add(expirePartitions());
        }
        // Before the snapshots that tell which partitions were written can expire
        chores.add(markDone(() -> Sets.union(done.doneBy(written), checksPartitions ? done.idle() : ImmutableSet.of())));
        chores.add(expireConsumers());
        chores.add(expireSnapshots(table.options().get(ExpiryOptions.SNAPSHOT_EXPIRE_LIMIT)));
        return chores;
    }

    private List<Chore> everything()
    {
        return ImmutableList.of(createTags(ImmutableList.of()), expireTags(), expirePartitions(), markDone(new DonePartitions(table)::idle), mergeManifests(), expireConsumers(), expireSnapshots(Integer.MAX_VALUE));
    }

    private long perform(Chore chore, boolean dryRun)
    {
        if (table.semantics().findRefusal(chore.operation()).isPresent()) {
            return 0;
        }
        return (dryRun ? chore.due() : chore.run()).getAsLong();
    }

    private boolean isPartitionCheckDue()
    {
        if (table.options().find(ExpiryOptions.PARTITION_EXPIRATION_TIME).isEmpty() && table.options().find(DoneOptions.IDLE_TIME).isEmpty()) {
            return false;
        }
        Instant now = Instant.now();
        Location branch = table.paths().snapshotDirectory();
        boolean due = table.options().get(ExpiryOptions.PARTITION_CHECK_ALWAYS)
                || Optional.ofNullable(PARTITION_CHECKS.getIfPresent(branch)).filter(last -> Duration.between(last, now).compareTo(table.options().get(ExpiryOptions.PARTITION_CHECK_INTERVAL)) < 0).isEmpty();
        if (due) {
            PARTITION_CHECKS.put(branch, now);
        }
        return due;
    }

    private Chore createTags(List<Snapshot> written)
    {
        return new Chore("created_tags_count", Operation.CHANGE_TAGS, () -> AutomaticTags.missing(table).size(), () -> DueTags.create(table, written));
    }

    private Chore expireTags()
    {
        return new Chore("expired_tags_count", Operation.DELETE_FILES, () -> TagRemoval.expired(table).size(), () -> TagRemoval.removeExpired(table).tags());
    }

    private Chore expirePartitions()
    {
        return new Chore("expired_partitions_count", Operation.CHANGE_FILES, () -> countOrExpirePartitions(true), () -> countOrExpirePartitions(false));
    }

    private long countOrExpirePartitions(boolean dryRun)
    {
        return table.options().find(ExpiryOptions.PARTITION_EXPIRATION_TIME)
                .filter(_ -> !table.schema().partitionKeys().isEmpty())
                .map(retention -> PartitionExpiry.run(table, hooks, retention, dryRun).partitions())
                .orElse(0);
    }

    private Chore mergeManifests()
    {
        return new Chore("merged_manifests_count", Operation.CHANGE_FILES, this::countManifestsToMerge, () -> {
            long count = countManifestsToMerge();
            if (count > 0) {
                new Committer(table, hooks).compactManifests();
            }
            return count;
        });
    }

    private long countManifestsToMerge()
    {
        long small = table.snapshots().latest().stream()
                .flatMap(snapshot -> table.manifests().dataManifests(snapshot).stream())
                .filter(manifest -> manifest.fileSize() < table.options().get(CoreOptions.MANIFEST_TARGET_FILE_SIZE) / 2)
                .count();
        return small >= MANIFESTS_WORTH_MERGING ? small : 0;
    }

    private Chore expireConsumers()
    {
        return new Chore("expired_consumers_count", Operation.DELETE_FILES, () -> ConsumerExpiry.due(table.files()).size(), () -> ConsumerExpiry.run(table.files()));
    }

    private Chore expireSnapshots(int limit)
    {
        return new Chore("expired_snapshots_count", Operation.DELETE_FILES, () -> AutomaticExpiry.countDue(table), () -> AutomaticExpiry.run(table, limit));
    }

    private Chore markDone(Supplier<Set<BinaryRow>> partitions)
    {
        return new Chore("marked_partitions_count", Operation.CHANGE_FILES, () -> partitions.get().size(), () -> new DonePartitions(table).mark(partitions.get()));
    }
}

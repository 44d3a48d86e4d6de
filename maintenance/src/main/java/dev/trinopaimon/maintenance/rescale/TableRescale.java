package dev.trinopaimon.maintenance.rescale;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import com.google.common.math.IntMath;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.CompactionOptions;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.schema.SchemaEditor;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.compaction.Levels;
import dev.trinopaimon.maintenance.job.JobPlan;
import dev.trinopaimon.maintenance.sort.Share;
import dev.trinopaimon.maintenance.sort.SortResult;
import dev.trinopaimon.writer.KeyPlacement;
import dev.trinopaimon.writer.WriteSupport;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.CommitQueue;
import dev.trinopaimon.writer.commit.FileChanges;
import dev.trinopaimon.writer.commit.publish.Committer;
import io.trino.spi.TrinoException;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_UNKNOWN;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static java.util.Objects.requireNonNull;

/**
 * Moves the rows of a table into another number of buckets, in one snapshot that fails rather than lose a write.
 * The {@code bucket} option changes only afterwards, so a failure leaves the table as it was. In between, readers go by
 * the count that each file records, and so do our writers.
 */
public final class TableRescale
        implements JobPlan
{
    private static final int MAX_SCHEMA_ATTEMPTS = 20;

    private final Table table;
    private final Catalog catalog;
    private final Committer committer;
    private final int bucketCount;
    private final Optional<Snapshot> base;
    private final Predicate<BinaryRow> replaced;
    private final List<Group> groups = new ArrayList<>();

    /**
     * Old buckets that share their new buckets with no others.
     */
    private record Group(BinaryRow partition, List<String> jobs) {}

    public TableRescale(Table table, Catalog catalog, CommitHooks hooks, int bucketCount, Predicate<BinaryRow> partitions, int parallelism)
    {
        checkArgument(bucketCount > 0, "bucketCount must be positive: %s", bucketCount);
        this.table = table;
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.committer = new Committer(table, hooks);
        this.bucketCount = bucketCount;
        checkKind();
        WriteSupport.checkCompactable(table);
        this.base = table.snapshots().latest();

        ListMultimap<BinaryRow, ManifestEntry> entries = Multimaps.index(base.map(snapshot -> SnapshotFiles.liveEntries(table, snapshot, _ -> true)).orElse(ImmutableList.of()), entry -> entry.bucket().partition());
        Set<BinaryRow> unchanged = ImmutableSet.copyOf(Sets.filter(entries.keySet(), partition -> entries.get(partition).stream().allMatch(entry -> entry.totalBuckets() == bucketCount && !entry.bucket().isPostponed())));
        // It takes in partitions that do not exist yet, so that a commit which creates one with the old count is noticed
        this.replaced = partition -> !unchanged.contains(partition) && partitions.test(partition);
        if (changesOption() && entries.keySet().stream().anyMatch(partition -> !unchanged.contains(partition) && !partitions.test(partition))) {
            throw refusal("the partitions outside WHERE could no longer be written; to accept that, first set property 'bucket' to %s".formatted(bucketCount));
        }

        List<ManifestEntry> inputs = entries.values().stream().filter(entry -> replaced.test(entry.bucket().partition())).collect(toImmutableList());
        inputs.forEach(this::checkNothingIsPending);
        KeyPlacement.check(table.files(), () -> inputs);
        long totalBytes = inputs.stream().mapToLong(entry -> entry.file().fileSize()).sum();
        List<BucketFiles> buckets = SnapshotFiles.byBucket(table, inputs, base.map(table.manifests()::readIndexEntries).orElse(ImmutableList.of()));
        Multimaps.index(buckets, bucket -> bucket.bucket().partition()).asMap().forEach((partition, sources) -> {
            // Every bucket function takes a remainder, so old and new bucket agree modulo any common divisor of the counts
            int stride = entries.get(partition).stream().mapToInt(entry -> Math.max(1, entry.totalBuckets())).reduce(bucketCount, IntMath::gcd);
            for (Collection<BucketFiles> group : Multimaps.index(sources, source -> source.bucket().bucket() % stride).asMap().values()) {
                groups.add(new Group(partition, planJobs(group, stride, totalBytes, parallelism)));
            }
        });
    }

    @Override
    public List<String> jobs()
    {
        return groups.stream().flatMap(group -> group.jobs().stream()).collect(toImmutableList());
    }

    @Override
    public Map<String, Long> finish(List<String> results)
    {
        Iterator<String> remaining = results.iterator();
        List<BucketChange> changes = new ArrayList<>();
        for (Group group : groups) {
            List<SortResult> shares = group.jobs().stream().map(_ -> SortResult.fromJson(remaining.next())).collect(toImmutableList());
            Multimaps.asMap(SortResult.combine(table.semantics(), shares))
                    .forEach((bucket, files) -> changes.add(BucketChange.ofWrite(new BucketId(group.partition(), bucket), bucketCount, FileChanges.adding(files))));
        }
        // One turn for both steps, or a write in between could start a partition with the old count
        List<DataFileMeta> removed = groups.isEmpty() && !changesOption() ? ImmutableList.of() : CommitQueue.inTurn(table.files(), () -> commit(changes));
        List<DataFileMeta> added = changes.stream().flatMap(change -> change.write().added().stream()).collect(toImmutableList());
        return ImmutableMap.of(
                "rescaled_partitions_count", groups.stream().map(Group::partition).distinct().count(),
                "jobs_count", (long) results.size(),
                "rewritten_data_files_count", (long) removed.size(),
                "rewritten_bytes", removed.stream().mapToLong(DataFileMeta::fileSize).sum(),
                "added_data_files_count", (long) added.size(),
                "added_bytes", added.stream().mapToLong(DataFileMeta::fileSize).sum());
    }

    private List<DataFileMeta> commit(List<BucketChange> changes)
    {
        List<ManifestEntry> removed = committer.rewrite(base, replaced, changes).removedFiles();
        if (changesOption()) {
            setOption();
        }
        return Lists.transform(removed, ManifestEntry::file);
    }

    private List<String> planJobs(Collection<BucketFiles> group, int stride, long totalBytes, int parallelism)
    {
        List<BucketFiles> sources = group.stream()
                .map(source -> new BucketFiles(source.bucket(), source.totalBuckets(), LiveFile.withoutStats(source.files())))
                .collect(toImmutableList());
        long bytes = sources.stream().mapToLong(source -> Levels.totalSize(source.files())).sum();
        return Share.cut(table.semantics(), bytes, totalBytes, parallelism, bucketCount / stride).stream()
                .map(share -> new RescaleTask(sources, bucketCount, stride, share).toJson())
                .collect(toImmutableList());
    }

    /**
     * A postpone table has a count per partition and none of its own.
     */
    private boolean changesOption()
    {
        return !table.semantics().layout().postponesRows() && table.options().get(CoreOptions.BUCKET) != bucketCount;
    }

    private void setOption()
    {
        try {
            for (int attempt = 0; attempt < MAX_SCHEMA_ATTEMPTS; attempt++) {
                Table latest = table.withSchema(table.schemas().latest().orElse(table.schema()));
                Map<String, String> options = new LinkedHashMap<>(latest.schema().options());
                options.put(CoreOptions.BUCKET.key(), String.valueOf(bucketCount));
                SchemaEditor editor = new SchemaEditor(latest);
                editor.setOptions(options);
                if (catalog.alterBranch(latest, editor.build())) {
                    return;
                }
            }
            throw new TrinoException(TRANSACTION_CONFLICT, "other changes of its schema kept coming first");
        }
        catch (TrinoException e) {
            throw new TrinoException(PAIMON_COMMIT_UNKNOWN, "Table %s now has %s buckets, but its option 'bucket' may not be set; run rescale again before Flink or Spark writes to it: %s".formatted(table.name(), bucketCount, e.getMessage()), e);
        }
    }

    private void checkKind()
    {
        switch (table.semantics().layout()) {
            case FIXED_BUCKET, BUCKETED_APPEND, POSTPONE_BUCKET -> {}
            case DYNAMIC_BUCKET, CROSS_PARTITION -> throw refusal("it has dynamic buckets (option 'bucket' = '-1'), which grow with its keys");
            case UNAWARE_APPEND -> throw refusal("it has no buckets (option 'bucket' = '-1')");
        }
    }

    private void checkNothingIsPending(ManifestEntry entry)
    {
        if (entry.bucket().isPostponed()) {
            throw refusal("it has files in the postpone bucket, so run compact first");
        }
        // Streaming readers skip an overwrite, so they would never see these changes
        boolean owesChangelog = switch (table.semantics().changelog()) {
            case NONE, INPUT -> false;
            case LOOKUP -> entry.file().level() == 0;
            case FULL_COMPACTION -> entry.file().level() < CompactionOptions.topLevel(table.options());
        };
        if (owesChangelog) {
            throw refusal("some of its changes are not in the changelog yet; run compact first");
        }
    }

    private TrinoException refusal(String reason)
    {
        return TableErrors.unsupported(table.name(), "rescale", reason);
    }
}

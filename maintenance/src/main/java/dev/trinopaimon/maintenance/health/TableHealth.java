package dev.trinopaimon.maintenance.health;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.options.CompactionOptions;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.ExpiryOptions;
import dev.trinopaimon.format.options.Operation;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.semantics.Structure;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.units.DataSize.succinctBytes;
import static java.lang.Math.toIntExact;
import static java.util.Comparator.comparing;

/**
 * Judges each bucket of a table from its manifests.
 */
public final class TableHealth
{
    // Buckets of 200 MB to 1 GB are right. A rescale rewrites the table, so it is advised only well outside that range.
    private static final long SMALL_BUCKET_BYTES = 10L << 20;
    // A cluster reads about this many files at once, so fewer small buckets cost a query nothing
    private static final int MANY_BUCKETS = 64;
    private static final long IDEAL_BUCKET_BYTES = 600L << 20;
    private static final long LARGE_BUCKET_BYTES = 2L << 30;
    private static final int SKEW_FACTOR = 3;
    // Below this, chance alone makes buckets uneven, and deletes slow no query
    private static final long MIN_ROWS = 1000;
    private static final Optional<Remedy> COMPACT = Optional.of(new Remedy.Compact());

    private record PartitionSize(long bytes, long liveRows) {}

    private final TableSemantics table;
    private final Map<BinaryRow, PartitionSize> partitions = new HashMap<>();
    private final long largestPartitionBytes;
    private final BooleanSupplier isStreamedTo;

    private TableHealth(TableSemantics table, List<BucketFigures> buckets, BooleanSupplier isStreamedTo)
    {
        this.isStreamedTo = isStreamedTo;
        this.table = table;
        for (BucketFigures bucket : buckets) {
            partitions.merge(bucket.bucket().partition(), new PartitionSize(bucket.bytes(), liveRows(bucket)), (left, right) -> new PartitionSize(left.bytes() + right.bytes(), left.liveRows() + right.liveRows()));
        }
        this.largestPartitionBytes = partitions.values().stream().mapToLong(PartitionSize::bytes).max().orElse(0);
    }

    /**
     * Reports on the buckets that have files, in the order of partition and bucket.
     */
    public static List<BucketHealth> of(Table table)
    {
        return of(table.files(), table.snapshots().latest().map(snapshot -> SnapshotFiles.buckets(table, snapshot, _ -> true)).orElse(ImmutableList.of()), Suppliers.memoize(() -> StreamingWriters.isActive(table))::get);
    }

    static List<BucketHealth> of(TableFiles table, List<BucketFiles> files, BooleanSupplier isStreamedTo)
    {
        List<BucketFigures> buckets = files.stream()
                .sorted(comparing(BucketFiles::bucket, comparing(BucketId::partition, table.semantics().partitionCodec()).thenComparingInt(BucketId::bucket)))
                .map(bucket -> BucketFigures.of(table, bucket))
                .collect(toImmutableList());
        TableHealth health = new TableHealth(table.semantics(), buckets, isStreamedTo);
        return buckets.stream().map(bucket -> new BucketHealth(bucket, Lists.transform(health.findings(bucket), health::withSafeRemedy))).collect(toImmutableList());
    }

    private List<Finding> findings(BucketFigures bucket)
    {
        if (bucket.bucket().isPostponed()) {
            return ImmutableList.of(table.showsWaitingRows()
                    ? new Finding(Verdict.WAITING_ROWS, "Each read merges %s records that wait for their buckets.".formatted(bucket.records()), COMPACT)
                    : new Finding(Verdict.HIDDEN_ROWS, "Queries miss %s records until a compaction assigns them to buckets.".formatted(bucket.records()), COMPACT));
        }
        List<Finding> findings = new ArrayList<>();
        addFileFindings(bucket, findings);
        switch (table.layout()) {
            case FIXED_BUCKET, BUCKETED_APPEND -> addBucketCountFindings(bucket, findings);
            case DYNAMIC_BUCKET, CROSS_PARTITION, POSTPONE_BUCKET -> {
                if (bucket.bytes() > LARGE_BUCKET_BYTES) {
                    findings.add(new Finding(Verdict.BUCKETS_TOO_LARGE, "The bucket holds %s and its keys cannot move; lower the target size of buckets for new keys.".formatted(succinctBytes(bucket.bytes())), Optional.empty()));
                }
            }
            case UNAWARE_APPEND -> {}
        }
        return findings;
    }

    /**
     * Leaves out a statement that would fail, or that would harm a running job.
     */
    private Finding withSafeRemedy(Finding finding)
    {
        return finding.remedy()
                .flatMap(remedy -> table.findRefusal(Operation.COMPACT)
                        .map("Trino cannot compact the table: %s."::formatted)
                        .or(() -> Optional.of("A streaming job writes the table. Stop it before a rescale.").filter(_ -> remedy instanceof Remedy.Rescale && isStreamedTo.getAsBoolean())))
                .map(obstacle -> new Finding(finding.verdict(), finding.detail() + " " + obstacle, Optional.empty()))
                .orElse(finding);
    }

    private void addFileFindings(BucketFigures bucket, List<Finding> findings)
    {
        TableOptions options = table.options();
        if (bucket.level0Files() > 0 && table.hidesLevelZero()) {
            findings.add(new Finding(Verdict.HIDDEN_ROWS, "Queries miss the rows of %s level-0 files until they are compacted.".formatted(bucket.level0Files()), COMPACT));
        }
        int trigger = options.get(CompactionOptions.COMPACTION_TRIGGER);
        if (bucket.sortedRuns() > trigger) {
            findings.add(new Finding(Verdict.TOO_MANY_RUNS, "Each read merges %s sorted runs; the compaction trigger is %s.".formatted(bucket.sortedRuns(), trigger), COMPACT));
        }
        if (bucket.mergeableSmallFiles() >= Math.max(2, options.get(CompactionOptions.MIN_FILE_COUNT))) {
            findings.add(new Finding(Verdict.TOO_MANY_SMALL_FILES, "%s small files can be merged.".formatted(bucket.mergeableSmallFiles()), COMPACT));
        }
        if (bucket.hasExpiredRecords()) {
            findings.add(new Finding(Verdict.EXPIRED_RECORDS, "Some records are older than option '%s' allows.".formatted(ExpiryOptions.RECORD_EXPIRE_TIME.key()), COMPACT));
        }
        long deletes = bucket.deleteRecords() + bucket.deletedRows();
        // Compaction keeps the deleted rows of a data-evolution table, whose ids must stay in step
        if (table.structure() != Structure.COLUMN_FILES && deletes >= MIN_ROWS && deletes > bucket.records() * options.get(CompactionOptions.DELETE_RATIO_THRESHOLD)) {
            findings.add(new Finding(Verdict.TOO_MANY_DELETES, "%s of %s records are deletes or deleted.".formatted(deletes, bucket.records()), COMPACT));
        }
    }

    private void addBucketCountFindings(BucketFigures bucket, List<Finding> findings)
    {
        int buckets = table.options().get(CoreOptions.BUCKET);
        if (bucket.totalBuckets() != buckets) {
            findings.add(new Finding(Verdict.BUCKET_COUNT_DIFFERS, "The partition has %s buckets and the table %s, so it cannot be written to.".formatted(bucket.totalBuckets(), buckets), Optional.of(new Remedy.Rescale(buckets))));
            return;
        }
        PartitionSize partition = partitions.get(bucket.bucket().partition());
        long otherBucketsRows = buckets == 1 ? Long.MAX_VALUE : (partition.liveRows() - liveRows(bucket)) / (buckets - 1);
        if (liveRows(bucket) >= MIN_ROWS && liveRows(bucket) / SKEW_FACTOR > otherBucketsRows) {
            findings.add(new Finding(Verdict.SKEWED, "The bucket has %s rows and the others of its partition average %s; copy the table with a bucket key that has more distinct values.".formatted(liveRows(bucket), otherBucketsRows), Optional.empty()));
        }

        // One count serves all partitions, so the largest decides
        Optional<Remedy> rescale = Optional.of(new Remedy.Rescale(toIntExact(Math.max(1, Math.ceilDiv(largestPartitionBytes, IDEAL_BUCKET_BYTES)))));
        if (partition.bytes() / buckets > LARGE_BUCKET_BYTES) {
            findings.add(new Finding(Verdict.BUCKETS_TOO_LARGE, "The partition's buckets average %s; 200MB to 1GB is best.".formatted(succinctBytes(partition.bytes() / buckets)), rescale));
        }
        else if (buckets >= MANY_BUCKETS && largestPartitionBytes / buckets < SMALL_BUCKET_BYTES) {
            findings.add(new Finding(Verdict.BUCKETS_TOO_SMALL, "Even the largest partition's buckets average %s; 200MB to 1GB is best.".formatted(succinctBytes(largestPartitionBytes / buckets)), rescale));
        }
    }

    private static long liveRows(BucketFigures bucket)
    {
        return bucket.records() - bucket.supersededRows();
    }
}

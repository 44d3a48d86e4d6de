package dev.trinopaimon.writer;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.WriteOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.route.PostponeBuckets;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Refuses the statements that cannot keep their meaning on a table with postponed buckets ({@code bucket = -2}). Streaming
 * jobs leave rows in a partition's postpone bucket, where no query sees them. A later compaction in Flink or Spark applies
 * them as the newest records of their keys, whatever was committed in between. The connector writes only to real buckets.
 */
public final class PostponedRows
{
    private static final String COMPACT_FIRST = "run Paimon's compact procedure in Flink or Spark first";

    private PostponedRows() {}

    /**
     * For UPDATE, DELETE and MERGE. They can neither see nor outrank a waiting row.
     */
    public static void checkNoneWaits(Table table, Optional<Snapshot> base, Predicate<BinaryRow> partitions)
    {
        files(table, base, partitions).stream().filter(PostponedRows::waits).findFirst().ifPresent(entry -> {
            throw TableErrors.unsupported(table.name(), "change rows of", "%s has rows that wait in the postpone bucket (option 'bucket' = '-2') and could undo the statement; %s"
                    .formatted(describe(table.semantics(), entry.bucket().partition()), COMPACT_FIRST));
        });
    }

    /**
     * Checks what a statement has written, before it is committed.
     */
    public static void checkWritten(Table table, Optional<Snapshot> base, WriteMode mode, List<BucketChange> changes)
    {
        if (!table.semantics().layout().postponesRows()) {
            return;
        }
        ListMultimap<BinaryRow, BucketChange> written = Multimaps.index(changes, change -> change.bucket().partition());
        if (mode == WriteMode.CHANGE_ROWS) {
            checkNoneWaits(table, base, written::containsKey);
        }
        ListMultimap<BinaryRow, ManifestEntry> stored = Multimaps.index(files(table, base, written::containsKey), entry -> entry.bucket().partition());
        for (BinaryRow partition : written.keySet()) {
            boolean hasBuckets = !stored.get(partition).stream().allMatch(PostponedRows::waits);
            boolean hasWaitingRows = stored.get(partition).stream().anyMatch(PostponedRows::waits);
            if (!table.options().get(WriteOptions.POSTPONE_BATCH_WRITE_FIXED_BUCKET) && (!hasBuckets || hasWaitingRows)) {
                throw TableErrors.unsupported(table.name(), "write", "option '%s' = 'false' asks for rows to be postponed, which Trino cannot do, and %s %s; set the option to true, or write and compact in Flink or Spark"
                        .formatted(WriteOptions.POSTPONE_BATCH_WRITE_FIXED_BUCKET.key(), describe(table.semantics(), partition), hasWaitingRows ? "has rows that wait" : "has no buckets yet"));
            }
            if (!hasBuckets) {
                checkEnoughBuckets(table.semantics(), partition, written.get(partition));
            }
        }
    }

    /**
     * Paimon sizes a new partition after it has staged a batch. The connector must choose before it sees a row.
     */
    private static void checkEnoughBuckets(TableSemantics table, BinaryRow partition, List<BucketChange> changes)
    {
        int chosen = changes.getFirst().totalBuckets();
        int needed = PostponeBuckets.countFor(table.options(), changes.stream().flatMap(change -> change.write().added().stream()).toList());
        PostponeBuckets.explicitTarget(table.options()).filter(_ -> needed > chosen).ifPresent(target -> {
            throw TableErrors.unsupported(table.name(), "write", "option '%s' asks for %s buckets for the first rows of %s, but Trino had to choose before it saw them, and took %s; set '%s'"
                    .formatted(target, needed, describe(table, partition), chosen, WriteOptions.POSTPONE_DEFAULT_BUCKETS.key()));
        });
    }

    private static List<ManifestEntry> files(Table table, Optional<Snapshot> base, Predicate<BinaryRow> partitions)
    {
        return base.filter(_ -> table.semantics().layout().postponesRows())
                .map(snapshot -> SnapshotFiles.liveEntries(table, snapshot, bucket -> partitions.test(bucket.partition())))
                .orElse(ImmutableList.of());
    }

    private static boolean waits(ManifestEntry entry)
    {
        return entry.bucket().bucket() == CoreOptions.POSTPONE_BUCKET;
    }

    private static String describe(TableSemantics table, BinaryRow partition)
    {
        return partition.fieldCount() == 0 ? "the table" : "partition " + table.partitionNames().path(partition);
    }
}

package dev.trinopaimon.writer;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.options.WriteOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.route.PostponeBuckets;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Refuses the writes that cannot give a new partition of a postpone table ({@code bucket = -2}) the buckets that its options ask
 * for. The connector writes only to real buckets, and must choose their number before it sees a row.
 */
public final class PostponedRows
{
    private PostponedRows() {}

    /**
     * Checks what a statement has written, before it is committed.
     */
    public static void checkWritten(Table table, Optional<Snapshot> base, List<BucketChange> changes)
    {
        if (!table.semantics().layout().postponesRows()) {
            return;
        }
        ListMultimap<BinaryRow, BucketChange> written = Multimaps.index(changes, change -> change.bucket().partition());
        Set<BinaryRow> existing = base.map(snapshot -> SnapshotFiles.partitions(table, snapshot, written::containsKey)).orElse(ImmutableSet.of());
        for (BinaryRow partition : Sets.difference(written.keySet(), existing)) {
            if (!table.options().get(WriteOptions.POSTPONE_BATCH_WRITE_FIXED_BUCKET)) {
                throw TableErrors.unsupported(table.name(), "write", "option '%s' = 'false' asks for rows to be postponed, which Trino cannot do, and %s has no buckets yet; set the option to true, or write its first rows in Flink or Spark"
                        .formatted(WriteOptions.POSTPONE_BATCH_WRITE_FIXED_BUCKET.key(), describe(table.semantics(), partition)));
            }
            checkEnoughBuckets(table.semantics(), partition, written.get(partition));
        }
    }

    /**
     * Paimon sizes a new partition after it has staged a batch.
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

    private static String describe(TableSemantics table, BinaryRow partition)
    {
        return partition.fieldCount() == 0 ? "the table" : "partition " + table.partitionNames().path(partition);
    }
}

package dev.trinopaimon.writer.commit.conflict;

import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.writer.commit.BucketEdit;
import dev.trinopaimon.writer.commit.CommitErrors;
import dev.trinopaimon.writer.commit.TableState;

import java.util.List;
import java.util.Map;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

/**
 * Fails a write if the bucket count changed during the statement, since a key could then be in two buckets.
 */
final class BucketCountConflicts
{
    private BucketCountConflicts() {}

    static void checkOption(TableSemantics table, TableSchema latestSchema, List<BucketEdit> edits)
    {
        int count = table.under(latestSchema).options().get(CoreOptions.BUCKET);
        boolean changed = latestSchema.id() != table.schema().id() && count != table.options().get(CoreOptions.BUCKET);
        if (changed && edits.stream().anyMatch(edit -> edit.totalBuckets() != count)) {
            throw CommitErrors.conflict(table, "option '%s' changed to %s during the statement".formatted(CoreOptions.BUCKET.key(), count));
        }
    }

    static void checkPartitions(TableSemantics table, TableState latest, List<BucketEdit> edits)
    {
        Map<BinaryRow, Integer> counts = edits.stream()
                .filter(edit -> edit.totalBuckets() > 0)
                .collect(toImmutableMap(edit -> edit.bucket().partition(), BucketEdit::totalBuckets, (first, _) -> first));
        if (counts.isEmpty()) {
            return;
        }
        for (ManifestEntry entry : latest.entries()) {
            int count = counts.getOrDefault(entry.bucket().partition(), entry.totalBuckets());
            if (entry.totalBuckets() > 0 && entry.totalBuckets() != count) {
                throw CommitErrors.conflict(table, entry.bucket(), "the rows were routed to %s buckets, but a rescale left files for %s buckets".formatted(count, entry.totalBuckets()));
            }
        }
    }
}

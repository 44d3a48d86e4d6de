package dev.trinopaimon.maintenance.cluster;

import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.maintenance.compaction.Levels;
import dev.trinopaimon.maintenance.compaction.UniversalPicker;

import java.util.Optional;

/**
 * Chooses the files of a bucket to cluster. As in Paimon, level 0 holds the files that are not in the table's declared
 * order, and each higher level one run that is.
 */
final class ClusterPicker
{
    private final TableFiles table;
    private final ClusterOrder order;
    private final ClusterScope scope;

    record Pick(BucketFiles inputs, int outputLevel)
    {
        long bytes()
        {
            return Levels.totalSize(inputs.files());
        }
    }

    ClusterPicker(TableFiles table, ClusterOrder order, ClusterScope scope)
    {
        this.table = table;
        this.order = order;
        this.scope = scope;
    }

    Optional<Pick> pick(BucketFiles bucket)
    {
        if (!order.isDeclaredBy(table.semantics(), table.schema())) {
            return Optional.of(new Pick(bucket, 0));
        }
        Levels levels = Levels.of(table.options(), bucket.files());
        return pickRuns(bucket, levels).map(runs -> new Pick(new BucketFiles(bucket.bucket(), bucket.totalBuckets(), levels.taken(runs)), runs.outputLevel()));
    }

    private Optional<UniversalPicker.Pick> pickRuns(BucketFiles bucket, Levels levels)
    {
        boolean orderChanged = bucket.files().stream()
                .filter(file -> file.meta().level() > 0)
                .map(file -> file.meta().schemaId())
                .distinct()
                .anyMatch(schemaId -> !order.isDeclaredBy(table.semantics(), table.schema(schemaId)));
        if (orderChanged) {
            return Optional.of(levels.everything());
        }
        UniversalPicker picker = UniversalPicker.of(table.options());
        return switch (scope) {
            case EVERYTHING -> {
                boolean done = bucket.files().stream().allMatch(file -> file.meta().level() == levels.topLevel() && file.deletions().isEmpty());
                yield done ? Optional.empty() : Optional.of(levels.everything());
            }
            case NEW_FILES -> picker.pick(levels.sizes(), levels.topLevel()).or(() -> picker.pickLevel0(levels.sizes(), levels.topLevel()));
            case TRIGGERED -> picker.pick(levels.sizes(), levels.topLevel());
        };
    }
}

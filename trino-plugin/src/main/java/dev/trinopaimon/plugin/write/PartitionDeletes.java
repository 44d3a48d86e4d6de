package dev.trinopaimon.plugin.write;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import dev.trinopaimon.format.model.IndexManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableEnvironment;
import dev.trinopaimon.plugin.handle.PaimonTableHandle;
import dev.trinopaimon.plugin.handle.PartitionFilter;
import dev.trinopaimon.reader.scan.RowCounts;
import dev.trinopaimon.writer.WriteSupport;
import dev.trinopaimon.writer.change.KeyRowChanges;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.CommitResult;
import dev.trinopaimon.writer.commit.publish.Committer;

import java.util.List;
import java.util.OptionalLong;

import static java.util.Objects.requireNonNull;

/**
 * DELETE of whole partitions and TRUNCATE, which touch only metadata.
 */
public final class PartitionDeletes
{
    private final TableEnvironment environment;

    @Inject
    PartitionDeletes(TableEnvironment environment)
    {
        this.environment = requireNonNull(environment, "environment is null");
    }

    /**
     * Dropped partitions leave no changelog, so a table that keeps one has its rows deleted one by one if it can.
     */
    boolean appliesTo(PaimonTableHandle handle)
    {
        return handle.rowFilter().isAll() && handle.limit().isEmpty() && !KeyRowChanges.owesDeleteRecords(handle.table().open(environment).semantics());
    }

    /**
     * Returns the number of deleted rows, if the metadata tells.
     */
    OptionalLong delete(PaimonTableHandle handle, CommitHooks hooks)
    {
        Table table = handle.table().open(environment);
        WriteMetadata.checkShowsOwnRows(table.files());
        WriteSupport.checkChangeable(table);
        // Read first, since nothing may fail the statement once it has committed
        List<IndexManifestEntry> indexes = handle.snapshot().map(table.manifests()::readIndexEntries).orElse(ImmutableList.of());
        Committer committer = new Committer(table, hooks);
        // A list of partitions lacks those that another commit creates, so only a part of that commit's rows would go
        CommitResult result = handle.partitions().isPresent()
                ? committer.rewrite(handle.snapshot(), PartitionFilter.of(table.semantics(), handle), ImmutableList.of())
                : committer.dropPartitions(PartitionFilter.of(table.semantics(), handle));

        long baseId = handle.snapshot().map(Snapshot::id).orElse(0L);
        boolean raced = !result.snapshots().isEmpty() && result.snapshots().getFirst().id() != baseId + 1;
        if (raced && table.semantics().hasDeletionVectors()) {
            return OptionalLong.empty();
        }
        return RowCounts.ofBuckets(table.files(), SnapshotFiles.byBucket(table, result.removedFiles(), indexes));
    }
}

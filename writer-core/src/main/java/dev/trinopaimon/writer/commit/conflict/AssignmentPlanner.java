package dev.trinopaimon.writer.commit.conflict;

import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.format.model.CommitKind;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.writer.commit.BucketEdit;
import dev.trinopaimon.writer.commit.CommitErrors;
import dev.trinopaimon.writer.commit.SnapshotDelta;
import dev.trinopaimon.writer.commit.StagedFiles;
import dev.trinopaimon.writer.commit.TableState;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Moves waiting rows from the postpone bucket into real ones. Their records were numbered as the newest of each bucket, so no
 * bucket may have changed since.
 */
public final class AssignmentPlanner
        implements DeltaPlanner
{
    private final TableFiles table;
    private final Optional<Snapshot> base;
    private final List<BucketEdit> edits;
    private final StagedFiles staged;

    public AssignmentPlanner(TableFiles table, Optional<Snapshot> base, List<BucketEdit> edits, StagedFiles staged)
    {
        this.table = table;
        this.base = base;
        this.edits = edits;
        this.staged = staged;
    }

    @Override
    public Optional<SnapshotDelta> plan(TableState latest, TableSchema latestSchema)
    {
        SchemaConflicts.checkReadAllColumns(table, base);
        BucketCountConflicts.checkPartitions(table.semantics(), latest, edits);
        TableState baseState = latest.at(base);
        DeltaBuilder delta = new DeltaBuilder(table, baseState, latest, staged);
        for (BucketEdit edit : edits) {
            Set<LiveFile> present = ImmutableSet.copyOf(latest.files(edit.bucket()));
            if (!edit.bucket().isPostponed() && !baseState.unlessExpired(state -> ImmutableSet.copyOf(state.files(edit.bucket())).equals(present)).orElse(false)) {
                throw CommitErrors.conflict(table.semantics(), edit.bucket(), "another commit changed the files");
            }
            delta.apply(edit);
        }
        return delta.build(CommitKind.COMPACT);
    }
}

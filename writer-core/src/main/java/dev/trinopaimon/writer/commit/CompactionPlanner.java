package dev.trinopaimon.writer.commit;

import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.manifest.BucketId;
import dev.trinopaimon.format.manifest.LiveFile;
import dev.trinopaimon.format.schema.TableSchema;
import dev.trinopaimon.format.snapshot.CommitKind;
import dev.trinopaimon.format.snapshot.Snapshot;
import io.airlift.log.Logger;
import io.trino.spi.TrinoException;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Picks the compactions that still apply to the latest snapshot. Newer level-0 files do not disturb one.
 */
final class CompactionPlanner
        implements SnapshotPublisher.Planner
{
    private static final Logger log = Logger.get(CompactionPlanner.class);

    private final Table table;
    private final Optional<Snapshot> base;
    private final List<BucketEdit> edits;
    private final StagedFiles staged;
    private final Set<BucketId> lost = new HashSet<>();

    /**
     * @param edits each wins or loses on its own
     */
    CompactionPlanner(Table table, Optional<Snapshot> base, List<BucketEdit> edits, StagedFiles staged)
    {
        this.table = table;
        this.base = base;
        this.edits = edits;
        this.staged = staged;
    }

    @Override
    public Optional<SnapshotDelta> plan(TableState latest, TableSchema latestSchema)
    {
        SchemaRules.checkReadAllColumns(table, base);
        TableState baseState = latest.at(base);
        DeltaBuilder delta = new DeltaBuilder(table, baseState, latest, staged);
        lost.clear();
        for (BucketEdit edit : edits) {
            try {
                checkUpperLevelsUnchanged(edit.bucket(), baseState, latest);
                delta.apply(edit);
            }
            catch (TrinoException e) {
                if (!CommitErrors.isConflict(e)) {
                    throw e;
                }
                log.debug("Discarding a compaction: %s", e.getMessage());
                lost.add(edit.bucket());
            }
        }
        return delta.build(CommitKind.COMPACT);
    }

    /**
     * The buckets of the edits that the last attempt left out.
     */
    Set<BucketId> lost()
    {
        return ImmutableSet.copyOf(lost);
    }

    /**
     * The output level, the deletes that were dropped and the results of lookups all depend on the levels above 0.
     * Once the base has expired, only lookups are in doubt: any other compaction would have taken some of the same inputs.
     */
    private void checkUpperLevelsUnchanged(BucketId bucket, TableState baseState, TableState latest)
    {
        if (!table.schema().hasPrimaryKey()) {
            return;
        }
        Set<LiveFile> present = upperLevels(latest, bucket);
        if (!baseState.unlessExpired(state -> upperLevels(state, bucket).equals(present)).orElse(!table.needsLookup())) {
            throw CommitErrors.conflict(table, bucket, "another compaction came first");
        }
    }

    private static Set<LiveFile> upperLevels(TableState state, BucketId bucket)
    {
        return state.files(bucket).stream().filter(file -> file.meta().level() > 0).collect(toImmutableSet());
    }
}

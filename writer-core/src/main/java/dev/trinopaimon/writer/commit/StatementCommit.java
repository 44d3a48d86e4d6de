package dev.trinopaimon.writer.commit;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.manifest.BucketFiles;
import dev.trinopaimon.format.manifest.BucketId;
import dev.trinopaimon.format.manifest.DataFileMeta;
import dev.trinopaimon.format.options.CommitOptions;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.snapshot.CommitKind;
import dev.trinopaimon.format.snapshot.Snapshot;
import dev.trinopaimon.format.statistics.Analysis;
import dev.trinopaimon.format.statistics.AnalysisStore;
import io.airlift.log.Logger;
import io.trino.spi.TrinoException;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_UNKNOWN;

/**
 * The snapshots of one statement: its write, then the compactions that go with it. Closing deletes the files that none uses.
 */
final class StatementCommit
        implements AutoCloseable
{
    private static final Logger log = Logger.get(StatementCommit.class);

    private final Table table;
    private final CommitHooks.Recompactor recompactor;
    private final List<BucketEdit> writes;
    private final List<BucketEdit> compactions;
    private final StagedFiles staged;
    private final SnapshotPublisher publisher;
    private final List<Snapshot> snapshots = new ArrayList<>();

    StatementCommit(Table table, CommitHooks.Recompactor recompactor, List<BucketChange> changes)
    {
        this.table = table;
        this.recompactor = recompactor;
        this.writes = BucketEdit.ofWrites(changes);
        this.compactions = BucketEdit.ofCompactions(table, changes);
        this.staged = new StagedFiles(table);
        this.publisher = new SnapshotPublisher(table, staged);
        staged.add(writes);
        staged.add(compactions);
    }

    CommitResult write(WritePlanner.Mode mode, Optional<Snapshot> base)
    {
        WritePlanner planner = new WritePlanner(table, mode, base, writes, staged);
        if (!writes.isEmpty()) {
            publish(writes, planner);
        }
        Set<BucketId> lost = compactAfterWrite(base, planner.planned(), UnaryOperator.identity());
        return new CommitResult(snapshots, ImmutableList.of(), lost);
    }

    /**
     * As in Paimon, an overwrite and its compactions have no changelog.
     */
    CommitResult overwrite(Predicate<BinaryRow> partitions, Optional<ConcurrentWrites> forbiddenWrites)
    {
        OverwritePlanner planner = new OverwritePlanner(table, partitions, Lists.transform(writes, BucketEdit::withoutChangelog), forbiddenWrites, staged);
        publish(writes, planner);
        Set<BucketId> lost = compactAfterWrite(snapshots.stream().findFirst(), writes, BucketEdit::withoutChangelog);
        return new CommitResult(snapshots, planner.removed(), lost);
    }

    CommitResult compact(Optional<Snapshot> base)
    {
        checkArgument(writes.isEmpty(), "a compaction cannot write rows");
        Set<BucketId> lost = publishCompactions(table, base, compactions);
        return new CommitResult(snapshots, ImmutableList.of(), lost);
    }

    CommitResult compactManifests()
    {
        publish(ImmutableList.of(), (latest, _) -> ManifestMerger.canShrink(table, latest.manifests())
                ? Optional.of(new SnapshotDelta(CommitKind.COMPACT, ImmutableList.of(), ImmutableList.of(), latest.indexEntries(), true))
                : Optional.empty());
        return new CommitResult(snapshots, ImmutableList.of(), ImmutableSet.of());
    }

    CommitResult analyze(Analysis analysis)
    {
        AnalysisStore store = new AnalysisStore(table);
        String fileName = store.write(analysis);
        try {
            publish(ImmutableList.of(), (latest, _) -> Optional.of(new SnapshotDelta(CommitKind.ANALYZE, ImmutableList.of(), ImmutableList.of(), latest.indexEntries(), false, Optional.of(fileName))));
        }
        catch (TrinoException e) {
            if (!e.getErrorCode().equals(PAIMON_COMMIT_UNKNOWN.toErrorCode())) {
                StagedFiles.deleteQuietly(table, ImmutableList.of(store.location(fileName)));
            }
            throw e;
        }
        return new CommitResult(snapshots, ImmutableList.of(), ImmutableSet.of());
    }

    @Override
    public void close()
    {
        staged.close();
    }

    /**
     * The write stands, so this throws only if its rows stay hidden. Returns the buckets whose compaction by a worker was lost.
     */
    private Set<BucketId> compactAfterWrite(Optional<Snapshot> base, List<BucketEdit> committed, UnaryOperator<BucketEdit> adjust)
    {
        // A worker compacted its files as it wrote them, not as they were renumbered or rerouted
        Set<BucketId> lost = new HashSet<>(buckets(compactions));
        Set<BucketId> altered = alteredBuckets(committed);
        List<BucketEdit> valid = compactions.stream().filter(edit -> !altered.contains(edit.bucket())).map(adjust).collect(toImmutableList());
        try {
            lost.removeAll(Sets.difference(buckets(valid), publishCompactions(table, base, valid)));
        }
        catch (RuntimeException e) {
            log.warn(e, "Cannot commit the compaction that followed a write to table %s", table.name());
        }
        Set<BucketId> pending = Sets.difference(buckets(committed), Sets.difference(buckets(compactions), lost));
        try {
            recompact(pending, adjust);
        }
        catch (RuntimeException e) {
            if (table.hidesLevelZero() && committed.stream().anyMatch(edit -> pending.contains(edit.bucket()) && edit.addsToLevelZero())) {
                throw CommitErrors.hidden(table, e);
            }
            log.warn(e, "Cannot compact table %s after a write", table.name());
        }
        return lost;
    }

    private Set<BucketId> alteredBuckets(List<BucketEdit> committed)
    {
        Map<BucketId, List<DataFileMeta>> written = addedFiles(writes);
        Map<BucketId, List<DataFileMeta>> added = addedFiles(committed);
        return Sets.filter(Sets.union(written.keySet(), added.keySet()), bucket -> !Objects.equals(written.get(bucket), added.get(bucket)));
    }

    private void recompact(Set<BucketId> buckets, UnaryOperator<BucketEdit> adjust)
    {
        Set<BucketId> pending = buckets;
        for (int round = 0; !pending.isEmpty(); round++) {
            if (round > table.options().get(CommitOptions.MAX_RETRIES)) {
                throw CommitErrors.conflict(table, "other compactions kept coming first");
            }
            Optional<Snapshot> snapshot = table.snapshots().latest();
            // Files of other commits may have newer columns
            Table current = table.withSchema(SchemaRules.checkLatestSchema(table));
            TableState state = new TableState(current, snapshot, partitions(pending));
            List<BucketEdit> edits;
            try {
                List<BucketFiles> files = pending.stream().flatMap(bucket -> state.bucket(bucket).stream()).collect(toImmutableList());
                edits = BucketEdit.ofCompactions(current, recompactor.compact(current, snapshot.orElseThrow(), files));
            }
            catch (TrinoException e) {
                if (TableErrors.isMissingFile(e) && !table.snapshots().latest().equals(snapshot)) {
                    continue;
                }
                throw e;
            }
            staged.add(edits);
            pending = publishCompactions(current, snapshot, Lists.transform(edits, adjust::apply));
        }
    }

    private Set<BucketId> publishCompactions(Table compacted, Optional<Snapshot> base, List<BucketEdit> edits)
    {
        CompactionPlanner planner = new CompactionPlanner(compacted, base, edits, staged);
        if (!edits.isEmpty()) {
            publish(edits, planner);
        }
        return planner.lost();
    }

    private void publish(List<BucketEdit> edits, SnapshotPublisher.Planner planner)
    {
        publisher.publish(partitions(buckets(edits)), planner).ifPresent(snapshots::add);
    }

    private static Map<BucketId, List<DataFileMeta>> addedFiles(List<BucketEdit> edits)
    {
        return edits.stream().collect(toImmutableMap(BucketEdit::bucket, edit -> edit.files().added()));
    }

    private static Set<BucketId> buckets(List<BucketEdit> edits)
    {
        return edits.stream().map(BucketEdit::bucket).collect(toImmutableSet());
    }

    private static Set<BinaryRow> partitions(Set<BucketId> buckets)
    {
        return buckets.stream().map(BucketId::partition).collect(toImmutableSet());
    }
}

package dev.trinopaimon.plugin.materialized;

import com.google.common.collect.ImmutableMap;
import com.google.inject.Inject;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.SnapshotProperties;
import dev.trinopaimon.format.semantics.TableKind;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.plugin.config.QueryStamps;
import dev.trinopaimon.plugin.handle.MaterializedViewNames;
import dev.trinopaimon.plugin.handle.PaimonTableHandle;
import dev.trinopaimon.plugin.handle.Selection;
import dev.trinopaimon.plugin.write.WriteTarget;
import dev.trinopaimon.reader.scan.TableScan;
import dev.trinopaimon.writer.WriteMode;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.CommitErrors;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.CommitResult;
import dev.trinopaimon.writer.commit.publish.Committer;
import io.airlift.slice.Slice;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.MaterializedViewFreshness;

import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

import static java.util.Objects.requireNonNull;

/**
 * Refreshes materialized views, and tells how fresh they are.
 */
public final class Refreshes
{
    private final Catalog catalog;
    private final CommitHooks hooks;
    private final Map<String, Refresh> refreshesByQuery = new ConcurrentHashMap<>();

    /**
     * @param grownAfter the snapshot of the one source up to which the view has the rows already
     */
    private record Refresh(long startMillis, Optional<RefreshRecord> previous, Optional<Long> grownAfter) {}

    @Inject
    Refreshes(Catalog catalog, CommitHooks hooks)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.hooks = requireNonNull(hooks, "hooks is null");
    }

    public MaterializedViewFreshness freshness(PaimonTableHandle view)
    {
        return freshnessAt(view.snapshot());
    }

    /**
     * @param mayAppend whether the query works row by row on its one source, and has no other
     */
    public WriteMode begin(ConnectorSession session, PaimonTableHandle view, List<ConnectorTableHandle> sources, boolean mayAppend)
    {
        Optional<RefreshRecord> previous = RefreshRecord.in(view.snapshot());
        Optional<Long> grownAfter = previous.filter(record -> mayAppend && record.complete() && record.sources().size() == 1 && sources.size() == 1 && isFollowed(sources.getFirst()))
                .map(record -> record.sources().getFirst())
                .filter(source -> {
                    PaimonTableHandle now = (PaimonTableHandle) sources.getFirst();
                    return source.growthOf(open(now), now.snapshot()).isPresent();
                })
                .map(RefreshRecord.Source::snapshotId);
        refreshesByQuery.put(session.getQueryId(), new Refresh(session.getStart().toEpochMilli(), previous, grownAfter));
        return grownAfter.isPresent() ? WriteMode.APPEND : WriteMode.OVERWRITE;
    }

    /**
     * What a scan of the query must read. The engine does not let a refresh change the handle of its source.
     */
    public PaimonTableHandle narrow(ConnectorSession session, PaimonTableHandle scan)
    {
        return Optional.ofNullable(refreshesByQuery.get(session.getQueryId())).flatMap(Refresh::grownAfter).map(id -> scan.withSelection(new Selection.Appended(id))).orElse(scan);
    }

    /**
     * @param hasOtherInputs whether the result depends on more than tables of this catalog
     */
    public void finish(ConnectorSession session, WriteTarget target, Collection<Slice> fragments, List<ConnectorTableHandle> sources, boolean hasOtherInputs)
    {
        Refresh refresh = refreshesByQuery.get(session.getQueryId());
        List<RefreshRecord.Source> followed = sources.stream().filter(this::isFollowed).map(PaimonTableHandle.class::cast).map(source -> RefreshRecord.Source.of(open(source), source.snapshot())).toList();
        RefreshRecord record = new RefreshRecord(refresh.startMillis(), followed.stream().distinct().toList(), !hasOtherInputs && followed.size() == sources.size());
        Table view = target.table().open(catalog.environment());
        boolean appends = target.mode() == WriteMode.APPEND;
        Committer committer = new Committer(view, QueryStamps.stamped(hooks, session, appends ? SnapshotProperties.RowOperation.WRITE : SnapshotProperties.RowOperation.OVERWRITE).stamping((parent, kind) -> {
            if (kind.keepsRows()) {
                return ImmutableMap.of();
            }
            // Two refreshes would otherwise append the same rows
            if (!RefreshRecord.in(parent).equals(refresh.previous())) {
                throw CommitErrors.conflict(view.semantics(), "another refresh came first");
            }
            return ImmutableMap.of(SnapshotProperties.REFRESH, record.toJson());
        }));
        List<BucketChange> changes = BucketChange.fromFragments(fragments);
        CommitResult result = appends ? committer.insert(target.base(), changes) : committer.overwrite(_ -> true, changes);
        if (result.snapshots().isEmpty() && refresh.previous().filter(previous -> previous.complete() && record.complete() && previous.sources().equals(record.sources())).isEmpty()) {
            committer.stampOnly();
        }
    }

    public void cleanUp(ConnectorSession session)
    {
        refreshesByQuery.remove(session.getQueryId());
    }

    private MaterializedViewFreshness freshnessAt(Optional<Snapshot> snapshot)
    {
        Optional<RefreshRecord> found = RefreshRecord.in(snapshot);
        if (found.isEmpty()) {
            return new MaterializedViewFreshness(MaterializedViewFreshness.Freshness.STALE, Optional.empty());
        }
        RefreshRecord record = found.orElseThrow();
        Instant refreshed = Instant.ofEpochMilli(record.timeMillis());
        Optional<Instant> staleSince = record.sources().stream().flatMap(source -> findChange(source, refreshed).stream()).min(Comparator.naturalOrder());
        if (!record.complete()) {
            return new MaterializedViewFreshness(staleSince.isPresent() ? MaterializedViewFreshness.Freshness.STALE : MaterializedViewFreshness.Freshness.UNKNOWN, Optional.of(refreshed));
        }
        return new MaterializedViewFreshness(staleSince.isPresent() ? MaterializedViewFreshness.Freshness.STALE : MaterializedViewFreshness.Freshness.FRESH, staleSince);
    }

    /**
     * When the source first changed, or else the time of the refresh. Empty if its rows are the same.
     */
    private Optional<Instant> findChange(RefreshRecord.Source source, Instant refreshed)
    {
        Optional<Table> loaded = catalog.loadTable(source.table()).flatMap(main -> source.branch().equals(TableName.MAIN_BRANCH) ? Optional.of(main) : main.loadBranch(source.branch()));
        if (loaded.isEmpty()) {
            return Optional.of(refreshed);
        }
        Table table = loaded.orElseThrow();
        Optional<Snapshot> latest = table.snapshots().latest();
        if (source.growthOf(table, latest).filter(List::isEmpty).isPresent()) {
            return MaterializedViewNames.isView(table.schema()) ? freshnessAt(latest).getLastKnownFreshTime() : Optional.empty();
        }
        boolean continues = source.equals(RefreshRecord.Source.of(table, table.snapshots().find(source.snapshotId())));
        return Optional.of(table.snapshots().find(source.snapshotId() + 1).filter(_ -> continues).map(next -> Instant.ofEpochMilli(next.timeMillis())).orElse(refreshed));
    }

    /**
     * Whether the source's own latest snapshot decides its rows.
     */
    private boolean isFollowed(ConnectorTableHandle source)
    {
        return source instanceof PaimonTableHandle table && table.selection() instanceof Selection.Latest && open(table).semantics().kind() == TableKind.SNAPSHOTS && TableScan.otherBranchOption(open(table).files()).isEmpty();
    }

    private Table open(PaimonTableHandle handle)
    {
        return handle.table().open(catalog.environment());
    }
}

package dev.trinopaimon.maintenance.history;

import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.model.Tag;
import dev.trinopaimon.format.store.TagStore;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.writer.WriteSupport;
import dev.trinopaimon.writer.commit.CommitQueue;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_UNKNOWN;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static java.util.Objects.requireNonNull;

/**
 * Gives a branch the later history of one that continues it. No snapshot is deleted or replaced, so no commit can be lost,
 * and a run that is cut short leaves the branch whole and can be repeated.
 */
public final class FastForward
{
    private final Table behind;
    private final Table ahead;

    public FastForward(Table behind, Table ahead)
    {
        this.behind = requireNonNull(behind, "behind is null");
        this.ahead = requireNonNull(ahead, "ahead is null");
    }

    public void run()
    {
        WriteSupport.checkChangeable(behind);
        WriteSupport.checkChangeable(ahead);
        CommitQueue.inTurn(behind.files(), () -> {
            Optional<Snapshot> base = behind.snapshots().latest();
            List<Snapshot> snapshots = laterSnapshots(base);
            for (TableSchema schema : laterSchemas()) {
                if (behind.snapshotServer().isPresent()) {
                    throw refusal("their schemas differ, and a REST catalog cannot take over a schema without also discarding commits");
                }
                checkWon(behind.schemas().publish(schema));
            }
            publish(base, snapshots);
            if (!snapshots.isEmpty()) {
                StartTagMoves.share(behind, ahead, snapshots.getLast());
            }
            return snapshots;
        });
    }

    private List<Snapshot> laterSnapshots(Optional<Snapshot> base)
    {
        base.ifPresent(snapshot -> {
            boolean shared = ahead.snapshots().find(snapshot.id()).equals(base) || new TagStore(ahead.files()).list().stream().anyMatch(tag -> tag.snapshot().equals(snapshot));
            if (!shared) {
                throw refusal("its snapshot %s is not in the other's history".formatted(snapshot.id()));
            }
        });
        return LongStream.rangeClosed(base.map(Snapshot::id).orElse(0L) + 1, ahead.snapshots().latest().map(Snapshot::id).orElse(0L))
                .mapToObj(id -> ahead.snapshots().find(id).orElseThrow(() -> refusal("the other's snapshot %s has expired".formatted(id))))
                .collect(toImmutableList());
    }

    private List<TableSchema> laterSchemas()
    {
        List<Long> own = behind.schemas().ids();
        List<Long> others = ahead.schemas().ids();
        for (long id : own) {
            if (!others.contains(id) || !ahead.schemas().read(id).equals(behind.schemas().read(id))) {
                throw refusal("its schema %s is not in the other's history".formatted(id));
            }
        }
        return others.stream().filter(id -> id > own.getLast()).map(ahead.schemas()::read).collect(toImmutableList());
    }

    private void publish(Optional<Snapshot> base, List<Snapshot> snapshots)
    {
        try {
            Optional<Snapshot> parent = base;
            for (Snapshot snapshot : snapshots) {
                checkWon(behind.snapshots().latest().equals(parent) && behind.snapshots().publish(parent, snapshot));
                parent = Optional.of(snapshot);
            }
            for (Tag tag : new TagStore(ahead.files()).list()) {
                if (snapshots.contains(tag.snapshot())) {
                    // A tag that has the name already stays
                    new TagStore(behind.files()).publish(tag);
                }
            }
        }
        catch (IOException e) {
            throw new TrinoException(PAIMON_COMMIT_UNKNOWN, "It is unknown how far branch '%s' of table %s was fast-forwarded: %s. Run the statement again".formatted(behind.paths().branch(), behind.name(), e.getMessage()), e);
        }
    }

    private void checkWon(boolean won)
    {
        if (!won) {
            throw new TrinoException(TRANSACTION_CONFLICT, "Branch '%s' of table %s changed while it was fast-forwarded, and may have only some of the commits of '%s'".formatted(behind.paths().branch(), behind.name(), ahead.paths().branch()));
        }
    }

    private TrinoException refusal(String reason)
    {
        return TableErrors.unsupported(behind.name(), "fast-forward branch '%s' to '%s' in".formatted(behind.paths().branch(), ahead.paths().branch()), reason);
    }
}

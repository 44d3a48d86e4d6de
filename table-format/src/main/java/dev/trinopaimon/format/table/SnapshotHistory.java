package dev.trinopaimon.format.table;

import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.store.SnapshotStore;
import io.trino.spi.TrinoException;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;
import static java.util.Objects.requireNonNull;

/**
 * Finds the snapshots that users name. A failure says which ones exist.
 */
public final class SnapshotHistory
{
    // Paimon's replaceTable empties the table as this user, and then gives the new columns the ids of the old ones
    private static final String REPLACING_USER = "replace-table-";

    private final Table table;
    private final SnapshotStore snapshots;

    public SnapshotHistory(Table table)
    {
        this.table = requireNonNull(table, "table is null");
        this.snapshots = table.snapshots();
    }

    public Snapshot byId(long id)
    {
        return snapshots.find(id).orElseThrow(() -> missing("snapshot " + id));
    }

    public Snapshot byTime(long millis)
    {
        return findByTime(millis).orElseThrow(() -> missing("snapshot at or before " + Instant.ofEpochMilli(millis)));
    }

    /**
     * The last snapshot committed at or before the time.
     */
    public Optional<Snapshot> findByTime(long millis)
    {
        List<Long> ids = snapshots.ids();
        Optional<Snapshot> found = Optional.empty();
        int low = 0;
        int high = ids.size() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            Optional<Snapshot> candidate = snapshots.find(ids.get(middle));
            if (candidate.isPresent() && candidate.orElseThrow().timeMillis() > millis) {
                high = middle - 1;
            }
            else {
                // If it has expired since the listing, so have all before it
                found = candidate;
                low = middle + 1;
            }
        }
        // An interrupted rollback leaves a gap, and the snapshot of that time may have been in it
        return found.filter(snapshot -> snapshot.id() == ids.getLast() || ids.contains(snapshot.id() + 1));
    }

    /**
     * Whether the table was replaced after it had an earlier schema, so that the files of that time are not its own.
     */
    public boolean isReplacedSince(long schemaId)
    {
        if (schemaId >= table.schema().id()) {
            return false;
        }
        if (!table.schema(schemaId).sharesColumns(table.schema())) {
            return true;
        }
        for (Optional<Snapshot> next = snapshots.latest(); next.isPresent(); next = snapshots.find(next.orElseThrow().id() - 1)) {
            Snapshot snapshot = next.orElseThrow();
            if (snapshot.schemaId() >= schemaId && snapshot.schemaId() < table.schema().id() && emptiesForReplacement(snapshot)) {
                return true;
            }
            if (snapshot.schemaId() <= schemaId) {
                break;
            }
        }
        return false;
    }

    /**
     * @param what such as "snapshot 3"
     */
    public TrinoException missing(String what)
    {
        String range = snapshots.earliestId().flatMap(snapshots::find)
                .flatMap(first -> snapshots.latest().map(last -> "its snapshots are %s to %s".formatted(describe(first), describe(last))))
                .orElse("it has no snapshots");
        return new TrinoException(INVALID_ARGUMENTS, "Table %s has no %s: %s".formatted(table.name(), what, range));
    }

    public static boolean emptiesForReplacement(Snapshot snapshot)
    {
        return snapshot.commitUser().startsWith(REPLACING_USER);
    }

    private static String describe(Snapshot snapshot)
    {
        return "%s (%s)".formatted(snapshot.id(), Instant.ofEpochMilli(snapshot.timeMillis()));
    }
}

package dev.trinopaimon.format.store;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Longs;
import dev.trinopaimon.format.Limits;
import dev.trinopaimon.format.codec.SnapshotJson;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.storage.NumberedFiles;
import dev.trinopaimon.format.storage.Pending;
import dev.trinopaimon.format.storage.StoredFile;
import dev.trinopaimon.format.storage.TableLocation;
import io.airlift.log.Logger;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_METADATA;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * The snapshot files of one branch. Nothing is cached, because a rollback lets ids be used again.
 */
public final class SnapshotStore
{
    private static final Logger log = Logger.get(SnapshotStore.class);
    private static final String LATEST_HINT = "LATEST";
    private static final String EARLIEST_HINT = "EARLIEST";

    private final TableLocation table;
    private final Authority authority;
    private final NumberedFiles files;

    /**
 * Decides which snapshot is the latest, by these files or otherwise.
 */
    public interface Authority
    {
        Optional<Snapshot> latest(SnapshotStore files);

        boolean publish(SnapshotStore files, Optional<Snapshot> parent, Snapshot snapshot)
                throws IOException;
    }

    public SnapshotStore(TableLocation table, Authority authority)
    {
        this.table = table;
        this.authority = authority;
        this.files = new NumberedFiles(table.name(), table.storage(), table.paths().snapshotDirectory(), "snapshot");
    }

    public Location location(long id)
    {
        return files.location(id);
    }

    /**
     * Lists the ids in ascending order.
     */
    public List<Long> ids()
    {
        return files.ids();
    }

    public Snapshot read(long id)
    {
        return files.read(id, json -> parse(id, json));
    }

    public Optional<Snapshot> find(long id)
    {
        return files.find(id, json -> parse(id, json));
    }

    public Optional<Snapshot> latest()
    {
        return authority.latest(this);
    }

    /**
     * The schema id of the latest snapshot. An empty branch has none, because it starts with a copy of all schemas.
     */
    public Optional<Long> schemaOfRows()
    {
        return latest().map(Snapshot::schemaId).or(() -> Optional.of(0L).filter(_ -> table.paths().isMain()));
    }

    public Optional<Snapshot> latestFile()
    {
        Optional<Long> hint = readHint(LATEST_HINT);
        Optional<Snapshot> latest = hint.flatMap(id -> {
            Pending<Optional<Snapshot>> hinted = Pending.start(location(id), () -> find(id));
            return files.exists(id + 1) ? Optional.empty() : hinted.get();
        });
        List<Long> previousIds = ImmutableList.of();
        while (latest.isEmpty()) {
            List<Long> ids = ids();
            checkNewestIsNotLost(hint, ids);
            if (ids.isEmpty()) {
                break;
            }
            // The listed snapshot can expire before it is read, but then a newer one exists
            latest = ids.equals(previousIds) ? Optional.of(read(ids.getLast())) : find(ids.getLast());
            previousIds = ids;
        }
        return latest;
    }

    public Optional<Long> earliestId()
    {
        return readHint(EARLIEST_HINT).filter(files::exists).or(() -> ids().stream().findFirst());
    }

    /**
     * Returns false if another commit has taken the id.
     *
     * @throws IOException if the outcome is unknown
     */
    public boolean publish(Optional<Snapshot> parent, Snapshot snapshot)
            throws IOException
    {
        return authority.publish(this, parent, snapshot);
    }

    public boolean publishFile(Snapshot snapshot)
            throws IOException
    {
        if (!files.publish(snapshot.id(), SnapshotJson.write(snapshot))) {
            return false;
        }
        hintLatest(snapshot.id());
        return true;
    }

    public void hintLatest(long id)
    {
        writeHint(LATEST_HINT, id);
    }

    public void hintEarliest(long id)
    {
        writeHint(EARLIEST_HINT, id);
    }

    /**
     * Like {@link #ids}, but fails if the hint shows that the newest snapshot, or every snapshot, has been lost.
     */
    public List<Long> checkedIds()
    {
        Optional<Long> hint = readHint(LATEST_HINT);
        List<Long> ids = ids();
        if (ids.isEmpty() && hint.isPresent()) {
            // A listing can miss both the snapshot that expires during it and the one that is added
            ids = ids();
            if (ids.isEmpty()) {
                throw lost(hint.orElseThrow());
            }
        }
        checkNewestIsNotLost(hint, ids);
        return ids;
    }

    /**
     * A hint is written after its snapshot and changed before a rollback, so one that names the next id has lost its file.
     */
    private void checkNewestIsNotLost(Optional<Long> hint, List<Long> ids)
    {
        long next = ids.isEmpty() ? Snapshot.FIRST_ID : ids.getLast() + 1;
        if (hint.equals(Optional.of(next)) && readHint(LATEST_HINT).equals(hint) && !files.exists(next)) {
            throw lost(next);
        }
    }

    private TrinoException lost(long id)
    {
        return new TrinoException(PAIMON_BAD_METADATA, "Cannot read table %s: its latest snapshot %s does not exist. Restore it, or delete %s beside it to give up that commit".formatted(files.table(), location(id), LATEST_HINT));
    }

    private static Snapshot parse(long id, String json)
    {
        Snapshot snapshot = SnapshotJson.read(json);
        checkArgument(snapshot.id() == id, "it holds snapshot %s", snapshot.id());
        return snapshot;
    }

    private Optional<Long> readHint(String name)
    {
        try {
            return Optional.ofNullable(Longs.tryParse(new String(StoredFile.ofTable(table, files.directory().appendPath(name)).readAll(Limits.MAX_JSON_BYTES), UTF_8).trim()));
        }
        catch (IOException | TrinoException _) {
            // Listing gives the same answer
            return Optional.empty();
        }
    }

    private void writeHint(String name, long id)
    {
        try {
            files.storage().replace(files.directory().appendPath(name), Long.toString(id).getBytes(UTF_8));
        }
        catch (IOException | RuntimeException e) {
            // Readers check hints, so a stale one only costs them a listing
            log.warn(e, "Cannot update hint %s of table %s", name, files.table());
        }
    }
}

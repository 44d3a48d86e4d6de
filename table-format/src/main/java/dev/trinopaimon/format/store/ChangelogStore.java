package dev.trinopaimon.format.store;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.codec.SnapshotJson;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.storage.JsonChecksum;
import dev.trinopaimon.format.storage.NumberedFiles;
import dev.trinopaimon.format.storage.TableLocation;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * The long-lived changelogs of one branch: copies of expired snapshots, of which only the changes can still be read.
 */
public final class ChangelogStore
{
    private final NumberedFiles files;

    public ChangelogStore(TableLocation table)
    {
        this.files = new NumberedFiles(table.name(), table.storage(), table.paths().changelogDirectory(), "changelog");
    }

    /**
     * Lists the ids in ascending order.
     */
    public List<Long> ids()
    {
        return files.ids();
    }

    public Optional<Snapshot> find(long id)
    {
        return files.find(id, SnapshotJson::read);
    }

    public void add(List<Snapshot> snapshots)
    {
        try {
            deleteHints();
            for (Snapshot snapshot : snapshots) {
                files.storage().replace(files.location(snapshot.id()), JsonChecksum.seal(SnapshotJson.write(snapshot)));
            }
        }
        catch (IOException e) {
            throw TableErrors.writeFailure(files.table(), files.directory(), e);
        }
    }

    /**
     * Deletes in the order given.
     */
    public void delete(List<Long> ids)
    {
        if (ids.isEmpty()) {
            return;
        }
        try {
            deleteHints();
            for (long id : ids) {
                files.storage().fileSystem().deleteFile(files.location(id));
            }
        }
        catch (IOException e) {
            throw TableErrors.fileSystemFailure(files.table(), "delete from", files.directory(), e);
        }
    }

    /**
     * Paimon trusts a hint without checking that its file exists, and lists the directory when there is none.
     */
    private void deleteHints()
            throws IOException
    {
        files.storage().fileSystem().deleteFiles(ImmutableList.of(files.directory().appendPath("EARLIEST"), files.directory().appendPath("LATEST")));
    }
}

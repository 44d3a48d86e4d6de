package dev.trinopaimon.maintenance.history;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.codec.SnapshotJson;
import dev.trinopaimon.format.model.BucketFiles;
import dev.trinopaimon.format.model.CommitKind;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.model.Tag;
import dev.trinopaimon.format.storage.JsonChecksum;
import dev.trinopaimon.format.store.ChangelogStore;
import dev.trinopaimon.format.store.SnapshotStore;
import dev.trinopaimon.format.store.TagStore;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.SnapshotHistory;
import dev.trinopaimon.format.table.SnapshotServer;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.maintenance.compaction.CompactionOnWrite;
import dev.trinopaimon.maintenance.expire.RetainedFiles;
import dev.trinopaimon.reader.evolution.NarrowedValues;
import dev.trinopaimon.reader.evolution.RuleChanges;
import dev.trinopaimon.writer.WriteSupport;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.CommitQueue;
import dev.trinopaimon.writer.commit.publish.Committer;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_ERROR;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_UNKNOWN;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static java.lang.Math.toIntExact;
import static java.util.Objects.requireNonNull;

/**
 * Makes an earlier snapshot the latest by deleting the later ones, with their tags and changelogs. Their files become orphans.
 * <p>
 * The latest snapshot goes last, so the table's rows change in one step. A run that is cut short before it leaves them as
 * they were, with a gap in the history.
 * <p>
 * In a table that hides level 0, a write shows only after the compaction that follows it. A rollback to the write therefore
 * keeps that compaction, or repeats it if other commits came between or it has expired.
 */
public final class Rollback
{
    private final Table table;
    private final SnapshotStore snapshots;

    public record Result(long snapshotId, int removedSnapshots, int removedTags) {}

    public Rollback(Table table)
    {
        this.table = requireNonNull(table, "table is null");
        this.snapshots = table.snapshots();
    }

    public Result toSnapshot(long id)
    {
        return CommitQueue.inTurn(table.files(), () -> rollBack(new Tags(table).snapshot(id)));
    }

    public Result toTag(String name)
    {
        return CommitQueue.inTurn(table.files(), () -> rollBack(new Tags(table).get(name).snapshot()));
    }

    private Result rollBack(Snapshot requested)
    {
        WriteSupport.checkChangeable(table);
        RetainedFiles.checkKnowable(table);
        checkUsable(requested);
        Snapshot target = withCompactions(requested);
        List<BucketFiles> hidden = hiddenBuckets(target);
        Result result = removeLaterHistory(target);
        if (!hidden.isEmpty()) {
            showRows(target, hidden);
        }
        return new Result(requested.id(), result.removedSnapshots(), result.removedTags());
    }

    private List<BucketFiles> hiddenBuckets(Snapshot snapshot)
    {
        if (!table.semantics().hidesLevelZero()) {
            return ImmutableList.of();
        }
        return SnapshotFiles.buckets(table, snapshot, bucket -> !bucket.isPostponed()).stream()
                .filter(bucket -> bucket.files().stream().anyMatch(file -> file.meta().level() == 0))
                .collect(toImmutableList());
    }

    /**
     * Goes on from a snapshot with hidden rows through the compactions that directly follow it, until they show.
     */
    private Snapshot withCompactions(Snapshot snapshot)
    {
        if (hiddenBuckets(snapshot).isEmpty()) {
            return snapshot;
        }
        return snapshots.find(snapshot.id() + 1)
                .filter(next -> next.commitKind() == CommitKind.COMPACT && next.schemaId() == snapshot.schemaId())
                .map(this::withCompactions)
                .orElse(snapshot);
    }

    private void showRows(Snapshot target, List<BucketFiles> hidden)
    {
        try {
            Committer committer = new Committer(table, CommitHooks.NONE);
            committer.compact(Optional.of(target), new CompactionOnWrite().compact(table, target, hidden, committer.budget()));
        }
        catch (TrinoException e) {
            throw new TrinoException(PAIMON_COMMIT_UNKNOWN, "Table %s was rolled back to snapshot %s, but its newest rows stay hidden until it is compacted: %s. Run the statement again, or compact"
                    .formatted(table.name(), target.id(), e.getMessage()), e);
        }
    }

    private Result removeLaterHistory(Snapshot target)
    {
        StartTagMoves.rollBack(table, target);
        if (table.snapshotServer().isPresent()) {
            return rollBackOnServer(table.snapshotServer().orElseThrow(), target);
        }
        List<Long> ids = snapshots.ids();
        List<Long> later = ids.stream().filter(id -> id > target.id()).collect(toImmutableList());
        int removedTags;
        try {
            removedTags = removeLaterTagsAndChangelogs(target);
            // With a gap in the history a hint misleads, and readers list the directory when there is none
            table.location().fileSystem().deleteFile(table.paths().snapshotDirectory().appendPath("LATEST"));
            if (!ids.contains(target.id())) {
                restore(target, ids);
            }
            for (long id : later.subList(0, Math.max(0, later.size() - 1))) {
                table.location().fileSystem().deleteFile(snapshots.location(id));
            }
        }
        catch (IOException | TrinoException e) {
            throw new TrinoException(
                    PAIMON_COMMIT_ERROR,
                    "Cannot roll back table %s: %s. Its rows are unchanged, but snapshots and tags after %s may be gone; run the statement again".formatted(table.name(), e.getMessage(), target.id()),
                    e);
        }
        if (!later.isEmpty()) {
            removeLatest(later.getLast(), target);
        }
        snapshots.hintLatest(target.id());
        return new Result(target.id(), later.size(), removedTags);
    }

    private Result rollBackOnServer(SnapshotServer server, Snapshot target)
    {
        List<Long> ids = snapshots.ids();
        List<Tag> tags = new TagStore(table.files()).list();
        Optional<String> tag = tags.stream().filter(held -> !ids.contains(target.id()) && held.snapshot().equals(target)).map(Tag::name).findFirst();
        try {
            server.rollBack(table, target, tag);
        }
        catch (TrinoException e) {
            throw unknown(target, e);
        }
        return new Result(target.id(), toIntExact(ids.stream().filter(id -> id > target.id()).count()), toIntExact(tags.stream().filter(held -> held.snapshot().id() > target.id()).count()));
    }

    private TrinoException unknown(Snapshot target, Exception cause)
    {
        return new TrinoException(PAIMON_COMMIT_UNKNOWN, "It is unknown whether table %s was rolled back to snapshot %s: %s. Run the statement again".formatted(table.name(), target.id(), cause.getMessage()), cause);
    }

    private void checkUsable(Snapshot target)
    {
        if (snapshots.find(target.id()).filter(stored -> !stored.baseManifestList().equals(target.baseManifestList())).isPresent()) {
            throw TableErrors.unsupported(table.name(), "roll back", "the tag holds a snapshot %s that is not part of its history".formatted(target.id()));
        }
        if (new SnapshotHistory(table).isReplacedSince(target.schemaId())) {
            throw TableErrors.unsupported(table.name(), "roll back", "it was replaced after snapshot %s. Bring those rows back with CREATE OR REPLACE TABLE ... AS SELECT ... FOR VERSION AS OF".formatted(target.id()));
        }
        TableSchema then = table.schema(target.schemaId());
        if (!ids(then.partitionFields()).equals(ids(table.schema().partitionFields())) || !ids(then.keyFields()).equals(ids(table.schema().keyFields()))) {
            throw TableErrors.unsupported(table.name(), "roll back", "snapshot %s has other primary or partition keys".formatted(target.id()));
        }
        Table before = table.withSchema(then);
        RuleChanges.findObstacle(before, table, target).or(() -> NarrowedValues.findMisfit(before, table.semantics(), target)).ifPresent(obstacle -> {
            throw TableErrors.unsupported(table.name(), "roll back", "its definition has changed since snapshot %s, and %s. Undo that change first".formatted(target.id(), obstacle));
        });
        // Fails, before anything is deleted, if the target has lost its manifests
        SnapshotFiles.buckets(table, target, _ -> true);
    }

    /**
     * They must not outlive their snapshots, whose ids will be used again.
     */
    private int removeLaterTagsAndChangelogs(Snapshot target)
    {
        TagStore tags = new TagStore(table.files());
        List<Tag> laterTags = tags.list().stream().filter(tag -> tag.snapshot().id() > target.id()).collect(toImmutableList());
        laterTags.forEach(tag -> tags.delete(tag.name()));
        ChangelogStore changelogs = new ChangelogStore(table.location());
        changelogs.delete(changelogs.ids().reversed().stream().filter(id -> id >= target.id()).collect(toImmutableList()));
        return laterTags.size();
    }

    /**
     * Brings back a snapshot that has expired, and that only its tag holds.
     */
    private void restore(Snapshot target, List<Long> ids)
            throws IOException
    {
        table.location().storage().publish(snapshots.location(target.id()), JsonChecksum.seal(SnapshotJson.write(target)));
        snapshots.hintEarliest(ids.isEmpty() ? target.id() : Math.min(target.id(), ids.getFirst()));
    }

    private void removeLatest(long id, Snapshot target)
    {
        List<Long> remaining;
        try {
            table.location().fileSystem().deleteFile(snapshots.location(id));
            remaining = snapshots.ids();
        }
        catch (IOException | TrinoException e) {
            throw unknown(target, e);
        }
        if (remaining.stream().anyMatch(other -> other > id)) {
            throw new TrinoException(TRANSACTION_CONFLICT, "Cannot roll back table %s: another process committed meanwhile. Stop it, and run the statement again".formatted(table.name()));
        }
    }

    private static List<Integer> ids(List<DataField> fields)
    {
        return Lists.transform(fields, DataField::id);
    }
}

package dev.trinopaimon.maintenance.history;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.Tag;
import dev.trinopaimon.format.options.ExpiryOptions;
import dev.trinopaimon.format.options.Operation;
import dev.trinopaimon.format.store.TagStore;
import dev.trinopaimon.format.table.BranchStore;
import dev.trinopaimon.format.table.SnapshotHistory;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.expire.RetainedFiles;
import dev.trinopaimon.maintenance.expire.StartTags;
import dev.trinopaimon.maintenance.expire.TagRemoval;
import dev.trinopaimon.writer.commit.CommitQueue;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Optional;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_COMMIT_UNKNOWN;
import static io.trino.spi.StandardErrorCode.ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;
import static io.trino.spi.StandardErrorCode.NOT_FOUND;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static java.util.Objects.requireNonNull;

/**
 * Creates and drops tags.
 */
public final class Tags
{
    private final Table table;
    private final TagStore store;

    public Tags(Table table)
    {
        this.table = requireNonNull(table, "table is null");
        this.store = new TagStore(table.files());
    }

    /**
     * @param snapshotId by default the latest; an expired snapshot will do if another tag holds it
     */
    public Tag create(String name, Optional<Long> snapshotId, Optional<Duration> retention)
    {
        // SQL names tags and branches alike
        if (name.equals(TableName.MAIN_BRANCH) || new BranchStore(table).names().contains(name)) {
            throw new TrinoException(ALREADY_EXISTS, "Cannot create tag '%s': table %s has a branch of that name".formatted(name, table.name()));
        }
        return createFor(name, snapshotId, retention.or(() -> table.options().find(ExpiryOptions.TAG_TIME_RETAINED)));
    }

    /**
     * Tags a snapshot, whatever the table's default retention. The same tag may be left from an attempt that failed later.
     */
    Tag createLasting(String name, long snapshotId)
    {
        Optional<Tag> left = store.find(name).filter(tag -> tag.createTime().isEmpty() && tag.snapshot().equals(snapshot(snapshotId)));
        left.ifPresent(this::checkNotExpiredMeanwhile);
        return left.orElseGet(() -> createFor(name, Optional.of(snapshotId), Optional.empty()));
    }

    private Tag createFor(String name, Optional<Long> snapshotId, Optional<Duration> kept)
    {
        table.semantics().checkAllows(Operation.CHANGE_TAGS);
        if (!TagStore.isValidName(name)) {
            throw new TrinoException(INVALID_ARGUMENTS, "Cannot create tag '%s' of table %s: a name must not be blank or very long, nor hold slashes or control characters".formatted(name, table.name()));
        }
        return CommitQueue.inTurn(table.files(), () -> {
            if (store.find(name).isPresent()) {
                throw exists(name);
            }
            Snapshot snapshot = snapshotId.map(this::snapshot).or(table.snapshots()::latest)
                    .orElseThrow(() -> new TrinoException(NOT_FOUND, "Cannot create tag '%s': table %s has no snapshot".formatted(name, table.name())));
            Tag tag = new Tag(name, snapshot, kept.map(_ -> LocalDateTime.now(table.semantics().zone())), kept);
            publish(tag);
            checkNotExpiredMeanwhile(tag);
            announce(name);
            return tag;
        });
    }

    /**
     * Returns the number of files that only this tag kept.
     */
    public int drop(String name)
    {
        table.semantics().checkAllows(Operation.CHANGE_TAGS);
        RetainedFiles.checkKnowable(table);
        return TagRemoval.remove(table, ImmutableList.of(get(name))).files();
    }

    /**
     * Drops the tags whose retention has passed, and those created before a time. The tags that protect branches stay.
     */
    public TagRemoval.Result expire(Optional<Instant> createdBefore)
    {
        table.semantics().checkAllows(Operation.CHANGE_TAGS);
        RetainedFiles.checkKnowable(table);
        ZoneId zone = table.semantics().zone();
        return TagRemoval.remove(table, StartTags.otherTags(table).stream()
                .filter(tag -> tag.isExpiredAt(LocalDateTime.now(zone))
                        || createdBefore.filter(limit -> tag.createTime().map(time -> time.atZone(zone).toInstant()).orElseGet(() -> store.lastWritten(tag.name())).isBefore(limit)).isPresent())
                .toList());
    }

    Tag get(String name)
    {
        return store.find(name).orElseThrow(() -> new TrinoException(NOT_FOUND, "Table %s has no tag '%s'".formatted(table.name(), name)));
    }

    /**
     * Finds a snapshot that exists or that a tag holds.
     */
    Snapshot snapshot(long id)
    {
        return table.snapshots().find(id)
                .or(() -> store.list().stream().map(Tag::snapshot).filter(snapshot -> snapshot.id() == id).findFirst())
                .orElseThrow(() -> new SnapshotHistory(table).missing("snapshot " + id));
    }

    private void publish(Tag tag)
    {
        try {
            if (!store.publish(tag)) {
                throw exists(tag.name());
            }
        }
        catch (IOException e) {
            throw new TrinoException(PAIMON_COMMIT_UNKNOWN, "It is unknown whether tag '%s' of table %s was created: %s".formatted(tag.name(), table.name(), e.getMessage()), e);
        }
    }

    private void announce(String name)
    {
        try {
            store.announce(name);
        }
        catch (IOException e) {
            throw new TrinoException(PAIMON_COMMIT_UNKNOWN, "Tag '%s' of table %s was created, but perhaps not its success file: %s. Drop the tag and create it again".formatted(name, table.name(), e.getMessage()), e);
        }
    }

    /**
     * Expiry in another process reads the tags after it has removed a snapshot, so it sees this one if the snapshot is still there.
     */
    private void checkNotExpiredMeanwhile(Tag tag)
    {
        Snapshot snapshot = tag.snapshot();
        boolean held;
        try {
            held = table.snapshots().find(snapshot.id()).equals(Optional.of(snapshot))
                    || store.list().stream().anyMatch(other -> !other.name().equals(tag.name()) && other.snapshot().equals(snapshot));
        }
        catch (TrinoException e) {
            throw new TrinoException(PAIMON_COMMIT_UNKNOWN, "Tag '%s' of table %s was created, but it is unknown whether its snapshot had expired: %s".formatted(tag.name(), table.name(), e.getMessage()), e);
        }
        if (!held) {
            store.delete(tag.name());
            throw new TrinoException(TRANSACTION_CONFLICT, "Cannot create tag '%s' of table %s: snapshot %s expired meanwhile".formatted(tag.name(), table.name(), snapshot.id()));
        }
    }

    private TrinoException exists(String name)
    {
        return new TrinoException(ALREADY_EXISTS, "Table %s already has a tag '%s'".formatted(table.name(), name));
    }
}

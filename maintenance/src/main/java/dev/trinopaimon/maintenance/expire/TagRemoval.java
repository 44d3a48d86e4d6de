package dev.trinopaimon.maintenance.expire;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.Tag;
import dev.trinopaimon.format.options.ExpiryOptions;
import dev.trinopaimon.format.options.Operation;
import dev.trinopaimon.format.store.TagStore;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.writer.commit.CommitQueue;
import io.trino.filesystem.Location;

import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Removes tags, and then the files that only they kept.
 */
public final class TagRemoval
{
    private TagRemoval() {}

    public record Result(int tags, int files) {}

    public static Result removeExpired(Table table)
    {
        return remove(table, expired(table));
    }

    /**
     * The tags whose retention has passed, if the table lets tags expire.
     */
    public static List<Tag> expired(Table table)
    {
        if (!table.options().get(ExpiryOptions.TAGS_EXPIRE) || table.semantics().findRefusal(Operation.CHANGE_TAGS).isPresent()) {
            return ImmutableList.of();
        }
        LocalDateTime now = LocalDateTime.now(table.semantics().zone());
        return new TagStore(table.files()).list().stream().filter(tag -> tag.isExpiredAt(now)).collect(toImmutableList());
    }

    public static Result remove(Table table, List<Tag> tags)
    {
        if (tags.isEmpty()) {
            return new Result(0, 0);
        }

        UnusedFiles unused = new UnusedFiles();
        ReleasedFiles released = new ReleasedFiles(table, unused);
        for (Tag tag : tags) {
            Snapshot snapshot = tag.snapshot();
            RetainedFiles.checkFormat(table.location(), snapshot);
            if (!table.snapshots().find(snapshot.id()).equals(Optional.of(snapshot))) {
                released.addLiveData(snapshot);
                released.addManifests(snapshot);
                released.addIndexesAndStatistics(snapshot);
            }
        }
        RetainedFiles retained = new RetainedFiles(table, unused, HistoryDigests.NONE);
        Set<String> names = tags.stream().map(Tag::name).collect(toImmutableSet());
        // Where several tags have lost their manifests, each must be droppable in spite of the others. Their files then stay.
        boolean proven = !unused.remaining().isEmpty()
                && MissingFiles.ignore(() -> retained.spareAllBut(new RetainedFiles.Departing(ImmutableSet.of(), ImmutableSet.of(), names)));
        CommitQueue.inTurn(table.files(), () -> {
            names.forEach(new TagStore(table.files())::delete);
            return names;
        });
        if (!proven) {
            return new Result(tags.size(), 0);
        }
        retained.spareLatecomers();
        List<Location> files = unused.remaining();
        FileDeletion.delete(table.files(), files);
        return new Result(tags.size(), files.size());
    }
}

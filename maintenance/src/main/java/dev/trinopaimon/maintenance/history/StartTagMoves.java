package dev.trinopaimon.maintenance.history;

import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.Tag;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.store.TagStore;
import dev.trinopaimon.format.table.BranchStore;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.maintenance.expire.StartTags;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Keeps the {@link StartTags} in place when branches are fast-forwarded, rolled back or dropped.
 */
final class StartTagMoves
{
    private StartTagMoves() {}

    /**
     * After a fast-forward, both branches have the snapshot. Each gets start tags for it, and for the branches that were
     * made from the other, so that expiry on either keeps their files.
     */
    static void share(Table first, Table second, Snapshot snapshot)
    {
        lackedBy(first.files(), second).forEach(new TagStore(first.files())::replace);
        lackedBy(second.files(), first).forEach(new TagStore(second.files())::replace);
        Stream.of(first, second).map(table -> table.paths().branch()).filter(name -> !name.equals(TableName.MAIN_BRANCH)).forEach(name -> {
            move(first.files(), StartTags.nameFor(name), snapshot);
            move(second.files(), StartTags.nameFor(name), snapshot);
        });
    }

    /**
     * Moves the tags whose snapshots leave a branch's history. An expiry can then delete only those of their files that the target has.
     */
    static void rollBack(Table branch, Snapshot target)
    {
        heldBy(branch).stream().filter(tag -> tag.snapshot().id() > target.id()).forEach(tag -> move(branch.files(), tag.name(), target));
        StartTags.own(branch.files()).filter(start -> start.snapshot().id() > target.id()).ifPresent(start -> {
            handOver(branch).forEach((holder, tag) -> {
                if (tag.snapshot().id() > target.id()) {
                    move(holder.files(), start.name(), target);
                }
            });
            move(branch.files(), start.name(), target);
        });
    }

    /**
     * Prepares for dropping or moving a branch's start tag. Each branch that holds that tag gets start tags for the branches
     * that were made from this one. Returns the start tag by its holders; a rollback may have moved it to an earlier snapshot.
     */
    static Map<Table, Tag> handOver(Table branch)
    {
        Map<Table, Tag> tags = new LinkedHashMap<>();
        StartTags.own(branch.files()).ifPresent(start -> {
            for (Table other : new BranchStore(branch).others()) {
                new TagStore(other.files()).find(start.name()).filter(tag -> tag.snapshot().id() <= start.snapshot().id()).ifPresent(tag -> tags.put(other, tag));
            }
        });
        tags.forEach((holder, tag) -> lackedBy(holder.files(), branch).forEach(offspring -> move(holder.files(), offspring.name(), tag.snapshot())));
        return tags;
    }

    /**
     * The tags that a branch holds for others that exist.
     */
    private static List<Tag> heldBy(Table source)
    {
        Set<String> names = new BranchStore(source).names().stream().filter(name -> !name.equals(source.paths().branch())).map(StartTags::nameFor).collect(toImmutableSet());
        return new TagStore(source.files()).list().stream().filter(tag -> names.contains(tag.name())).collect(toImmutableList());
    }

    private static List<Tag> lackedBy(TableFiles heir, Table source)
    {
        return heldBy(source).stream().filter(tag -> new TagStore(heir).find(tag.name()).isEmpty()).collect(toImmutableList());
    }

    private static void move(TableFiles holder, String tag, Snapshot snapshot)
    {
        new TagStore(holder).replace(new Tag(tag, snapshot, Optional.empty(), Optional.empty()));
    }
}

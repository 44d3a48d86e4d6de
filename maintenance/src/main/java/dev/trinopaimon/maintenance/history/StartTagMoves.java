package dev.trinopaimon.maintenance.history;

import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.branch.BranchStore;
import dev.trinopaimon.format.path.TablePaths;
import dev.trinopaimon.format.snapshot.Snapshot;
import dev.trinopaimon.format.tag.Tag;
import dev.trinopaimon.format.tag.TagStore;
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
        lackedBy(first, second).forEach(new TagStore(first)::replace);
        lackedBy(second, first).forEach(new TagStore(second)::replace);
        Stream.of(first, second).map(table -> table.paths().branch()).filter(name -> !name.equals(TablePaths.MAIN_BRANCH)).forEach(name -> {
            move(first, StartTags.nameFor(name), snapshot);
            move(second, StartTags.nameFor(name), snapshot);
        });
    }

    /**
     * Moves the tags whose snapshots leave a branch's history. An expiry can then delete only those of their files that the target has.
     */
    static void rollBack(Table branch, Snapshot target)
    {
        heldBy(branch).stream().filter(tag -> tag.snapshot().id() > target.id()).forEach(tag -> move(branch, tag.name(), target));
        StartTags.own(branch).filter(start -> start.snapshot().id() > target.id()).ifPresent(start -> {
            handOver(branch).forEach((holder, tag) -> {
                if (tag.snapshot().id() > target.id()) {
                    move(holder, start.name(), target);
                }
            });
            move(branch, start.name(), target);
        });
    }

    /**
     * Prepares for dropping or moving a branch's start tag. Each branch that holds that tag gets start tags for the branches
     * that were made from this one. Returns the start tag by its holders; a rollback may have moved it to an earlier snapshot.
     */
    static Map<Table, Tag> handOver(Table branch)
    {
        Map<Table, Tag> tags = new LinkedHashMap<>();
        StartTags.own(branch).ifPresent(start -> {
            for (Table other : new BranchStore(branch).others()) {
                new TagStore(other).find(start.name()).filter(tag -> tag.snapshot().id() <= start.snapshot().id()).ifPresent(tag -> tags.put(other, tag));
            }
        });
        tags.forEach((holder, tag) -> lackedBy(holder, branch).forEach(offspring -> move(holder, offspring.name(), tag.snapshot())));
        return tags;
    }

    /**
     * The tags that a branch holds for others that exist.
     */
    private static List<Tag> heldBy(Table source)
    {
        Set<String> names = new BranchStore(source).names().stream().filter(name -> !name.equals(source.paths().branch())).map(StartTags::nameFor).collect(toImmutableSet());
        return new TagStore(source).list().stream().filter(tag -> names.contains(tag.name())).collect(toImmutableList());
    }

    private static List<Tag> lackedBy(Table heir, Table source)
    {
        return heldBy(source).stream().filter(tag -> new TagStore(heir).find(tag.name()).isEmpty()).collect(toImmutableList());
    }

    private static void move(Table holder, String tag, Snapshot snapshot)
    {
        new TagStore(holder).replace(new Tag(tag, snapshot, Optional.empty(), Optional.empty()));
    }
}

package dev.trinopaimon.maintenance.history;

import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.branch.BranchStore;
import dev.trinopaimon.format.path.TablePaths;
import dev.trinopaimon.format.snapshot.Snapshot;
import dev.trinopaimon.format.tag.Tag;
import dev.trinopaimon.format.tag.TagStore;
import dev.trinopaimon.reader.scan.TableScan;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Paimon's expiry ignores branches. So the source of a branch has a tag, named after the branch, that holds the files they share.
 */
public final class StartTags
{
    private StartTags() {}

    static String nameFor(String branch)
    {
        return TablePaths.BRANCH_PREFIX + branch;
    }

    /**
     * For two branches that have come to share a snapshot, so that neither's expiry deletes its files, nor those of the
     * branches that left either of them earlier.
     */
    static void share(Table first, Table second, Snapshot snapshot)
    {
        lackedBy(first, second).forEach(new TagStore(first)::replace);
        lackedBy(second, first).forEach(new TagStore(second)::replace);
        Stream.of(first, second).map(table -> table.paths().branch()).filter(name -> !name.equals(TablePaths.MAIN_BRANCH)).forEach(name -> {
            move(first, nameFor(name), snapshot);
            move(second, nameFor(name), snapshot);
        });
    }

    /**
     * Moves the tags whose snapshots leave a branch's history. An expiry can then delete only those of their files that the target has.
     */
    static void rollBack(Table branch, Snapshot target)
    {
        heldBy(branch).stream().filter(tag -> tag.snapshot().id() > target.id()).forEach(tag -> move(branch, tag.name(), target));
        own(branch).filter(start -> start.snapshot().id() > target.id()).ifPresent(start -> {
            handOver(branch).forEach((holder, tag) -> {
                if (tag.snapshot().id() > target.id()) {
                    move(holder, start.name(), target);
                }
            });
            move(branch, start.name(), target);
        });
    }

    /**
     * Before the tags that others hold for a branch go or move, gives their holders tags for the branches that started from it.
     * Returns the former by their holders. One may have been moved to an earlier snapshot than the branch's own.
     */
    static Map<Table, Tag> handOver(Table branch)
    {
        Map<Table, Tag> tags = new LinkedHashMap<>();
        own(branch).ifPresent(start -> {
            for (Table other : new BranchStore(branch).others()) {
                new TagStore(other).find(start.name()).filter(tag -> tag.snapshot().id() <= start.snapshot().id()).ifPresent(tag -> tags.put(other, tag));
            }
        });
        tags.forEach((holder, tag) -> lackedBy(holder, branch).forEach(offspring -> move(holder, offspring.name(), tag.snapshot())));
        return tags;
    }

    /**
     * Whether a fast-forward has moved the branch's tag past the snapshot, so that Paimon's expiry on the other branch may delete its files.
     */
    public static boolean isUnprotected(Table branch, long snapshotId)
    {
        return own(branch).filter(start -> snapshotId < start.snapshot().id()).isPresent();
    }

    /**
     * The same for a tag that a branch holds for another, which has moved on since.
     */
    public static boolean isOutdated(Table holder, Tag tag)
    {
        return new BranchStore(holder).others().stream().anyMatch(other -> nameFor(other.paths().branch()).equals(tag.name()) && isUnprotected(other, tag.snapshot().id()));
    }

    /**
     * Whether main has not moved since the branch left it, so that it could still be fast-forwarded to the branch.
     */
    public static boolean mayRejoinMain(Table branch)
    {
        return !branch.paths().branch().equals(TablePaths.MAIN_BRANCH) && branch.loadBranch(TablePaths.MAIN_BRANCH)
                .filter(main -> TableScan.otherBranchOption(main).isEmpty())
                .filter(main -> main.snapshots().latest().equals(own(branch).map(Tag::snapshot)))
                .isPresent();
    }

    private static Optional<Tag> own(Table branch)
    {
        return new TagStore(branch).find(nameFor(branch.paths().branch()));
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

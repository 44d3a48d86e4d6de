package dev.trinopaimon.maintenance.history;

import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.branch.BranchStore;
import dev.trinopaimon.format.path.TablePaths;
import dev.trinopaimon.format.snapshot.Snapshot;
import dev.trinopaimon.format.tag.Tag;
import dev.trinopaimon.format.tag.TagStore;
import dev.trinopaimon.reader.scan.TableScan;

import java.util.List;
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
     * The tags that a branch holds for others that exist.
     */
    static List<Tag> heldBy(Table source)
    {
        Set<String> names = new BranchStore(source).names().stream().filter(name -> !name.equals(source.paths().branch())).map(StartTags::nameFor).collect(toImmutableSet());
        return new TagStore(source).list().stream().filter(tag -> names.contains(tag.name())).collect(toImmutableList());
    }

    /**
     * For two branches that have come to share a snapshot, so that neither's expiry deletes its files.
     */
    static void share(Table first, Table second, Snapshot snapshot)
    {
        Stream.of(first, second).map(table -> table.paths().branch()).filter(name -> !name.equals(TablePaths.MAIN_BRANCH)).forEach(name -> {
            Tag tag = new Tag(nameFor(name), snapshot, Optional.empty(), Optional.empty());
            new TagStore(first).replace(tag);
            new TagStore(second).replace(tag);
        });
    }

    /**
     * Whether main has not moved since the branch left it, so that it could still be fast-forwarded to the branch.
     */
    public static boolean mayRejoinMain(Table branch)
    {
        String name = branch.paths().branch();
        return !name.equals(TablePaths.MAIN_BRANCH) && branch.loadBranch(TablePaths.MAIN_BRANCH)
                .filter(main -> TableScan.otherBranchOption(main).isEmpty())
                .filter(main -> main.snapshots().latest().equals(new TagStore(branch).find(nameFor(name)).map(Tag::snapshot)))
                .isPresent();
    }

    /**
     * For tags whose snapshot leaves the holder's history. Its expiry can then delete only those of their files that an earlier one has.
     */
    static void moveTo(Table holder, Snapshot earlier, List<Tag> tags)
    {
        tags.forEach(tag -> new TagStore(holder).replace(new Tag(tag.name(), earlier, Optional.empty(), Optional.empty())));
    }
}

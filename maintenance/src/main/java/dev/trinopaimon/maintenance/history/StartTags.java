package dev.trinopaimon.maintenance.history;

import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.branch.BranchStore;
import dev.trinopaimon.format.path.TablePaths;
import dev.trinopaimon.format.snapshot.Snapshot;
import dev.trinopaimon.format.tag.Tag;
import dev.trinopaimon.format.tag.TagStore;

import java.util.List;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Paimon's expiry ignores branches. So the source of a branch has a tag, named after the branch, that holds the files they share.
 */
final class StartTags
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
     * For tags whose snapshot leaves the holder's history. Its expiry can then delete only those of their files that an earlier one has.
     */
    static void moveTo(Table holder, Snapshot earlier, List<Tag> tags)
    {
        tags.forEach(tag -> new TagStore(holder).replace(new Tag(tag.name(), earlier, Optional.empty(), Optional.empty())));
    }
}

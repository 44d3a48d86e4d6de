package dev.trinopaimon.maintenance.expire;

import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.model.Tag;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.store.TagStore;
import dev.trinopaimon.format.table.BranchStore;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.reader.scan.TableScan;

import java.util.List;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Paimon's expiry ignores branches. So a branch and its source both hold a <i>start tag</i>, named after the branch, which
 * keeps the files that they share.
 */
public final class StartTags
{
    private StartTags() {}

    public static String nameFor(String branch)
    {
        // A slash would make a folder, and Paimon cannot list tags beside one
        return TablePaths.BRANCH_PREFIX + branch.replace("/", "%2F");
    }

    /**
     * The tags of a branch that keep no other branch's files, by ascending snapshot id. Only these may be dropped by a rule.
     */
    public static List<Tag> otherTags(Table table)
    {
        Set<String> startTags = new BranchStore(table).names().stream().map(StartTags::nameFor).collect(toImmutableSet());
        return new TagStore(table.files()).list().stream().filter(tag -> !startTags.contains(tag.name())).toList();
    }

    /**
     * The branch's own copy of its start tag.
     */
    public static Optional<Tag> own(TableFiles branch)
    {
        return new TagStore(branch).find(nameFor(branch.location().paths().branch()));
    }

    /**
     * Whether a fast-forward has moved the start tag past the snapshot, so that Paimon's expiry on the other branch may delete its files.
     */
    static boolean isUnprotected(TableFiles branch, long snapshotId)
    {
        return own(branch).filter(start -> snapshotId < start.snapshot().id()).isPresent();
    }

    /**
     * Whether the tag is an old copy of the start tag of another branch, which has been fast-forwarded since.
     */
    static boolean isOutdated(Table holder, Tag tag)
    {
        return new BranchStore(holder).others().stream().anyMatch(other -> nameFor(other.paths().branch()).equals(tag.name()) && isUnprotected(other.files(), tag.snapshot().id()));
    }

    /**
     * Whether main has not moved since the branch left it, so that it could still be fast-forwarded to the branch.
     */
    static boolean mayRejoinMain(Table branch)
    {
        return !branch.paths().isMain() && branch.loadBranch(TableName.MAIN_BRANCH)
                .filter(main -> TableScan.otherBranchOption(main.files()).isEmpty())
                .filter(main -> main.snapshots().latest().equals(own(branch.files()).map(Tag::snapshot)))
                .isPresent();
    }
}

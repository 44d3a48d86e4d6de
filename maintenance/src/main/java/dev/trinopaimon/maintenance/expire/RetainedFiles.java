package dev.trinopaimon.maintenance.expire;

import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.branch.BranchStore;
import dev.trinopaimon.format.snapshot.ChangelogStore;
import dev.trinopaimon.format.snapshot.Snapshot;
import dev.trinopaimon.format.snapshot.SnapshotStore;
import dev.trinopaimon.format.tag.Tag;
import dev.trinopaimon.format.tag.TagStore;
import dev.trinopaimon.maintenance.history.StartTags;
import io.trino.spi.TrinoException;

import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;

/**
 * Walks everything that keeps files alive. Others may commit, expire and tag meanwhile, so it follows the way that a file's
 * last use can move: from older snapshots to newer ones, then to changelogs and tags, then to branches.
 */
final class RetainedFiles
{
    private static final int MAX_LISTINGS = 20;

    private final Table table;
    private final UnusedFiles files;

    RetainedFiles(Table table, UnusedFiles files)
    {
        this.table = table;
        this.files = files;
    }

    void spareAll()
    {
        spareBranch(table);
        spareOtherBranches();
    }

    /**
     * Enough for files that older snapshots or changelogs of this branch released: of the later ones, the first that
     * remains uses all that any of them does. The exception is Paimon's {@code rollback_to_as_latest}, which adds removed
     * files again, so the latest counts too.
     */
    void spareAfterExpiry()
    {
        spareSnapshots(table, true);
        ChangelogStore changelogs = new ChangelogStore(table);
        changelogs.ids().stream().flatMap(id -> changelogs.find(id).stream()).findFirst().ifPresent(changelog -> files.spareChanges(table, changelog));
        spareTags(table);
        spareOtherBranches();
    }

    private void spareOtherBranches()
    {
        new BranchStore(table).others().forEach(this::spareBranch);
    }

    private void spareBranch(Table branch)
    {
        spareSnapshots(branch, false);
        ChangelogStore changelogs = new ChangelogStore(branch);
        changelogs.ids().forEach(id -> changelogs.find(id).ifPresent(changelog -> files.spareChanges(branch, changelog)));
        spareTags(branch);
    }

    private void spareSnapshots(Table branch, boolean endsOnly)
    {
        SnapshotStore snapshots = branch.snapshots();
        for (int listing = 0; listing < MAX_LISTINGS; listing++) {
            boolean reachedEnd = true;
            boolean sparedFirst = false;
            List<Long> ids = snapshots.ids();
            for (long id : ids) {
                if (endsOnly && sparedFirst && id != ids.getLast()) {
                    continue;
                }
                Optional<Snapshot> snapshot = snapshots.find(id);
                snapshot.ifPresent(found -> files.spareChangelog(branch, found));
                reachedEnd = snapshot.isPresent() && spareUnlessGone(
                        branch,
                        "snapshot " + id,
                        () -> files.spareContent(branch, snapshot.orElseThrow()),
                        () -> !snapshots.find(id).equals(snapshot) || StartTags.isUnprotected(branch, id));
                sparedFirst |= reachedEnd;
            }
            if (reachedEnd) {
                return;
            }
        }
        throw new TrinoException(TRANSACTION_CONFLICT, "Cannot tell which files table %s needs: its snapshots expire faster than they can be read".formatted(table.name()));
    }

    private void spareTags(Table branch)
    {
        TagStore tags = new TagStore(branch);
        for (Tag tag : tags.list()) {
            spareUnlessGone(branch, "tag '%s'".formatted(tag.name()), () -> files.spareTagged(branch, tag.snapshot()), () -> tags.find(tag.name()).isEmpty() || StartTags.isOutdated(branch, tag));
        }
    }

    /**
     * A snapshot that still exists but cannot be read may need any file, so that fails.
     */
    private static boolean spareUnlessGone(Table branch, String holder, Runnable spare, BooleanSupplier isGone)
    {
        try {
            spare.run();
            return true;
        }
        catch (TrinoException e) {
            if (TableErrors.isMissingFile(e) && isGone.getAsBoolean()) {
                return false;
            }
            throw new TrinoException(e::getErrorCode, "%s. No file is deleted while %s of branch '%s' is unreadable: restore that file, or drop the tag or branch"
                    .formatted(e.getRawMessage(), holder, branch.paths().branch()), e);
        }
    }
}

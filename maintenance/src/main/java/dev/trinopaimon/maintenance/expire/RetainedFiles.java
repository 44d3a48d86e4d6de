package dev.trinopaimon.maintenance.expire;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.model.Tag;
import dev.trinopaimon.format.options.Operation;
import dev.trinopaimon.format.storage.TableLocation;
import dev.trinopaimon.format.store.ChangelogStore;
import dev.trinopaimon.format.store.ManifestStore;
import dev.trinopaimon.format.store.SnapshotStore;
import dev.trinopaimon.format.store.TagStore;
import dev.trinopaimon.format.table.BranchStore;
import dev.trinopaimon.format.table.Table;
import io.trino.spi.TrinoException;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_METADATA;
import static io.trino.spi.StandardErrorCode.TRANSACTION_CONFLICT;
import static java.util.Objects.requireNonNull;

/**
 * Works out which files a table still needs, for everything that deletes files of committed snapshots. It asks every
 * snapshot, long-lived changelog and tag of every branch, and fails at any that it cannot read.
 * <p>
 * Others may commit, expire and tag meanwhile. So it reads in the order in which a file's last use can move: from older
 * snapshots to newer ones, then to changelogs and tags, then to branches.
 */
public final class RetainedFiles
{
    private static final int MAX_LISTINGS = 20;

    private final Table table;
    private final UnusedFiles files;
    private final HistoryDigests digests;

    /**
     * The snapshots, changelogs and tags that a deleter is about to remove from its own branch.
     */
    record Departing(Set<Long> snapshots, Set<Long> changelogs, Set<String> tags)
    {
        static final Departing NOTHING = new Departing(ImmutableSet.of(), ImmutableSet.of(), ImmutableSet.of());
    }

    RetainedFiles(Table table, UnusedFiles files, HistoryDigests digests)
    {
        this.table = requireNonNull(table, "table is null");
        this.files = requireNonNull(files, "files is null");
        this.digests = requireNonNull(digests, "digests is null");
    }

    /**
     * Fails if the table may refer to files in a way that is unknown here. Rollbacks and branch drops need only this check,
     * because they leave their files to orphan removal.
     */
    public static void checkKnowable(Table table)
    {
        checkFormat(table);
        new BranchStore(table).folders().checkAllKnown();
    }

    /**
     * The first of two passes, which stops a deleter before it has changed anything.
     */
    void spareAllBut(Departing departing)
    {
        checkKnowable(table);
        spareBranches(departing);
    }

    /**
     * The second pass, after the departure. It sees the tags and branches that were made from a snapshot just before it went.
     */
    void spareLatecomers()
    {
        spareBranches(Departing.NOTHING);
    }

    private void spareBranches(Departing departing)
    {
        spareBranch(table, table.manifests(), departing);
        // A catalog's server may know a snapshot before its file is written
        table.snapshotServer().flatMap(server -> server.latest(table)).ifPresent(latest -> spareSnapshot(table, table.manifests(), latest));

        BranchStore branches = new BranchStore(table);
        Set<String> asked = Sets.newHashSet(table.paths().branch());
        // A branch may be made from another, or renamed, while the others are read
        for (boolean foundNew = true; foundNew; ) {
            foundNew = false;
            for (String name : Iterables.concat(ImmutableList.of(TableName.MAIN_BRANCH), branches.names())) {
                if (asked.add(name)) {
                    foundNew = true;
                    spareOtherBranch(name);
                }
            }
        }
    }

    private void spareOtherBranch(String name)
    {
        TablePaths paths = new TablePaths(table.paths().root(), name);
        Optional<Table> loaded = explained(paths, "the schema", () -> table.loadBranch(name));
        loaded.ifPresent(RetainedFiles::checkFormat);
        // A new branch gets its schemas last, and until then its snapshot is one of ours
        Table branch = loaded.orElseGet(() -> new Table(table.environment(), table.name(), paths, table.schema()));
        spareBranch(branch, loaded.orElse(table).manifests(), Departing.NOTHING);
    }

    private void spareBranch(Table branch, ManifestStore manifests, Departing departing)
    {
        explained(branch.paths(), "a snapshot", () -> spareSnapshots(branch, manifests, departing.snapshots()));
        explained(branch.paths(), "a changelog", () -> spareChangelogs(branch.location(), manifests, departing.changelogs()));
        TagStore tags = new TagStore(branch.files());
        for (Tag tag : explained(branch.paths(), "a tag", tags::list)) {
            if (!departing.tags().contains(tag.name())) {
                checkFormat(branch.location(), tag.snapshot());
                // Every expiry asks the same tags, so their lists come from the cache
                explained(branch.paths(), "tag '%s'".formatted(tag.name()), () -> spareUnlessGone(
                        () -> files.spareContent(manifests, tag.snapshot(), true),
                        () -> !tags.find(tag.name()).equals(Optional.of(tag)) || StartTags.isOutdated(branch, tag)));
            }
        }
    }

    private void spareSnapshots(Table branch, ManifestStore manifests, Set<Long> departing)
    {
        SnapshotStore snapshots = branch.snapshots();
        for (int listing = 0; listing < MAX_LISTINGS; listing++) {
            List<Long> ids = snapshots.checkedIds().stream().filter(id -> !departing.contains(id)).toList();
            Map<Long, HistoryDigests.Digest> known = digests.ofSnapshots(branch, manifests, ids);
            long lastSpared = 0;
            for (long id : ids) {
                HistoryDigests.Digest digest = known.get(id);
                if (digest != null && digest.previousId() == lastSpared) {
                    files.spare(digest);
                    lastSpared = id;
                }
                else if (snapshots.find(id).filter(snapshot -> spareSnapshot(branch, manifests, snapshot)).isPresent()) {
                    lastSpared = id;
                }
            }
            // If the last one is gone, newer ones have taken over its files
            if (ids.isEmpty() || lastSpared == ids.getLast()) {
                return;
            }
        }
        throw new TrinoException(TRANSACTION_CONFLICT, "Cannot tell which files table %s needs: its snapshots expire faster than they can be read".formatted(table.name()));
    }

    private boolean spareSnapshot(Table branch, ManifestStore manifests, Snapshot snapshot)
    {
        checkFormat(branch.location(), snapshot);
        files.spare(References.ofChangelogFiles(manifests, snapshot));
        return explained(branch.paths(), "snapshot " + snapshot.id(), () -> spareUnlessGone(
                () -> files.spareContent(manifests, snapshot, false),
                () -> !branch.snapshots().find(snapshot.id()).equals(Optional.of(snapshot)) || StartTags.isUnprotected(branch.files(), snapshot.id())));
    }

    private void spareChangelogs(TableLocation branch, ManifestStore manifests, Set<Long> departing)
    {
        ChangelogStore changelogs = new ChangelogStore(branch);
        List<Long> ids = changelogs.ids().stream().filter(id -> !departing.contains(id)).toList();
        Map<Long, HistoryDigests.Digest> known = digests.ofChangelogs(branch, manifests, ids);
        for (long id : ids) {
            if (known.containsKey(id)) {
                files.spare(known.get(id));
                continue;
            }
            changelogs.find(id).ifPresent(changelog -> {
                checkFormat(branch, changelog);
                files.spare(References.ofLongLivedChangelog(manifests, changelog));
            });
        }
    }

    /**
     * Returns false if a manifest is missing because its snapshot or tag is gone. One that still exists may need any file, so that fails.
     */
    private static boolean spareUnlessGone(Runnable spare, BooleanSupplier isGone)
    {
        try {
            spare.run();
            return true;
        }
        catch (TrinoException e) {
            if (TableErrors.isMissingFile(e) && isGone.getAsBoolean()) {
                return false;
            }
            throw e;
        }
    }

    private static void explained(TablePaths branch, String holder, Runnable reading)
    {
        explained(branch, holder, () -> {
            reading.run();
            return true;
        });
    }

    /**
     * Adds the way out to the error for a damaged or missing file.
     */
    private static <T> T explained(TablePaths branch, String holder, Supplier<T> reading)
    {
        try {
            return reading.get();
        }
        catch (TrinoException e) {
            boolean damaged = TableErrors.isMissingFile(e) || e.getErrorCode().equals(PAIMON_BAD_METADATA.toErrorCode());
            throw damaged && !(e instanceof UnreadableHistory) ? new UnreadableHistory(e, holder, branch.branch()) : e;
        }
    }

    private static void checkFormat(Table branch)
    {
        branch.semantics().checkAllows(Operation.DELETE_FILES);
    }

    static void checkFormat(TableLocation branch, Snapshot snapshot)
    {
        if (snapshot.version() > Snapshot.CURRENT_VERSION) {
            throw newerFormat(branch, "snapshot " + snapshot.id());
        }
    }

    private static TrinoException newerFormat(TableLocation branch, String what)
    {
        return TableErrors.unsupported(branch.name(), "delete files of", "%s of branch '%s' has a newer format version. Let the engine that wrote it delete files".formatted(what, branch.paths().branch()));
    }

    private static final class UnreadableHistory
            extends TrinoException
    {
        private static final long serialVersionUID = 1;

        UnreadableHistory(TrinoException cause, String holder, String branch)
        {
            super(cause::getErrorCode, ("%s. No file is deleted while %s of branch '%s' is unreadable: restore that file, or give up what needs it with "
                    + "expire_snapshots, drop_tag or DROP BRANCH, or by moving a damaged snapshot or tag out of the table's folder").formatted(cause.getRawMessage(), holder, branch), cause);
        }
    }
}

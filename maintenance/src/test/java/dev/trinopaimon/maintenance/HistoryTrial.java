package dev.trinopaimon.maintenance;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.collect.Sets;
import dev.trinopaimon.format.model.FieldIds;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.storage.PublishRefusedException;
import dev.trinopaimon.format.table.BranchStore;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.PaimonValues;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import dev.trinopaimon.format.type.ScalarKind;
import dev.trinopaimon.format.type.ScalarType;
import dev.trinopaimon.maintenance.compaction.CompactionOnWrite;
import dev.trinopaimon.maintenance.expire.OrphanFiles;
import dev.trinopaimon.maintenance.expire.Retention;
import dev.trinopaimon.maintenance.expire.SnapshotExpiry;
import dev.trinopaimon.maintenance.expire.StartTags;
import dev.trinopaimon.maintenance.history.Branches;
import dev.trinopaimon.maintenance.history.FastForward;
import dev.trinopaimon.maintenance.history.Rollback;
import dev.trinopaimon.maintenance.history.Tags;
import dev.trinopaimon.maintenance.upkeep.Upkeep;
import dev.trinopaimon.writer.WriteMode;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.publish.Committer;
import dev.trinopaimon.writer.testing.PaimonAudit;
import dev.trinopaimon.writer.testing.PendingWrite;
import dev.trinopaimon.writer.testing.WatchedStorage;
import io.trino.spi.TrinoException;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.consumer.Consumer;
import org.apache.paimon.manifest.BucketEntry;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.TableCommitImpl;
import org.apache.paimon.tag.Tag;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.DataTypes;

import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Locale.ENGLISH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * The connector and Paimon's library build a random history of one table, while the connector deletes whatever it may.
 * After each step, no snapshot, tag or branch has gone without a reason, and each that remains has all its files.
 * Paimon's own expiry never runs, because it ignores branches.
 */
public final class HistoryTrial
{
    private static final CompactionOnWrite COMPACTION = new CompactionOnWrite();
    private static final CommitHooks HOOKS = new CommitHooks(COMPACTION, Upkeep::afterCommit);
    private static final String COMMON_OPTIONS = "manifest.merge-min-count=4 num-sorted-run.compaction-trigger=3 snapshot.num-retained.min=2 snapshot.num-retained.max=5 tag.time-expire-enabled=false ";
    private static final Map<String, String> NO_EXPIRY = ImmutableMap.of("snapshot.num-retained.max", "9999", "changelog.num-retained.max", "9999");
    private static final List<String> PLAIN_NAMES = ImmutableList.of("dev", "dev2", "v1.0", "two words", "größe", "branch-tag-x", ".x.tmp");
    // Only Paimon makes these
    private static final List<String> NESTED_NAMES = ImmutableList.of("dev/x", "dev/x/y", "dev2/snapshot", "a b/.c");

    public enum Kind
    {
        INPUT_CHANGELOG("primary-key=p,k bucket=2 changelog-producer=input changelog.num-retained.max=8"),
        DELETION_VECTORS("primary-key=p,k bucket=1 deletion-vectors.enabled=true"),
        DYNAMIC_BUCKETS("primary-key=p,k dynamic-bucket.target-row-num=3 changelog-producer=lookup"),
        APPEND("bucket=1 bucket-key=k compaction.min.file-num=3 changelog.num-retained.max=8 file-index.bloom-filter.columns=v file-index.in-manifest-threshold=1b");

        private final String options;

        Kind(String options)
        {
            this.options = options;
        }
    }

    /**
     * @param rows what the table holds once the statement that made the commit has ended
     * @param shown whether the commit shows them already, which a write to level 0 may not
     */
    private record Expected(List<List<Object>> rows, boolean shown, Set<String> files, Set<String> changeFiles) {}

    private final PaimonOracle oracle;
    private final Kind kind;
    private final Random random;
    private final OracleTable main;
    private final List<String> branches = Lists.newArrayList("main");
    private final Map<String, Expected> expected = new HashMap<>();
    private final Map<String, Long> consumers = new HashMap<>();
    private final List<String> log = new ArrayList<>();
    private List<StoredCommit> history = ImmutableList.of();

    // The state of the step that is running
    private String branch = "main";
    private List<List<Object>> rows = new ArrayList<>();
    private Predicate<StoredCommit> givenUp = _ -> false;

    public HistoryTrial(PaimonOracle oracle, Kind kind, Random random)
    {
        this.oracle = oracle;
        this.kind = kind;
        this.random = random;
        this.main = oracle.createTable(PaimonOracle.DATABASE, kind.name().toLowerCase(ENGLISH), schema(DataTypes.INT()));
    }

    /**
     * @param readInterval the number of steps after which all rows are read, rather than only their files looked for
     * @return the names of the steps that were taken
     */
    public List<String> run(int steps, int readInterval)
    {
        ListMultimap<String, Runnable> actions = actions();
        List<String> taken = new ArrayList<>();
        try {
            step("insert", () -> write(WriteMode.APPEND));
            for (int step = 1; step <= steps; step++) {
                branch = random.nextBoolean() ? "main" : pick(branches);
                Map.Entry<String, Runnable> action = pick(ImmutableList.copyOf(actions.entries()));
                step(action.getKey(), action.getValue());
                taken.add(action.getKey());
                if (step % readInterval == 0) {
                    readEverything();
                }
            }
            step("remove orphans", () -> OrphanFiles.remove(main.open(), Instant.MAX, false));
            readEverything();
            assertNothingUnused();
            return taken;
        }
        catch (RuntimeException | AssertionError e) {
            throw new AssertionError("%s, after %s".formatted(kind, log), e);
        }
    }

    /**
     * An action that is listed twice is twice as likely.
     */
    private ListMultimap<String, Runnable> actions()
    {
        return ImmutableListMultimap.<String, Runnable>builder()
                .putAll("insert", Collections.nCopies(3, () -> write(WriteMode.APPEND)))
                .putAll("overwrite", Collections.nCopies(3, () -> write(WriteMode.OVERWRITE)))
                .put("insert by Paimon", this::writeByPaimon)
                .put("failed commit", this::failCommit)
                .put("abandoned write", () -> PendingWrite.insert(line(), newRows().getFirst()))
                .put("compact by Paimon", this::compactByPaimon)
                .put("compact manifests", () -> new Committer(line().open(), HOOKS).compactManifests())
                .putAll("restore by Paimon", Collections.nCopies(2, this::restore))
                .put("replace by Paimon", this::replaceByPaimon).put("replace", this::replace)
                .putAll("tag", Collections.nCopies(2, this::tag))
                .putAll("drop tag", Collections.nCopies(2, this::dropTag))
                .putAll("branch", Collections.nCopies(2, this::createBranch))
                .put("drop branch", this::dropBranch)
                .put("fast-forward", this::fastForward)
                .put("consumer", this::moveConsumer)
                .put("rollback", this::rollBack)
                .putAll("expire", Collections.nCopies(2, () -> SnapshotExpiry.run(line().open(), new Retention(1 + random.nextInt(4), 4, Duration.ZERO), Integer.MAX_VALUE)))
                .putAll("remove orphans", Collections.nCopies(2, () -> OrphanFiles.remove(main.open(), Instant.MAX, false)))
                .build();
    }

    private void step(String name, Runnable action)
    {
        log.add(name + " @" + branch);
        List<StoredCommit> before = history;
        Set<String> filesBefore = PaimonAudit.storedFiles(main);
        rows = new ArrayList<>(commits("snapshot").isEmpty() ? ImmutableList.of() : expected.get(commits("snapshot").getLast().key()).rows());
        givenUp = _ -> false;

        action.run();

        history = branches.stream().flatMap(each -> StoredCommit.list(main.directory(), each).stream()).toList();
        history.stream().filter(commit -> !expected.containsKey(commit.key())).forEach(this::learn);
        assertThat(new BranchStore(main.open()).names()).containsExactlyInAnyOrderElementsOf(branches.subList(1, branches.size()));
        for (StoredCommit commit : before) {
            if (!givenUp.test(commit) && !mayExpire(commit) && !isStartTag(commit)) {
                assertThat(history).as("%s must remain", commit).anyMatch(other -> other.key().equals(commit.key()) && other.branch().equals(commit.branch()) && other.name().equals(commit.name()));
            }
        }
        Set<String> files = PaimonAudit.storedFiles(main);
        for (StoredCommit commit : history) {
            if (!commit.is("changelog")) {
                assertThat(Sets.difference(expected.get(commit.key()).files(), files)).as("missing files of %s", commit).isEmpty();
            }
            // A snapshot that was copied from a tag may have lost its changes earlier
            if (!commit.is("tag")) {
                assertThat(Sets.intersection(expected.get(commit.key()).changeFiles(), Sets.difference(filesBefore, files))).as("deleted changes of %s", commit).isEmpty();
            }
        }
        if (branches.contains(branch)) {
            assertThat(line().read()).isEqualTo(TextRows.of(rows));
        }
    }

    private void learn(StoredCommit commit)
    {
        FileStoreTable table = paimonAt(commit);
        Set<String> files = new HashSet<>();
        PaimonAudit.addContent(table, commit.snapshot(), files);
        boolean shown = kind != Kind.DELETION_VECTORS || commit.equals(commits("snapshot").getLast());
        expected.put(commit.key(), new Expected(ImmutableList.copyOf(rows), shown, files, commit.changeFiles(table)));
    }

    private boolean mayExpire(StoredCommit commit)
    {
        String prefix = commit.branch() + ":";
        return !commit.is("tag") && commit.branch().equals(branch)
                && consumers.entrySet().stream().noneMatch(consumer -> consumer.getKey().startsWith(prefix) && consumer.getValue() <= commit.id());
    }

    private void readEverything()
    {
        Set<String> done = new HashSet<>();
        for (StoredCommit commit : history) {
            Expected content = expected.get(commit.key());
            if (!commit.is("changelog") && content.shown() && done.add(commit.key())) {
                assertThat(commit.read(paimonAt(commit))).as("%s", commit).isEqualTo(TextRows.of(content.rows()));
            }
        }
    }

    private void assertNothingUnused()
    {
        Set<String> unused = new HashSet<>(PaimonAudit.storedFiles(main));
        for (StoredCommit commit : history) {
            unused.removeAll(expected.get(commit.key()).files());
            if (!commit.is("tag")) {
                unused.removeAll(expected.get(commit.key()).changeFiles());
            }
        }
        assertThat(unused).as("unused files").isEmpty();
    }

    private void write(WriteMode mode)
    {
        Table table = line().open();
        List<List<Object>> written = newRows();
        PendingWrite.write(table, mode, COMPACTION, written).commit(table, HOOKS);
        if (mode == WriteMode.OVERWRITE) {
            rows.removeIf(row -> row.getFirst().equals(written.getFirst().getFirst()));
        }
        add(written);
    }

    private void writeByPaimon()
    {
        if (kind != Kind.DYNAMIC_BUCKETS) {
            List<List<Object>> written = newRows();
            line().commit(NO_EXPIRY, (table, writer) -> {
                for (List<Object> row : written) {
                    writer.write(PaimonValues.toPaimonRow(table.rowType(), row));
                }
            });
            add(written);
        }
    }

    private void failCommit()
    {
        Table refusing = WatchedStorage.open(line(), (name, operation) -> {
            if (name.startsWith("publish ")) {
                throw new PublishRefusedException("commit", new TrinoException(NOT_SUPPORTED, "the lock is taken"));
            }
            return operation.run();
        });
        PendingWrite write = PendingWrite.write(line().open(), WriteMode.APPEND, COMPACTION, newRows());
        assertThatThrownBy(() -> write.commit(refusing, HOOKS)).hasMessageContaining("the lock is taken");
    }

    private void compactByPaimon()
    {
        line().commit(NO_EXPIRY, (table, writer) -> {
            for (BucketEntry bucket : table.newSnapshotReader().bucketEntries()) {
                writer.compact(bucket.partition(), bucket.bucket(), true);
            }
        });
    }

    private void restore()
    {
        anyOf(returnable().filter(commit -> expected.get(commit.key()).shown())).ifPresent(target -> {
            try (TableCommitImpl commit = line().paimon().copy(NO_EXPIRY).copy(ImmutableMap.of("write-only", "true")).newCommit("restore")) {
                assertThat(commit.rollbackToAsLatest(Tag.fromSnapshotAndTagTtl(target.snapshot(), null, null))).isTrue();
            }
            catch (Exception e) {
                throw new IllegalStateException(e);
            }
            rows = expected.get(target.key()).rows();
        });
    }

    /**
 * Takes the two steps of CREATE OR REPLACE TABLE, and gives the key another type.
 */
    private void replace()
    {
        if (!branch.equals("main") || random.nextBoolean()) {
            return;
        }
        Table old = main.open();
        DataType keyType = hasTextKey() ? ScalarType.of(ScalarKind.INT) : ScalarType.STRING;
        FieldIds ids = new FieldIds(old.schema().highestFieldId());
        List<DataField> fields = ids.assign(old.schema().fields().stream().map(field -> field.name().equals("k") ? field.withType(keyType.withNullable(field.type().nullable())) : field).toList());
        TableSchema next = old.schema().renumbered(old.schema().id() + 1, fields, ids.highest()).asReplacement();
        assertThat(old.schemas().publish(next)).isTrue();
        rows = new ArrayList<>(newRows());
        Table replaced = old.withSchema(next);
        new Committer(replaced, HOOKS).overwrite(_ -> true, PendingWrite.write(replaced, WriteMode.OVERWRITE, COMPACTION, rows).changes());
    }

    private void replaceByPaimon()
    {
        // Paimon replaces only main
        if (branch.equals("main") && random.nextBoolean()) {
            main.alter(SchemaChange.setOption("write-only", "true"));
            try {
                oracle.catalog().replaceTable(Identifier.create(PaimonOracle.DATABASE, main.name()), schema(hasTextKey() ? DataTypes.INT() : DataTypes.STRING()), false);
            }
            catch (Exception e) {
                throw new IllegalStateException(e);
            }
            rows.clear();
        }
    }

    private void tag()
    {
        boolean byPaimon = random.nextBoolean();
        // The suffix keeps a tag's file from being the folder of another, and the name from being a branch's
        String name = pick(byPaimon && random.nextBoolean() ? NESTED_NAMES : PLAIN_NAMES) + log.size() + "t";
        long id = pick(commits("snapshot")).id();
        if (byPaimon) {
            line().paimon().createTag(name, id);
        }
        else {
            new Tags(line().open()).create(name, Optional.of(id), Optional.empty());
        }
    }

    private void dropTag()
    {
        anyOf(commits("tag").stream()).ifPresent(tag -> {
            new Tags(line().open()).drop(tag.name());
            givenUp = tag::equals;
        });
    }

    private void createBranch()
    {
        Optional<StoredCommit> tag = anyOf(commits("tag").stream().filter(commit -> expected.get(commit.key()).shown()));
        boolean byPaimon = tag.isPresent() && random.nextInt(3) > 0;
        String name = pick(byPaimon && random.nextInt(3) > 0 ? NESTED_NAMES : PLAIN_NAMES);
        boolean taken = Files.exists(main.directory().resolve("branch/branch-" + name)) || history.stream().anyMatch(commit -> commit.name().equals(StartTags.nameFor(name)));
        if (taken || branches.size() > 4) {
            return;
        }
        if (byPaimon) {
            line().paimon().createBranch(name, tag.orElseThrow().name());
        }
        else {
            new Branches(main.open()).create(name, line().open());
        }
        branches.add(name);
    }

    private void dropBranch()
    {
        if (!branch.equals("main")) {
            new Branches(main.open()).drop(branch);
            branches.remove(branch);
            consumers.keySet().removeIf(consumer -> consumer.startsWith(branch + ":"));
            givenUp = commit -> commit.branch().equals(branch);
        }
    }

    private void fastForward()
    {
        String ahead = pick(branches);
        if (ahead.equals(branch)) {
            return;
        }
        List<StoredCommit> theirs = commits(ahead, "snapshot");
        try {
            new FastForward(line().open(), line(ahead).open()).run();
        }
        catch (TrinoException e) {
            assertThat(e).hasMessageMatching(".*(is not in the other's history|has expired)");
            // Paimon discards what is in the way. It cannot cope with a gap in the ids, other schemas or tags in folders.
            boolean paimonCan = branch.equals("main")
                    && Range.closed(commits("snapshot").getFirst().id(), commits("snapshot").getLast().id() + 1).contains(theirs.getFirst().id())
                    && main.open().schema().equals(line(ahead).open().schema())
                    && history.stream().noneMatch(commit -> commit.name().contains("/"))
                    && branches.stream().noneMatch(other -> other.startsWith(ahead + "/"));
            if (!paimonCan) {
                return;
            }
            main.paimon().fastForward(ahead);
            givenUp = commit -> commit.branch().equals("main") && (commit.is("tag") || commit.id() >= theirs.getFirst().id());
        }
        rows = expected.get(theirs.getLast().key()).rows();
    }

    private void moveConsumer()
    {
        String name = pick(ImmutableList.of("job", "team/job", "a b.tmp"));
        if (consumers.remove(branch + ":" + name) != null) {
            line().paimon().consumerManager().deleteConsumer(name);
            return;
        }
        long next = pick(commits("snapshot")).id() + 3;
        line().paimon().consumerManager().resetConsumer(name, new Consumer(next));
        consumers.put(branch + ":" + name, next);
    }

    private void rollBack()
    {
        // A tag may be left from a history that a fast-forward has replaced
        anyOf(returnable().filter(commit -> commit.is("snapshot") || commit.id() < commits("snapshot").getFirst().id())).ifPresent(target -> {
            Rollback rollback = new Rollback(line().open());
            assertThat((target.is("tag") ? rollback.toTag(target.name()) : rollback.toSnapshot(target.id())).snapshotId()).isEqualTo(target.id());
            rows = expected.get(target.key()).rows();
            givenUp = commit -> commit.branch().equals(branch) && commit.id() > target.id();
        });
    }

    /**
     * The snapshots and tags of the branch that have its present columns.
     */
    private Stream<StoredCommit> returnable()
    {
        long schemaId = line().open().schema().id();
        return Stream.concat(commits("snapshot").stream(), commits("tag").stream()).filter(commit -> commit.snapshot().schemaId() == schemaId);
    }

    private void add(List<List<Object>> written)
    {
        if (kind != Kind.APPEND) {
            written.forEach(row -> rows.removeIf(old -> old.subList(0, 2).equals(row.subList(0, 2))));
        }
        rows.addAll(written);
    }

    private List<List<Object>> newRows()
    {
        int partition = random.nextInt(2);
        boolean text = hasTextKey();
        return random.ints(0, 8).distinct().limit(3).mapToObj(key -> row(partition, text ? "key " + key : (Object) (123_456_780 + key), log.size())).toList();
    }

    private boolean hasTextKey()
    {
        return line().paimon().rowType().getTypeAt(1).is(DataTypeRoot.VARCHAR);
    }

    private Schema schema(org.apache.paimon.types.DataType keyType)
    {
        return Schema.newBuilder().column("p", DataTypes.INT()).column("k", keyType).column("v", DataTypes.INT()).partitionKeys("p")
                .options(Splitter.on(' ').withKeyValueSeparator('=').split(COMMON_OPTIONS + kind.options))
                .build();
    }

    private FileStoreTable paimonAt(StoredCommit commit)
    {
        FileStoreTable table = line(commit.branch()).paimon();
        return table.copy(table.schemaManager().schema(commit.snapshot().schemaId()).copy(table.options()));
    }

    private static boolean isStartTag(StoredCommit commit)
    {
        return commit.is("tag") && Stream.concat(PLAIN_NAMES.stream(), NESTED_NAMES.stream()).map(StartTags::nameFor).anyMatch(commit.name()::equals);
    }

    private List<StoredCommit> commits(String folder)
    {
        return commits(branch, folder);
    }

    private List<StoredCommit> commits(String owner, String folder)
    {
        return history.stream().filter(commit -> commit.branch().equals(owner) && commit.is(folder)).toList();
    }

    private OracleTable line()
    {
        return line(branch);
    }

    private OracleTable line(String name)
    {
        return name.equals("main") ? main : oracle.table(main.name() + "$branch_" + name);
    }

    private <T> Optional<T> anyOf(Stream<T> choices)
    {
        return Optional.of(choices.toList()).filter(list -> !list.isEmpty()).map(this::pick);
    }

    private <T> T pick(List<T> choices)
    {
        return choices.get(random.nextInt(choices.size()));
    }
}

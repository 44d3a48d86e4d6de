package dev.trinopaimon.maintenance;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.Table;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.maintenance.compaction.CompactionOnWrite;
import dev.trinopaimon.maintenance.expire.AutomaticExpiry;
import dev.trinopaimon.maintenance.expire.OrphanFiles;
import dev.trinopaimon.maintenance.expire.Retention;
import dev.trinopaimon.maintenance.expire.SnapshotExpiry;
import dev.trinopaimon.maintenance.history.Rollback;
import dev.trinopaimon.maintenance.history.Tags;
import dev.trinopaimon.writer.WriteMode;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.publish.Committer;
import dev.trinopaimon.writer.testing.PaimonAudit;
import dev.trinopaimon.writer.testing.PendingWrite;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.writer.testing.PaimonAudit.assertNoFileMissing;
import static dev.trinopaimon.writer.testing.PaimonAudit.assertNoFileMissingOrUnused;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Writes, tags, branches, compaction, rollback, expiry and orphan removal in a seeded random order. The system properties
 * {@code maintenance.seed} and {@code maintenance.steps} give other and longer runs.
 */
final class TestMixedMaintenance
{
    private static final long SEED = Long.getLong("maintenance.seed", 1);
    private static final int STEPS = Integer.getInteger("maintenance.steps", 50);
    private static final CompactionOnWrite COMPACTION = new CompactionOnWrite();
    private static final CommitHooks HOOKS = new CommitHooks(COMPACTION, AutomaticExpiry::run);
    private static final List<String> KINDS = ImmutableList.of(
            "primary-key=p,k bucket=2 changelog-producer=input",
            "primary-key=p,k deletion-vectors.enabled=true dynamic-bucket.target-row-num=3",
            "bucket=1 bucket-key=k compaction.min.file-num=3");

    @TempDir
    private Path warehouse;

    @Test
    void testEverythingRetainedReadsWhole()
    {
        for (int kind = 0; kind < KINDS.size(); kind++) {
            String options = KINDS.get(kind) + " partition=p manifest.merge-min-count=4 num-sorted-run.compaction-trigger=3 snapshot.num-retained.min=2 snapshot.num-retained.max=6";
            Run run = new Run(new PaimonOracle(warehouse), "t" + kind, options, new Random(SEED * KINDS.size() + kind));
            try {
                IntStream.range(0, STEPS).forEach(run::step);
                run.verify();
            }
            catch (RuntimeException | AssertionError e) {
                throw new AssertionError("Seed %s, %s, after %s".formatted(SEED, KINDS.get(kind), run.log), e);
            }
        }
    }

    /**
     * One branch and its expected rows, by key, at each snapshot and tag.
     */
    private static final class Line
    {
        private final OracleTable table;
        private final TreeMap<Long, Map<Object, List<Object>>> snapshots = new TreeMap<>();
        private final Map<String, Long> tags = new TreeMap<>();

        Line(OracleTable table)
        {
            this.table = table;
        }

        Map<Object, List<Object>> rows()
        {
            return snapshots.isEmpty() ? new HashMap<>() : new HashMap<>(snapshots.lastEntry().getValue());
        }

        List<String> expected(long id)
        {
            return TextRows.of(snapshots.get(id).values());
        }

        /**
         * A deletion-vector table shows a write only from the compaction that follows it, so only a statement's last snapshot is modelled.
         */
        void record(Map<Object, List<Object>> rows)
        {
            table.open().snapshots().latest().ifPresent(latest -> snapshots.put(latest.id(), rows));
        }
    }

    private static final class Run
    {
        private final PaimonOracle oracle;
        private final Random random;
        private final Line main;
        private final List<Line> lines = new ArrayList<>();
        private final List<String> log = new ArrayList<>();

        Run(PaimonOracle oracle, String name, String options, Random random)
        {
            this.oracle = oracle;
            this.random = random;
            this.main = new Line(oracle.createTable(name, "p INT, k INT, v INT", options.split(" ")));
            lines.add(main);
            write(main, WriteMode.APPEND, -1);
        }

        void step(int step)
        {
            Line line = random.nextBoolean() ? main : pick(lines);
            Table table = line.table.open();
            String action = pick(ImmutableList.of("insert", "insert", "insert", "overwrite", "abandon", "compact", "manifests", "tag", "tag", "untag", "branch", "rollback", "expire", "orphans"));
            log.add(action + " " + table.paths().branch());
            switch (action) {
                case "insert" -> write(line, WriteMode.APPEND, step);
                case "overwrite" -> write(line, WriteMode.OVERWRITE, step);
                case "abandon" -> PendingWrite.insert(line.table, row(2, 0, step));
                case "compact" -> {
                    // Paimon's own expiry would ignore the other branches
                    line.table.commit(ImmutableMap.of("snapshot.num-retained.max", "9999"), (paimon, writer) -> {
                        for (org.apache.paimon.manifest.BucketEntry bucket : paimon.newSnapshotReader().bucketEntries()) {
                            writer.compact(bucket.partition(), bucket.bucket(), true);
                        }
                    });
                    line.record(line.rows());
                }
                case "manifests" -> {
                    new Committer(table, HOOKS).compactManifests();
                    line.record(line.rows());
                }
                case "tag" -> line.tags.put("tag" + step, new Tags(table).create("tag" + step, Optional.empty(), Optional.empty()).snapshot().id());
                case "untag" -> anyTag(line).ifPresent(tag -> {
                    new Tags(table).drop(tag);
                    line.tags.remove(tag);
                });
                case "branch" -> anyTag(main).ifPresent(tag -> branch("b" + step, tag));
                case "rollback" -> anyTag(line).ifPresent(tag -> {
                    long id = new Rollback(table).toTag(tag).snapshotId();
                    line.snapshots.tailMap(id, false).clear();
                    line.tags.values().removeIf(tagged -> tagged > id);
                });
                case "expire" -> SnapshotExpiry.run(table, new Retention(1 + random.nextInt(2), 2, Duration.ZERO), Integer.MAX_VALUE);
                default -> OrphanFiles.remove(table, Instant.MAX, false);
            }
            if (step % 5 == 0) {
                assertNoFileMissing(main.table);
            }
        }

        void verify()
        {
            OrphanFiles.remove(main.table.open(), Instant.MAX, false);
            assertNoFileMissingOrUnused(main.table);
            for (Line line : lines) {
                assertThat(line.table.read()).isEqualTo(TextRows.of(line.rows().values()));
                line.table.open().snapshots().ids().stream().filter(line.snapshots::containsKey)
                        .forEach(id -> assertThat(PaimonAudit.readSnapshot(line.table, id)).as("snapshot %s of %s", id, line.table.name()).isEqualTo(line.expected(id)));
                assertThat(line.table.paimon().tagManager().allTagNames()).containsExactlyInAnyOrderElementsOf(line.tags.keySet());
                line.tags.forEach((tag, id) -> assertThat(PaimonAudit.readTag(line.table, tag)).as("%s of %s", tag, line.table.name()).isEqualTo(line.expected(id)));
            }
        }

        private void write(Line line, WriteMode mode, int value)
        {
            Table table = line.table.open();
            int partition = random.nextInt(2);
            List<List<Object>> written = random.ints(0, 8).distinct().limit(3).mapToObj(key -> row(partition, key, value)).toList();
            PendingWrite.write(table, mode, COMPACTION, written).commit(table, HOOKS);

            Map<Object, List<Object>> rows = line.rows();
            if (mode == WriteMode.OVERWRITE) {
                rows.values().removeIf(row -> row.getFirst().equals(partition));
            }
            written.forEach(row -> rows.put(table.schema().hasPrimaryKey() ? row.subList(0, 2) : row, row));
            line.record(rows);
        }

        private void branch(String name, String tag)
        {
            main.table.paimon().createBranch(name, tag);
            Line branch = new Line(oracle.table(main.table.name() + "$branch_" + name));
            long id = main.tags.get(tag);
            branch.snapshots.put(id, main.snapshots.get(id));
            branch.tags.put(tag, id);
            lines.add(branch);
        }

        private Optional<String> anyTag(Line line)
        {
            return line.tags.isEmpty() ? Optional.empty() : Optional.of(pick(ImmutableList.copyOf(line.tags.keySet())));
        }

        private <T> T pick(List<T> choices)
        {
            return choices.get(random.nextInt(choices.size()));
        }
    }
}

package dev.trinopaimon.product.differential;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.SharedCluster;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.stats.Statistics;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.system.SystemTableLoader;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

/**
 * Paimon's library writes a random table per seed, and Trino has to read it as Paimon does. Then Trino changes it, and Paimon reads.
 * {@code -Ddifferential.seed} gives the first seed, or a list of them, and {@code -Ddifferential.rounds} how many seeds run from each.
 */
final class TestRandomTables
{
    private static final List<TableShape> SHAPES = ImmutableList.<TableShape>builder().add(TableShape.values()).add(TableShape.FIXED_BUCKET, TableShape.FIXED_BUCKET).build();

    @TestFactory
    Stream<DynamicTest> testAgreesWithPaimon()
    {
        return seeds(SHAPES.size()).map(seed -> DynamicTest.dynamicTest("seed " + seed, () -> new Round(seed).run()));
    }

    @TestFactory
    Stream<DynamicTest> testFormatTablesAgreeWithPaimon()
    {
        return seeds(2).map(seed -> DynamicTest.dynamicTest("seed " + seed, () -> readFormatTable(choicesFor(seed), seed % 2 == 0 ? "parquet" : "orc")));
    }

    private static void readFormatTable(Choices choose, String format)
    {
        RandomTable definition = RandomTable.forFormat(choose, format);
        Schema.Builder schema = Schema.newBuilder().partitionKeys(definition.schema().partitionKeys());
        definition.schema().fields().forEach(field -> schema.column(field.name(), field.type()));
        String name = SharedCluster.uniqueName("format");
        String options = "type=format-table,file.format=%s,format-table.partition-path-only-value=%s".formatted(format, choose.oneIn(3));
        Table table = UserFileTables.create(name, options, schema);
        for (int commits = choose.between(1, 3); commits > 0; commits--) {
            UserFileTables.insert(table, choose.repeat(1, 100, () -> definition.nextRow(table.rowType())));
        }

        ReadComparison comparison = new ReadComparison(choose, new TableContent(choose, definition, table.rowType(), UserFileTables.rows(table)), name);
        assertThatCode(() -> {
            comparison.checkFullScan();
            comparison.checkCount();
            IntStream.range(0, 4).forEach(_ -> comparison.checkRandomQuery());
        }).as("%s %s partitioned by %s", options, table.rowType(), table.partitionKeys()).doesNotThrowAnyException();
    }

    private static Stream<Long> seeds(int defaultRounds)
    {
        int rounds = Integer.getInteger("differential.rounds", defaultRounds);
        return Splitter.on(',').splitToStream(System.getProperty("differential.seed", "0")).map(Long::parseLong).flatMap(first -> LongStream.range(first, first + rounds).boxed());
    }

    /**
     * Neighbouring seeds start java.util.Random alike unless they are mixed.
     */
    private static Choices choicesFor(long seed)
    {
        return new Choices(new Random(new SplittableRandom(seed).nextLong()));
    }

    private static final class Round
    {
        private final SharedCluster cluster = SharedCluster.get();
        private final List<String> log = new ArrayList<>();
        private final long seed;
        private final Choices choose;
        private final RandomTable definition;
        private final String database;
        private final String name;

        Round(long seed)
        {
            this.seed = seed;
            this.choose = choicesFor(seed);
            this.definition = new RandomTable(choose, SHAPES.get(Math.floorMod(seed, SHAPES.size())));
            RandomNames names = new RandomNames(choose.random(), false);
            this.database = SharedCluster.uniqueName(names.next());
            this.name = names.next();
        }

        void run()
                throws Exception
        {
            log.add("%s table %s".formatted(definition.kind(), definition.schema()));
            try {
                takeTurns(cluster.oracle().createTable(database, name, definition.schema()));
            }
            catch (AssertionError | Exception e) {
                throw new AssertionError("Repeat with -Ddifferential.seed=%s -Ddifferential.rounds=1: %s%n%s".formatted(seed, Ascii.truncate(e.toString(), 5000, "..."), String.join("\n", log)), e);
            }
            cluster.oracle().catalog().dropDatabase(database, false, true);
        }

        private void takeTurns(OracleTable table)
                throws Exception
        {
            RandomHistory history = new RandomHistory(choose, definition, table, cluster.externalDirectory().resolve("seed-" + seed), log::add);
            // A scan after each write leaves outcomes in the merge cache, which the later commits must not revive
            history.run(choose.between(1, 10), () -> cluster.execute("SELECT count(*) FROM " + sqlName("")));
            if (!definition.schema().partitionKeys().isEmpty() && choose.oneIn(8)) {
                history.addFallbackBranch(cluster.oracle(), database);
                checkReads(table);
            }
            else if (choose.oneIn(4)) {
                history.finish();
                checkReads(table);
            }
            else {
                checkReads(table);
                checkSystemTable(table);
                history.handOver();
                new WriteComparison(choose, definition, database, table, log::add).run();
                ReadComparison comparison = compare(table.paimon(), "");
                comparison.checkFullScan();
                comparison.checkRandomQuery();
                if (definition.hasUnorderedColumns() || choose.oneIn(2)) {
                    checkStatistics(table);
                }
                else {
                    checkPastOfBranch(table.paimon());
                }
            }
        }

        private void checkStatistics(OracleTable table)
        {
            log.add("analyze");
            cluster.execute("ANALYZE " + sqlName(""));
            Statistics stored = table.paimon().statistics().orElseThrow();
            assertThat(cluster.query("SELECT snapshot_id, schema_id, mergedRecordCount FROM " + sqlName("$statistics")))
                    .containsExactly("%s|%s|%s".formatted(stored.snapshotId(), stored.schemaId(), OracleRows.of(table.paimon()).size()));
        }

        private void checkPastOfBranch(FileStoreTable table)
        {
            long id = table.snapshotManager().latestSnapshotId();
            log.add("read snapshot %s of a branch".formatted(id));
            table.createTag("start", id);
            table.createBranch("past", "start");
            FileStoreTable branch = table.switchToBranch("past");
            TableContent past = new TableContent(choose, definition, branch);
            try (BatchTableCommit commit = branch.newBatchWriteBuilder().newCommit()) {
                commit.truncateTable();
            }
            catch (Exception e) {
                throw new IllegalStateException(e);
            }
            new ReadComparison(choose, past, "%s FOR VERSION AS OF 'past/%s'".formatted(sqlName(""), id)).checkFullScan();
        }

        private void checkReads(OracleTable table)
        {
            log.add("read as " + table.paimon().rowType());
            ReadComparison comparison = compare(table.paimon(), "");
            comparison.checkFullScan();
            comparison.checkCount();
            comparison.checkPointLookup(table.paimon().schema());
            comparison.checkEnds(table.paimon().schema());
            for (int query = 0; query < 6; query++) {
                comparison.checkRandomQuery();
            }
        }

        private void checkSystemTable(OracleTable table)
        {
            String suffix = table.paimon().coreOptions().rowTrackingEnabled() ? "$row_tracking" : choose.of(definition.hasUnorderedColumns() ? "$audit_log" : "$binlog", "$audit_log", "$ro", "$aggregation_fields");
            if (table.paimon().coreOptions().postponeMergeOnRead()) {
                // Paimon's logs leave out the waiting rows, and ours show the same rows as the table
                suffix = "$ro";
            }
            log.add("read " + suffix);
            ReadComparison comparison = compare(SystemTableLoader.load(suffix.substring(1), table.paimon()), suffix);
            comparison.checkFullScan();
            if (suffix.equals("$row_tracking")) {
                comparison.checkRandomQuery();
            }
        }

        private ReadComparison compare(Table table, String suffix)
        {
            return new ReadComparison(choose, new TableContent(choose, definition, table), sqlName(suffix));
        }

        private String sqlName(String suffix)
        {
            return RandomNames.quote(database) + "." + RandomNames.quote(name + suffix);
        }
    }
}

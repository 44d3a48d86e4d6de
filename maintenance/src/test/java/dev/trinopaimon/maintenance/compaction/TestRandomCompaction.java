package dev.trinopaimon.maintenance.compaction;

import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.options.CompactionOptions;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.OracleTable.Change;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.TextRows;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static dev.trinopaimon.maintenance.compaction.Compactions.compact;
import static dev.trinopaimon.maintenance.compaction.Compactions.liveFiles;
import static dev.trinopaimon.maintenance.compaction.Compactions.readAllLevels;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

/**
 * Paimon writes, the connector and Paimon take turns to compact, and Paimon must read the same rows after each turn.
 */
final class TestRandomCompaction
{
    private static final String SUM = "merge-engine=aggregation fields.n.aggregate-function=sum";
    private static final String VECTORS = "deletion-vectors.enabled=true";

    @TempDir
    private Path warehouse;

    private record Case(String name, boolean deletes, String options) {}

    @TestFactory
    Stream<DynamicTest> testCompactionChangesNoRow()
    {
        return Stream.of(
                        new Case("deduplicate", true, ""),
                        new Case("staged", true, "sort-spill-threshold=2 num-sorted-run.compaction-trigger=4"),
                        new Case("sequence_field", true, "sequence.field=n"),
                        new Case("partial_update", true, "merge-engine=partial-update partial-update.remove-record-on-delete=true"),
                        new Case("partial_update_by_sequence", false, "merge-engine=partial-update sequence.field=n"),
                        new Case("aggregation", false, SUM + " fields.s.aggregate-function=listagg sort-spill-threshold=2"),
                        new Case("aggregation_with_retractions", true, SUM),
                        new Case("first_row", false, "merge-engine=first-row"),
                        new Case("vectors", true, VECTORS),
                        new Case("vectors_by_sequence", true, VECTORS + " sequence.field=n deletion-vectors.bitmap64=true"),
                        new Case("vectors_and_sum", false, VECTORS + " " + SUM),
                        new Case("force_lookup_and_sum", false, "force-lookup=true " + SUM),
                        new Case("lookup_changelog", true, "changelog-producer=lookup merge-engine=partial-update partial-update.remove-record-on-delete=true"),
                        new Case("full_changelog", true, "changelog-producer=full-compaction"))
                .map(testCase -> dynamicTest(testCase.name(), () -> run(testCase)));
    }

    private void run(Case testCase)
    {
        String options = "primary-key=k bucket=1 write-only=true num-sorted-run.compaction-trigger=3 target-file-size=8kb " + testCase.options();
        OracleTable table = new PaimonOracle(warehouse).createTable(testCase.name(), "k INT, n INT, s STRING", options.trim().split(" "));
        Random random = new Random(testCase.name().hashCode());
        table.insertAll(IntStream.range(0, 2100).mapToObj(key -> TextRows.row(key, random.nextInt(100), Long.toHexString(random.nextLong()))).toList());
        compact(table, Strategy.FULL);

        long compactedBuckets = 0;
        for (int round = 1; round <= 6; round++) {
            for (int writes = random.nextInt(1, 4); writes > 0; writes--) {
                table.write(randomChanges(random, testCase.deletes()));
            }
            if (round == 4) {
                table.compact(false);
                continue;
            }
            List<String> expected = readAllLevels(table);
            compactedBuckets += compact(table, round == 6 ? Strategy.FULL : Strategy.MINOR).get("compacted_buckets_count");
            assertThat(table.read()).as("round %s", round).isEqualTo(expected);
        }
        assertThat(compactedBuckets).isGreaterThan(1);
        assertThat(liveFiles(table).stream().map(DataFileMeta::level).distinct()).containsExactly(CompactionOptions.topLevel(table.open().options()));
        assertThat(liveFiles(table).stream().mapToLong(DataFileMeta::rowCount).sum()).isEqualTo(table.read().size());
    }

    /**
     * Mostly hits a few hot keys, so that one key has records on several levels.
     */
    private static List<Change> randomChanges(Random random, boolean deletes)
    {
        int start = random.nextInt(4) == 0 ? random.nextInt(2200) : 980;
        return Stream.generate(() -> {
            Object[] row = {start + random.nextInt(40), random.nextInt(100), random.nextBoolean() ? null : "v" + random.nextInt(100)};
            return deletes && random.nextInt(4) == 0 ? Change.delete(row) : Change.insert(row);
        }).limit(random.nextInt(1, 30)).toList();
    }
}

package dev.trinopaimon.product.compaction;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.testing.TextRows;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.compaction.Maintained.runConcurrently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

final class TestCompactionOnWrite
{
    private static final String KEYED = "primary-key=k bucket=1 ";
    private static final int STOP_TRIGGER = 8;

    @Test
    void testManySmallInserts()
    {
        checkSmallInserts(70);
    }

    @Test
    @Tag("long")
    void testHundredsOfSmallInserts()
    {
        checkSmallInserts(300);
    }

    private static void checkSmallInserts(int count)
    {
        Maintained table = Maintained.create("k INT, v INT", KEYED);
        Map<Integer, List<Object>> model = new HashMap<>();
        Random random = new Random(1);
        for (int insert = 0; insert < count; insert++) {
            int key = random.nextInt(200);
            table.insert("(%s, %s)".formatted(key, insert));
            model.put(key, row(key, insert));
            if (insert % 7 == 0) {
                assertThat(table.sortedRuns()).isLessThan(STOP_TRIGGER);
                assertThat(table.oracle().open().manifests().dataManifests(table.snapshot())).hasSizeLessThanOrEqualTo(31);
            }
        }
        assertThat(table.rows()).isEqualTo(TextRows.of(model.values()));
    }

    @Test
    void testWriteMergesOneGroupOfABacklog()
    {
        Maintained table = Maintained.create("k INT", "write-only=true");
        IntStream.range(0, 12).forEach(key -> table.oracle().insert(row(key)));
        long size = table.files().getFirst().fileSize();
        table.sql("ALTER TABLE <t> SET PROPERTIES write_only = 'false', target_file_size = '%s b'".formatted(size * 2 - 10));

        table.insert("(12)");
        assertThat(table.files()).hasSize(10);
        assertThat(table.rows()).hasSize(13);
    }

    @Test
    void testStartsAtTheTrigger()
    {
        Maintained table = Maintained.create("k INT, v INT", KEYED + "num-sorted-run.compaction-trigger=3");
        table.insert("(1, 1)");
        table.insert("(1, 2)");
        assertThat(table.levels()).containsExactly(0, 0);

        table.insert("(1, 3)");
        assertThat(table.levels()).containsExactly(3);
        assertThat(table.rows()).containsExactly("1|3");
        assertThat(table.stream()).containsExactly("+I 1|1", "+I 1|2", "+I 1|3");
    }

    @Test
    void testOptimizationInterval()
    {
        Maintained table = Maintained.create("k INT, v INT", KEYED + "compaction.optimization-interval=1d");
        table.insert("(1, 1)");
        table.insert("(1, 2)");
        assertThat(table.levels()).containsExactly(5);
        table.insert("(1, 3)");
        assertThat(table.levels()).containsExactly(0, 5);
        table.sql("ALTER TABLE <t> SET PROPERTIES compaction_optimization_interval = '0s'");
        table.insert("(1, 4)");
        assertThat(table.levels()).containsExactly(5);
        assertThat(table.rows()).containsExactly("1|4");
    }

    @Test
    void testWriteOnly()
    {
        Maintained table = Maintained.create("k INT, v INT", KEYED + "num-sorted-run.compaction-trigger=2 num-sorted-run.stop-trigger=2 write-only=true");
        IntStream.range(0, 3).forEach(value -> table.insert("(1, %s)".formatted(value)));
        assertThat(table.levels()).containsExactly(0, 0, 0);
    }

    @Test
    void testDeltaCommitsCountPerBucket()
    {
        Maintained table = Maintained.create("p INT, k INT", "primary-key=p,k partition=p bucket=1 full-compaction.delta-commits=3");
        List<List<Integer>> levels = new ArrayList<>();
        for (int partition : new int[] {1, 1, 2, 1, 1, 1, 1}) {
            table.insert("(%s, 1)".formatted(partition));
            levels.add(table.levels());
        }
        assertThat(levels).map(Object::toString).containsExactly("[0]", "[0, 0]", "[0, 0, 0]", "[0, 5]", "[0, 0, 5]", "[0, 0, 0, 5]", "[0, 5]");
    }

    @TestFactory
    Stream<DynamicTest> testAppendTablesMergeSmallFiles()
    {
        return Stream.of("bucket=1 bucket-key=k", "bucket=-1").map(options -> dynamicTest(options, () -> {
            Maintained table = Maintained.create("k INT", "compaction.min.file-num=3 " + options);
            List<Integer> fileCounts = new ArrayList<>();
            for (int value = 5; value > 0; value--) {
                table.insert(String.valueOf(value));
                fileCounts.add(table.files().size());
            }
            assertThat(fileCounts).containsExactly(1, 2, 1, 2, 1);
            assertThat(table.oracle().rows()).containsExactly(row(5), row(4), row(3), row(2), row(1));
        }));
    }

    @Test
    void testFailedCompactionFailsAWriteOnlyAtTheStopTrigger()
            throws IOException
    {
        Maintained table = Maintained.create("k INT, v INT", KEYED + "num-sorted-run.compaction-trigger=2 num-sorted-run.stop-trigger=3");
        table.insert("(1, 1)");
        String damaged = getOnlyElement(table.files()).fileName();
        Path file = table.oracle().directory().resolve("bucket-0").resolve(damaged);
        byte[] content = Files.readAllBytes(file);
        Files.write(file, new byte[content.length]);

        table.insert("(1, 2)");
        assertThatThrownBy(() -> table.insert("(1, 3)")).hasMessageContaining(damaged);
        Files.write(file, content);
        assertThat(table.rows()).containsExactly("1|2");
    }

    @TestFactory
    Stream<DynamicTest> testCollidingCompactionsAllSucceed()
    {
        String sum = KEYED + "merge-engine=aggregation fields.v.aggregate-function=sum ";
        return Stream.of(sum, sum + "deletion-vectors.enabled=true", "bucket=1 bucket-key=k", "bucket=-1").map(options -> dynamicTest(options, () -> {
            Maintained table = Maintained.create("k INT, v INT", "num-sorted-run.compaction-trigger=2 compaction.min.file-num=2 " + options);
            // Every statement adds to a shared key and to a key of its own, which Paimon must see at once
            IntFunction<Runnable> writer = id -> () -> IntStream.range(id * 10, id * 10 + 3).forEach(key -> {
                table.insert("(0, 1), (%s, 1)".formatted(key));
                assertThat(table.oracle().read()).contains(key + "|1");
            });
            Runnable compactor = () -> IntStream.range(0, 2).forEach(_ -> table.execute("compact"));
            runConcurrently(ImmutableList.of(writer.apply(1), writer.apply(2), writer.apply(3), compactor));

            assertThat(table.rows()).hasSize(options.startsWith(KEYED) ? 10 : 18);
            assertThat(table.sql("SELECT sum(v) FROM <t>").getOnlyValue()).isEqualTo(18L);
        }));
    }
}

package dev.trinopaimon.maintenance.compaction;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.ObjectArrays;
import com.google.common.collect.Sets;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.ReadCounter;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.LiveFile;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.OracleTable.Change;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.maintenance.LargeRows;
import dev.trinopaimon.maintenance.job.Job;
import dev.trinopaimon.maintenance.job.JobPlan;
import dev.trinopaimon.reader.merge.Sections;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.spi.TrinoException;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.maintenance.compaction.Compactions.compact;
import static dev.trinopaimon.maintenance.compaction.Compactions.dataFilesOnDisk;
import static dev.trinopaimon.maintenance.compaction.Compactions.liveFiles;
import static dev.trinopaimon.maintenance.compaction.Compactions.plan;
import static dev.trinopaimon.maintenance.compaction.Compactions.runJob;
import static dev.trinopaimon.maintenance.compaction.Compactions.runJobs;
import static dev.trinopaimon.maintenance.compaction.Strategy.FULL;
import static dev.trinopaimon.maintenance.compaction.Strategy.MINOR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestTableCompaction
{
    @TempDir
    private Path warehouse;

    @Test
    void testMinorCompactionKeepsTheOrderOfASequenceGroup()
    {
        OracleTable table = new PaimonOracle(warehouse)
                .createTable("t", "k INT, g INT, v STRING", "primary-key=k", "bucket=1", "write-only=true", "merge-engine=partial-update", "fields.g.sequence-group=v", "fields.v.aggregate-function=listagg", "num-sorted-run.compaction-trigger=2")
                .insertAll(IntStream.range(0, 5000).mapToObj(key -> row(key, 5, "a" + key)).toList());
        compact(table, FULL);
        List<String> rows = table.insert(row(1, 1, "b")).insert(row(1, 9, "c")).read();
        assertThat(compact(table, Strategy.MINOR)).containsEntry("compacted_buckets_count", 1L);
        assertThat(table.read()).contains("1|9|b,a1,c").isEqualTo(rows);
    }

    @Test
    void testLiftingKeepsTheFileAndItsStatistics()
    {
        OracleTable table = keyTable().insert(row(1, "a"), row(2, "b"));
        DataFileMeta file = getOnlyElement(liveFiles(table));

        assertThat(compact(table, FULL)).containsEntry("lifted_data_files_count", 1L).containsEntry("jobs_count", 0L);
        assertThat(liveFiles(table)).containsExactly(file.withLevel(5));
        assertThat(table.read()).containsExactly("1|a", "2|b");
    }

    @Test
    void testNoRewriteSpansALiftedFile()
    {
        OracleTable table = keyTable("target-file-size=16kb").insert(row(1, "a")).insert(row(2, "b"));
        table.insertAll(rows(100, 1000, "large")).insert(row(5000, "y")).insert(row(5001, "z"));
        List<String> expected = table.read();

        assertThat(compact(table, FULL))
                .containsEntry("lifted_data_files_count", 1L)
                .containsEntry("rewritten_data_files_count", 4L)
                .containsEntry("added_data_files_count", 2L);
        assertThat(table.read()).isEqualTo(expected);
        assertThat(table.insert(row(1, "c")).compact().read()).hasSameSizeAs(expected).contains("1|c");
    }

    @Test
    void testDeletesStayUntilNothingIsDeeper()
    {
        OracleTable table = keyTable("num-sorted-run.compaction-trigger=3").insertAll(rows(0, 1000, "base")).compact();
        table.write(Change.delete(1, "x")).write(Change.delete(2, "x"));

        compact(table, MINOR);
        assertThat(liveFiles(table)).extracting(file -> file.level() + ":" + file.deleteRowCount().orElseThrow()).containsExactlyInAnyOrder("3:0", "2:2");
        assertThat(table.read()).hasSize(998);

        assertThat(compact(table, FULL)).containsEntry("dropped_records_count", 4L);
        assertThat(liveFiles(table)).extracting(DataFileMeta::rowCount).containsExactly(998L);
    }

    @Test
    void testLoneFileWithDeletesIsRewritten()
    {
        OracleTable table = keyTable().write(Change.delete(1, "x"));
        compact(table, FULL);
        assertThat(liveFiles(table)).isEmpty();
        assertThat(table.insert(row(1, "a")).read()).containsExactly("1|a");
    }

    @Test
    void testSequenceNumbersAreKept()
    {
        OracleTable table = keyTable().insert(row(1, "a"), row(2, "b"), row(3, "c")).insert(row(1, "d"));
        compact(table, FULL);
        assertThat(liveFiles(table)).extracting(file -> file.minSequenceNumber() + "-" + file.maxSequenceNumber()).containsExactly("1-3");
    }

    @Test
    void testLargeBucketIsCutByKeyRange()
    {
        OracleTable table = keyTable().insertAll(rows(0, 20_000, "old")).insertAll(rows(5000, 10_000, "new"));
        table.alter(SchemaChange.setOption("target-file-size", "64kb"));
        List<String> expected = table.read();

        assertThat(compact(table, FULL).get("jobs_count")).isGreaterThan(3);
        assertThat(table.read()).isEqualTo(expected);
        assertThat(Sections.runs(table.open().files(), Lists.transform(liveFiles(table), LiveFile::of))).hasSize(1);
        assertThat(compact(table, FULL)).containsEntry("compacted_buckets_count", 0L);
    }

    @Test
    void testManyRunsMergeInStages()
    {
        OracleTable table = keyTable("sort-spill-threshold=3");
        for (int run = 0; run < 14; run++) {
            table.write(Change.insert(0, "v" + run), Change.insert(run + 1, "v"), Change.delete(run / 2 + 1, "v"), Change.insert(99, "v" + run));
        }
        List<String> expected = table.read();
        Set<String> inputs = dataFilesOnDisk(table);

        JobPlan plan = plan(table, FULL);
        ReadContext context = new ReadContext(AggregatedMemoryContext.newSimpleAggregatedMemoryContext(), new ReadMetrics());
        List<Long> opened = new ArrayList<>(ImmutableList.of(0L));
        String result = runJob(table, getOnlyElement(plan.jobs()), context, () -> opened.add(context.metrics().get(ReadCounter.FILES_OPENED)));
        plan.finish(ImmutableList.of(result));

        // A merge opens all its runs in its first step
        assertThat(IntStream.range(1, opened.size()).mapToLong(step -> opened.get(step) - opened.get(step - 1)).max()).hasValue(3);
        assertThat(table.read()).isEqualTo(expected);
        assertThat(Sets.difference(dataFilesOnDisk(table), inputs)).containsExactly(getOnlyElement(liveFiles(table)).fileName());
        assertThat(context.memory().getBytes()).isZero();
    }

    @Test
    void testCancelledJobLeavesNoFile()
    {
        OracleTable table = keyTable("sort-spill-threshold=2").insertAll(rows(0, 3000, "a")).insertAll(rows(0, 3000, "b")).insertAll(rows(0, 3000, "c"));
        Set<String> before = dataFilesOnDisk(table);
        ReadContext context = new ReadContext(AggregatedMemoryContext.newSimpleAggregatedMemoryContext(), new ReadMetrics());

        try (Job job = CompactionJob.start(table.open().files(), getOnlyElement(plan(table, FULL).jobs()), context)) {
            // Until there is a scratch file and an output file
            while (dataFilesOnDisk(table).size() < before.size() + 2) {
                assertThat(job.step()).isEmpty();
            }
            assertThat(context.memory().getBytes()).isPositive();
        }
        assertThat(dataFilesOnDisk(table)).isEqualTo(before);
        assertThat(context.memory().getBytes()).isZero();
    }

    @Test
    void testWriteDuringCompactionIsKept()
    {
        OracleTable table = keyTable().insert(row(1, "a"), row(2, "b")).insert(row(1, "c"));
        JobPlan plan = plan(table, FULL);
        List<String> results = runJobs(table, plan);
        table.write(Change.insert(1, "d"), Change.delete(2, "b"));

        assertThat(plan.finish(results)).containsEntry("rewritten_data_files_count", 2L).containsEntry("skipped_buckets_count", 0L);
        assertThat(table.read()).containsExactly("1|d");
    }

    @Test
    void testBucketThatLostARaceIsCompactedAgain()
    {
        OracleTable table = keyTable().insert(row(1, "a"), row(2, "b")).insert(row(1, "c"));
        JobPlan plan = plan(table, FULL);
        List<String> results = runJobs(table, plan);
        table.compact().insert(row(2, "d"));

        assertThat(plan.finish(results)).containsEntry("compacted_buckets_count", 1L).containsEntry("skipped_buckets_count", 0L);
        assertThat(table.read()).containsExactly("1|c", "2|d");
        assertThat(liveFiles(table)).hasSize(1);
        assertThat(dataFilesOnDisk(table)).doesNotContain(getOnlyElement(CompactionJob.parseResult(getOnlyElement(results)).added()).fileName());
    }

    @Test
    void testLostBucketBeyondTheCommitBudgetIsSkipped()
    {
        OracleTable table = keyTable("file.compression=none").insert(row(1, "a")).insert(row(1, "b"));
        JobPlan plan = plan(table, FULL);
        List<String> results = runJobs(table, plan);
        table.compact().insertAll(LargeRows.of(0, 9, "c"));
        assertThat(plan.finish(results)).containsEntry("compacted_buckets_count", 0L).containsEntry("skipped_buckets_count", 1L);
        assertThat(liveFiles(table)).hasSize(2);
    }

    @Test
    void testLostBucketWithNewColumnsIsSkipped()
    {
        OracleTable table = keyTable().insert(row(1, "a")).insert(row(1, "b"));
        JobPlan plan = plan(table, FULL);
        List<String> results = runJobs(table, plan);
        table.compact().alter(SchemaChange.addColumn("added", DataTypes.INT())).insert(row(1, "c", 7));

        assertThat(plan.finish(results)).containsEntry("compacted_buckets_count", 0L).containsEntry("skipped_buckets_count", 1L);
        assertThat(table.read()).containsExactly("1|c|7");
    }

    @Test
    void testBucketedAppendKeepsRowOrder()
    {
        OracleTable table = new PaimonOracle(warehouse).createTable("t", "k INT, v STRING", "bucket=1", "bucket-key=k", "write-only=true", "target-file-size=16kb");
        table.insert(row(9, "a")).insert(row(3, "b")).insertAll(rows(0, 1000, "large")).insert(row(7, "c"), row(1, "d")).insert(row(5, "e"));
        List<List<Object>> expected = table.rows();

        assertThat(compact(table, FULL)).containsEntry("rewritten_data_files_count", 4L).containsEntry("added_data_files_count", 2L);
        assertThat(table.rows()).isEqualTo(expected);
        assertThat(table.insert(row(0, "last")).compact().rows()).containsSequence(expected).endsWith(row(0, "last"));
    }

    @Test
    void testUnreadableFileFailsAndLeavesNothing()
            throws IOException
    {
        OracleTable table = keyTable().insert(row(1, "a")).insert(row(1, "b"));
        Set<String> before = dataFilesOnDisk(table);
        String damaged = liveFiles(table).getLast().fileName();
        Files.writeString(table.directory().resolve("bucket-0").resolve(damaged), "not a data file");

        assertThatThrownBy(() -> compact(table, FULL)).isInstanceOf(TrinoException.class).hasMessageContaining(damaged);
        assertThat(dataFilesOnDisk(table)).isEqualTo(before);
    }

    private OracleTable keyTable(String... options)
    {
        return new PaimonOracle(warehouse).createTable("t", "k INT, v STRING", ObjectArrays.concat(new String[] {"primary-key=k", "bucket=1", "write-only=true"}, options, String.class));
    }

    /**
     * Rows that compress to about 16 bytes each.
     */
    private static List<List<Object>> rows(int firstKey, int count, String prefix)
    {
        Random random = new Random(firstKey);
        return IntStream.range(firstKey, firstKey + count).mapToObj(key -> row(key, prefix + new UUID(random.nextLong(), random.nextLong()))).toList();
    }
}

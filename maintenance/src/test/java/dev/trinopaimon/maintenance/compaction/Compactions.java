package dev.trinopaimon.maintenance.compaction;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import dev.trinopaimon.files.io.ReadContext;
import dev.trinopaimon.files.io.ReadMetrics;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.maintenance.job.Job;
import dev.trinopaimon.maintenance.job.JobPlan;
import dev.trinopaimon.writer.commit.CommitHooks;
import io.trino.memory.context.AggregatedMemoryContext;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Runs compactions without a server, and shows what they left.
 */
public final class Compactions
{
    private Compactions() {}

    static JobPlan plan(OracleTable table, Strategy strategy)
    {
        return new TableCompaction(table.open(), CommitHooks.NONE, strategy, _ -> true, 4);
    }

    static List<String> runJobs(OracleTable table, JobPlan plan)
    {
        return plan.jobs().stream().map(description -> runJob(table, description, new ReadContext(AggregatedMemoryContext.newSimpleAggregatedMemoryContext(), new ReadMetrics()), () -> {})).toList();
    }

    static String runJob(OracleTable table, String description, ReadContext context, Runnable afterStep)
    {
        try (Job job = CompactionJob.start(table.open().files(), description, context)) {
            while (true) {
                Optional<String> result = job.step();
                afterStep.run();
                if (result.isPresent()) {
                    return result.orElseThrow();
                }
            }
        }
    }

    public static Map<String, Long> compact(OracleTable table, Strategy strategy)
    {
        JobPlan plan = plan(table, strategy);
        return plan.finish(runJobs(table, plan));
    }

    /**
     * What Paimon reads if it is told to merge level 0 as well.
     */
    static List<String> readAllLevels(OracleTable table)
    {
        return TextRows.of(OracleTable.rows(table.paimon().copy(ImmutableMap.of("batch-scan-mode", "compact")).newReadBuilder()));
    }

    static List<DataFileMeta> liveFiles(OracleTable oracleTable)
    {
        Table table = oracleTable.open();
        return SnapshotFiles.liveEntries(table, table.snapshots().latest().orElseThrow(), _ -> true).stream().map(ManifestEntry::file).toList();
    }

    static Set<String> dataFilesOnDisk(OracleTable table)
    {
        return Streams.stream(MoreFiles.fileTraverser().depthFirstPreOrder(table.directory()))
                .map(path -> path.getFileName().toString())
                .filter(name -> name.startsWith("data-"))
                .collect(toImmutableSet());
    }
}

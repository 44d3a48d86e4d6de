package dev.trinopaimon.product.features;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.testing.OracleTable;
import org.apache.paimon.Snapshot;
import org.apache.paimon.append.dataevolution.DataEvolutionCompactCoordinator;
import org.apache.paimon.append.dataevolution.DataEvolutionCompactTask;
import org.apache.paimon.append.dataevolution.DataEvolutionCompactionCommitPreparation;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.table.system.RowTrackingTable;

import java.util.ArrayList;
import java.util.List;

/**
 * What Paimon's library does to a data-evolution table in place of Spark's MERGE and compaction.
 */
final class EvolvingTable
{
    private EvolvingTable() {}

    /**
     * Writes one column of a whole row range of an unpartitioned table.
     */
    static void writeColumns(OracleTable table, String column, long firstRowId, List<GenericRow> values)
    {
        BatchWriteBuilder builder = table.paimon().newBatchWriteBuilder();
        try (BatchTableWrite writer = builder.newWrite().withWriteType(table.paimon().rowType().project(column)); BatchTableCommit commit = builder.newCommit()) {
            for (GenericRow value : values) {
                writer.write(value);
            }
            List<CommitMessage> messages = writer.prepareCommit();
            messages.forEach(message -> ((CommitMessageImpl) message).newFilesIncrement().newFiles().replaceAll(file -> file.assignFirstRowId(firstRowId)));
            commit.commit(messages);
        }
        catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    static void compact(OracleTable oracle)
    {
        FileStoreTable table = oracle.paimon().copy(ImmutableMap.of("compaction.min.file-num", "2"));
        Snapshot base = table.latestSnapshot().orElseThrow();
        try (BatchTableCommit commit = table.newBatchWriteBuilder().newCommit()) {
            List<CommitMessage> messages = new ArrayList<>();
            for (DataEvolutionCompactTask task : new DataEvolutionCompactCoordinator(table, false, false, base).plan()) {
                messages.add(task.doCompact(table, "oracle"));
            }
            messages.addAll(new DataEvolutionCompactionCommitPreparation(table, base).prepare(messages));
            commit.commit(messages);
        }
        catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    /**
     * The rows with their ids and versions.
     */
    static List<List<Object>> trackedRows(OracleTable table)
    {
        return OracleTable.rows(new RowTrackingTable(table.paimon()).newReadBuilder());
    }
}

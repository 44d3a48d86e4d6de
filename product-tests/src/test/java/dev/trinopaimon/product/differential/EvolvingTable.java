package dev.trinopaimon.product.differential;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.testing.OracleTable;
import org.apache.paimon.Snapshot;
import org.apache.paimon.append.dataevolution.DataEvolutionCompactCoordinator;
import org.apache.paimon.append.dataevolution.DataEvolutionCompactTask;
import org.apache.paimon.append.dataevolution.DataEvolutionCompactionCommitPreparation;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.format.blob.BlobFileFormat;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.operation.BaseAppendFileStoreWrite;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.table.system.RowTrackingTable;
import org.apache.paimon.types.RowType;
import org.apache.paimon.types.VectorType;
import org.apache.paimon.utils.DataEvolutionUtils;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

/**
 * What Paimon's library does to a data-evolution table in place of Spark's MERGE and compaction.
 */
public final class EvolvingTable
{
    private EvolvingTable() {}

    /**
     * Writes one column of a whole row range of an unpartitioned table.
     */
    public static void writeColumns(OracleTable table, String column, long firstRowId, List<GenericRow> values)
    {
        writeColumns(table.paimon(), BinaryRow.EMPTY_ROW, table.paimon().rowType().project(column), firstRowId, values);
    }

    public static void writeColumns(FileStoreTable table, BinaryRow partition, RowType columns, long firstRowId, List<GenericRow> values)
    {
        // The new files must cover the range as the old ones do
        FileStoreTable unrolled = table.copy(ImmutableMap.of("target-file-size", "1 gb", "target-file-row-num", "1000000", "blob.target-file-size", "1 gb"));
        try (BatchTableCommit commit = table.newBatchWriteBuilder().newCommit()) {
            BaseAppendFileStoreWrite write = (BaseAppendFileStoreWrite) unrolled.store().newWrite("oracle");
            write.withWriteType(columns);
            for (GenericRow value : values) {
                write.write(partition, 0, value);
            }
            List<CommitMessage> messages = write.prepareCommit(false, BatchWriteBuilder.COMMIT_IDENTIFIER);
            write.close();
            messages.forEach(message -> ((CommitMessageImpl) message).newFilesIncrement().newFiles().replaceAll(file -> file.assignFirstRowId(firstRowId)));
            commit.commit(messages);
        }
        catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    public static void compact(FileStoreTable uncompacted)
    {
        FileStoreTable table = uncompacted.copy(ImmutableMap.of("compaction.min.file-num", "2"));
        Snapshot base = table.latestSnapshot().orElseThrow();
        try (BatchTableCommit commit = table.newBatchWriteBuilder().newCommit()) {
            List<CommitMessage> messages = new ArrayList<>();
            for (DataEvolutionCompactTask task : new DataEvolutionCompactCoordinator(table, true, true, base).plan()) {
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
     * The oldest ordinary file of each row range. Deletion vectors belong to it.
     */
    public static List<DataFileMeta> anchors(List<DataFileMeta> files)
    {
        return files.stream()
                .filter(file -> !BlobFileFormat.isBlobFile(file.fileName()) && !VectorType.isVectorStoreFile(file.fileName()))
                .collect(groupingBy(DataFileMeta::nonNullFirstRowId, TreeMap::new, toList()))
                .values().stream()
                .map(range -> DataEvolutionUtils.retrieveAnchorFile(range, identity()))
                .toList();
    }

    /**
     * The rows with their ids and versions.
     */
    public static List<List<Object>> trackedRows(OracleTable table)
    {
        return OracleTable.rows(new RowTrackingTable(table.paimon()).newReadBuilder());
    }
}

package dev.trinopaimon.benchmark.data;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

import static com.google.common.collect.Iterables.getOnlyElement;
import static java.util.UUID.randomUUID;

/**
 * Fills an append table partitioned by revision with very many small files, cheaply: Paimon's
 * library writes one file per partition, and commits it under many names that are hard links.
 */
@SuppressWarnings("try") // Paimon's close methods declare Exception
public final class ManyFilesGenerator
{
    public static final int FILES_PER_PARTITION = 100;
    public static final int ROWS_PER_FILE = 10;

    private static final int PARTITIONS_PER_COMMIT = 10;

    private ManyFilesGenerator() {}

    static void fill(BenchmarkTable kind, FileStoreTable table, int partitions)
            throws Exception
    {
        for (int first = 0; first < partitions; first += PARTITIONS_PER_COMMIT) {
            BatchWriteBuilder builder = table.newBatchWriteBuilder();
            try (BatchTableWrite write = builder.newWrite();
                    BatchTableCommit commit = builder.newCommit()) {
                for (int partition = first; partition < Math.min(partitions, first + PARTITIONS_PER_COMMIT); partition++) {
                    for (int key = 0; key < ROWS_PER_FILE; key++) {
                        write.write(RowGenerator.row(kind, key, partition));
                    }
                }
                List<CommitMessage> messages = new ArrayList<>();
                for (CommitMessage message : write.prepareCommit()) {
                    messages.add(multiply(table, (CommitMessageImpl) message));
                }
                commit.commit(messages);
            }
        }
    }

    private static CommitMessage multiply(FileStoreTable table, CommitMessageImpl message)
            throws IOException
    {
        DataFileMeta original = getOnlyElement(message.newFilesIncrement().newFiles());
        String bucket = table.store().pathFactory().bucketPath(message.partition(), message.bucket()).toUri().getPath();
        List<DataFileMeta> files = Lists.newArrayList(original);
        while (files.size() < FILES_PER_PARTITION) {
            DataFileMeta link = original.rename("data-%s-0.parquet".formatted(randomUUID()));
            Files.createLink(Path.of(bucket, link.fileName()), Path.of(bucket, original.fileName()));
            files.add(link);
        }
        return new CommitMessageImpl(
                message.partition(),
                message.bucket(),
                message.totalBuckets(),
                new DataIncrement(files, ImmutableList.of(), ImmutableList.of()),
                CompactIncrement.emptyIncrement());
    }
}

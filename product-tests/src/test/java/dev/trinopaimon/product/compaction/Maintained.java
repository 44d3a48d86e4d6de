package dev.trinopaimon.product.compaction;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.table.SnapshotFiles;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonValues;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.SharedCluster;
import io.trino.testing.MaterializedResult;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.table.source.StreamTableScan;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * A table that both Trino and Paimon work on.
 */
record Maintained(OracleTable oracle)
{
    static final SharedCluster CLUSTER = SharedCluster.get();

    /**
     * @param options separated by spaces
     */
    static Maintained create(String columns, String options)
    {
        return new Maintained(CLUSTER.oracle().createTable(SharedCluster.uniqueName("compaction"), columns, Splitter.on(' ').omitEmptyStrings().splitToList(options).toArray(String[]::new)));
    }

    /**
     * Runs a statement in which {@code <t>} stands for the table.
     */
    MaterializedResult sql(String statement)
    {
        return CLUSTER.execute(statement.replace("<t>", oracle.name()));
    }

    void insert(String values)
    {
        sql("INSERT INTO <t> VALUES " + values);
    }

    Map<String, Long> execute(String procedure)
    {
        return sql("ALTER TABLE <t> EXECUTE " + procedure).getMaterializedRows().stream().collect(toImmutableMap(row -> (String) row.getField(0), row -> (Long) row.getField(1)));
    }

    /**
     * The rows, on which Trino and Paimon must agree.
     */
    List<String> rows()
    {
        List<String> rows = oracle.read();
        assertThat(CLUSTER.read(oracle.name())).as("Trino's rows against Paimon's").isEqualTo(rows);
        return rows;
    }

    Snapshot snapshot()
    {
        return oracle.open().snapshots().latest().orElseThrow();
    }

    List<DataFileMeta> files()
    {
        return Lists.transform(SnapshotFiles.liveEntries(oracle.open(), snapshot(), _ -> true), ManifestEntry::file);
    }

    List<Integer> levels()
    {
        return files().stream().map(DataFileMeta::level).sorted().toList();
    }

    /**
     * The sorted runs of a table with one bucket.
     */
    int sortedRuns()
    {
        List<Integer> levels = levels();
        return Collections.frequency(levels, 0) + (int) levels.stream().filter(level -> level > 0).distinct().count();
    }

    /**
     * What Paimon's streaming reader sees from the first snapshot on, such as {@code +I 1|a}.
     */
    List<String> stream()
    {
        FileStoreTable table = oracle.paimon();
        ReadBuilder read = table.newReadBuilder();
        StreamTableScan scan = read.newStreamScan();
        scan.restore(Snapshot.FIRST_ID);
        List<String> changes = new ArrayList<>();
        long latest = snapshot().id();
        while (scan.checkpoint() <= latest) {
            try (RecordReader<InternalRow> reader = read.newRead().createReader(scan.plan())) {
                reader.forEachRemaining(row -> changes.add(row.getRowKind().shortString() + " " + TextRows.format(PaimonValues.toJavaRow(table.rowType(), row))));
            }
            catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return changes;
    }

    static void runConcurrently(List<Runnable> actions)
    {
        try (ExecutorService executor = Executors.newFixedThreadPool(actions.size())) {
            actions.stream().map(action -> CompletableFuture.runAsync(action, executor)).toList().forEach(CompletableFuture::join);
        }
    }
}

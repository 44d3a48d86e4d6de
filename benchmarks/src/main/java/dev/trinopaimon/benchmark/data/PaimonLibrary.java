package dev.trinopaimon.benchmark.data;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.manifest.BucketEntry;
import org.apache.paimon.options.Options;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.table.source.Split;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

import static java.util.Objects.requireNonNull;

/**
 * Apache Paimon's Java library on the benchmark's warehouse, with as many threads as the machine has cores.
 */
@SuppressWarnings("try") // Paimon's close methods declare Exception
public final class PaimonLibrary
        implements AutoCloseable
{
    public static final String SCHEMA = "bench";

    private final ExecutorService executor = Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    private final Catalog catalog;
    private final Path spillDirectory;

    public PaimonLibrary(Path warehouse, Path spillDirectory)
            throws Exception
    {
        this.spillDirectory = requireNonNull(spillDirectory, "spillDirectory is null");
        Options options = new Options();
        options.set("warehouse", warehouse.toString());
        catalog = CatalogFactory.createCatalog(CatalogContext.create(options));
        catalog.createDatabase(SCHEMA, true);
    }

    public boolean exists(BenchmarkTable kind)
            throws Exception
    {
        return catalog.listTables(SCHEMA).contains(kind.tableName());
    }

    /**
     * The table gets its name last, so an interrupted run leaves none that looks complete.
     */
    public void generate(BenchmarkTable kind, long keys)
            throws Exception
    {
        Identifier unfinished = Identifier.create(SCHEMA, kind.tableName() + "_unfinished");
        catalog.dropTable(unfinished, true);
        catalog.createTable(unfinished, kind.schema(keys), false);
        FileStoreTable table = (FileStoreTable) catalog.getTable(unfinished);
        if (kind.isPartitioned()) {
            ManyFilesGenerator.fill(kind, table, kind.partitions(keys));
        }
        else {
            TableGenerator.fill(this, kind, table, kind.keys(keys));
        }
        catalog.renameTable(unfinished, Identifier.create(SCHEMA, kind.tableName()), false);
    }

    public Table table(String name)
            throws Exception
    {
        return catalog.getTable(Identifier.create(SCHEMA, name));
    }

    public void insert(String tableName, GenericRow row)
            throws Exception
    {
        BatchWriteBuilder builder = table(tableName).newBatchWriteBuilder();
        try (BatchTableWrite write = builder.newWrite(); BatchTableCommit commit = builder.newCommit()) {
            write.write(row);
            commit.commit(write.prepareCommit());
        }
    }

    public List<List<String>> read(String tableName, ReadQuery query)
            throws Exception
    {
        ReadBuilder builder = readBuilder(table(tableName), query);
        List<Callable<LibraryAggregation>> tasks = new ArrayList<>();
        for (Split split : builder.newScan().plan().splits()) {
            tasks.add(() -> {
                LibraryAggregation aggregation = new LibraryAggregation(query);
                try (RecordReader<InternalRow> reader = builder.newRead().executeFilter().createReader(split)) {
                    reader.forEachRemaining(aggregation::add);
                }
                return aggregation;
            });
        }
        LibraryAggregation total = new LibraryAggregation(query);
        runAll(tasks).forEach(total::addAll);
        return total.rows();
    }

    /**
     * The data files whose statistics do not rule out the query's filters.
     */
    public long countFiles(String tableName, ReadQuery query)
            throws Exception
    {
        return readBuilder(table(tableName), query).newScan().plan().splits().stream()
                .mapToLong(split -> ((DataSplit) split).dataFiles().size())
                .sum();
    }

    /**
     * Fully compacts a table, its buckets in parallel.
     */
    public void compact(Table table)
            throws Exception
    {
        BatchWriteBuilder builder = table.newBatchWriteBuilder();
        List<Callable<List<CommitMessage>>> tasks = new ArrayList<>();
        for (BucketEntry bucket : ((FileStoreTable) table).newSnapshotReader().bucketEntries()) {
            tasks.add(() -> {
                try (IOManager ioManager = newIoManager();
                        BatchTableWrite write = builder.newWrite()) {
                    write.withIOManager(ioManager);
                    write.compact(bucket.partition(), bucket.bucket(), true);
                    return write.prepareCommit();
                }
            });
        }
        try (BatchTableCommit commit = builder.newCommit()) {
            commit.commit(runAll(tasks).stream().flatMap(List::stream).toList());
        }
    }

    public void commit(Table table, Stream<GenericRow> rows)
            throws Exception
    {
        BatchWriteBuilder builder = table.newBatchWriteBuilder();
        try (IOManager ioManager = newIoManager();
                BatchTableWrite write = builder.newWrite();
                BatchTableCommit commit = builder.newCommit()) {
            write.withIOManager(ioManager);
            for (Iterator<GenericRow> remaining = rows.iterator(); remaining.hasNext(); ) {
                write.write(remaining.next());
            }
            commit.commit(write.prepareCommit());
        }
    }

    /**
     * Commits a fiftieth of the table's last run again. That adds a run of 0.1% of the keys, and changes no answer.
     */
    public void repeatSomeChanges(String tableName, BenchmarkTable kind, long keys)
            throws Exception
    {
        commit(table(tableName).copy(ImmutableMap.of("write-only", "true")), TableGenerator.changes(kind, keys, kind.runsAboveBase()).filter(row -> row.getLong(0) % 50 == 0));
    }

    private IOManager newIoManager()
    {
        return IOManager.create(spillDirectory.toString());
    }

    @Override
    public void close()
    {
        executor.close();
    }

    private static ReadBuilder readBuilder(Table table, ReadQuery query)
    {
        PredicateBuilder predicates = new PredicateBuilder(table.rowType());
        return table.newReadBuilder()
                .withReadType(table.rowType().project(query.columns().stream().map(Column::sqlName).toList()))
                .withFilter(query.filters().stream().map(range -> range.predicate(predicates)).toList());
    }

    private <T> List<T> runAll(List<Callable<T>> tasks)
            throws Exception
    {
        ImmutableList.Builder<T> results = ImmutableList.builder();
        for (Future<T> future : executor.invokeAll(tasks)) {
            results.add(future.get());
        }
        return results.build();
    }
}

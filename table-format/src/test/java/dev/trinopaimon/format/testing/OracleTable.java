package dev.trinopaimon.format.testing;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.storage.LocalStorage;
import dev.trinopaimon.format.storage.Storage;
import dev.trinopaimon.format.store.ManifestCache;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableEnvironment;
import io.trino.filesystem.Location;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.manifest.BucketEntry;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.types.RowKind;

import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

import static dev.trinopaimon.format.testing.PaimonOracle.call;

/**
 * A table as Apache Paimon's library writes and reads it. Rows hold the plain Java values of {@link TextRows}.
 */
public final class OracleTable
{
    private final PaimonOracle oracle;
    private final Identifier identifier;

    public record Change(RowKind kind, List<?> row)
    {
        public static Change insert(Object... values)
        {
            return new Change(RowKind.INSERT, TextRows.row(values));
        }

        public static Change delete(Object... values)
        {
            return new Change(RowKind.DELETE, TextRows.row(values));
        }
    }

    public interface Writing
    {
        void write(FileStoreTable table, BatchTableWrite writer)
                throws Exception;
    }

    OracleTable(PaimonOracle oracle, Identifier identifier)
    {
        this.oracle = oracle;
        this.identifier = identifier;
    }

    public String name()
    {
        return identifier.getObjectName();
    }

    public Path directory()
    {
        return oracle.warehouse().resolve(identifier.getDatabaseName() + ".db").resolve(identifier.getTableName());
    }

    public FileStoreTable paimon()
    {
        return call(() -> (FileStoreTable) oracle.catalog().getTable(identifier));
    }

    /**
     * The same table through the connector's format module.
     */
    public Table open()
    {
        LocalStorage storage = new LocalStorage(ImmutableList.of(Location.of("file://" + oracle.warehouse())), UnaryOperator.identity());
        return open(storage);
    }

    public Table open(Storage storage)
    {
        return Table.load(
                        new TableEnvironment(storage, new ManifestCache(0), ZoneId.systemDefault()),
                        new TableName(identifier.getDatabaseName(), identifier.getTableName()),
                        new TablePaths(Location.of("file://" + directory()), identifier.getBranchNameOrDefault()))
                .orElseThrow();
    }

    public OracleTable insert(List<?>... rows)
    {
        return insertAll(Arrays.asList(rows));
    }

    public OracleTable insertAll(List<? extends List<?>> rows)
    {
        return write(rows.stream().map(row -> new Change(RowKind.INSERT, row)).toList());
    }

    public OracleTable write(Change... changes)
    {
        return write(Arrays.asList(changes));
    }

    /**
     * Commits to a table whose buckets Paimon's writer chooses by itself.
     */
    public OracleTable write(List<Change> changes)
    {
        return commit((table, writer) -> {
            for (Change change : changes) {
                GenericRow row = PaimonValues.toPaimonRow(table.rowType(), change.row());
                row.setRowKind(change.kind());
                writer.write(row);
            }
        });
    }

    public OracleTable compact()
    {
        return compact(true);
    }

    public OracleTable compact(boolean full)
    {
        return commit(ImmutableMap.of("write-only", "false"), (table, writer) -> {
            for (BucketEntry bucket : table.newSnapshotReader().bucketEntries()) {
                writer.compact(bucket.partition(), bucket.bucket(), full);
            }
        });
    }

    public OracleTable commit(Writing writing)
    {
        return commit(ImmutableMap.of(), writing);
    }

    public OracleTable commit(Map<String, String> options, Writing writing)
    {
        return call(() -> {
            FileStoreTable table = paimon().copy(options);
            BatchWriteBuilder builder = table.newBatchWriteBuilder();
            try (IOManager scratch = IOManager.create(System.getProperty("java.io.tmpdir"));
                    BatchTableWrite writer = builder.newWrite();
                    BatchTableCommit commit = builder.newCommit()) {
                writer.withIOManager(scratch);
                writing.write(table, writer);
                commit.commit(writer.prepareCommit());
            }
            return this;
        });
    }

    public OracleTable alter(SchemaChange... changes)
    {
        return call(() -> {
            oracle.catalog().alterTable(identifier, Arrays.asList(changes), false);
            return this;
        });
    }

    /**
     * All rows as sorted {@link TextRows}.
     */
    public List<String> read()
    {
        return TextRows.of(rows());
    }

    public List<List<Object>> rows()
    {
        return rows(paimon().newReadBuilder());
    }

    public static List<List<Object>> rows(ReadBuilder read)
    {
        return call(() -> {
            List<List<Object>> rows = new ArrayList<>();
            try (RecordReader<InternalRow> reader = read.newRead().executeFilter().createReader(read.newScan().plan())) {
                reader.forEachRemaining(row -> rows.add(PaimonValues.toJavaRow(read.readType(), row)));
            }
            return rows;
        });
    }
}

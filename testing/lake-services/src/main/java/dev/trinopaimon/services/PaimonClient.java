package dev.trinopaimon.services;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.hive.HiveCatalog;
import org.apache.paimon.jdbc.JdbcCatalog;
import org.apache.paimon.manifest.BucketEntry;
import org.apache.paimon.options.Options;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.rest.RESTCatalog;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.types.DataTypes;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What Flink would do through Paimon's catalogs, to tables of {@code (id INT, city STRING, visits BIGINT)}.
 */
@SuppressWarnings("try") // Paimon declares that closing throws any exception
final class PaimonClient
{
    private static final String OPTION_PREFIX = "catalog.";

    private final Configuration hadoop;
    private final Map<Map<String, String>, Catalog> catalogs = new ConcurrentHashMap<>();
    private final Semaphore unlock = new Semaphore(0);

    PaimonClient(Configuration hadoop)
    {
        this.hadoop = hadoop;
    }

    /**
     * @param request an {@code action}, a {@code table}, lines of {@code arguments}, and the catalog's options behind a prefix
     */
    List<String> run(Properties request)
            throws Exception
    {
        Map<String, String> options = request.stringPropertyNames().stream()
                .filter(key -> key.startsWith(OPTION_PREFIX))
                .collect(Collectors.toMap(key -> key.substring(OPTION_PREFIX.length()), request::getProperty));
        Catalog catalog = catalogs.computeIfAbsent(options, this::open);
        Identifier name = Identifier.fromString(request.getProperty("table"));
        List<String> arguments = request.getProperty("arguments").lines().toList();
        String action = request.getProperty("action");
        switch (action) {
            case "create" -> create(catalog, name, arguments);
            case "drop" -> catalog.dropTable(name, false);
            case "upsert" -> upsert(table(catalog, name), arguments);
            case "compact" -> compact(table(catalog, name));
            case "add column" -> catalog.alterTable(name, SchemaChange.addColumn(arguments.getFirst(), DataTypes.STRING()), false);
            case "lock" -> lock(catalog, name);
            case "unlock" -> unlock.release();
            case "create Hive table" -> createHiveTable(((HiveCatalog) catalog).getHmsClient(), name, arguments.getFirst());
            default -> {
                return look(action, catalog, name);
            }
        }
        return List.of();
    }

    private static List<String> look(String action, Catalog catalog, Identifier name)
            throws Exception
    {
        return switch (action) {
            case "read" -> read(table(catalog, name));
            case "databases" -> catalog.listDatabases();
            case "tables" -> catalog.listTables(name.getDatabaseName());
            case "view" -> List.of(catalog.getView(name).query());
            case "columns" -> table(catalog, name).rowType().getFields().stream().map(field -> field.asSQLString().replace("`", "")).toList();
            case "directories" -> Stream.of(table(catalog, name).fileIO().listDirectories(table(catalog, name).location())).map(status -> status.getPath().getName()).toList();
            case "location" -> List.of(table(catalog, name).location().toString());
            case "snapshots" -> List.of(String.valueOf(table(catalog, name).snapshotManager().snapshotCount()));
            case "REST record count" -> List.of(String.valueOf(((RESTCatalog) catalog).loadSnapshot(name).orElseThrow().recordCount()));
            case "Hive partitions" -> ((HiveCatalog) catalog).getHmsClient().listPartitionNames(name.getDatabaseName(), name.getTableName(), (short) -1);
            case "Hive entry" -> describe(((HiveCatalog) catalog).getHmsTable(name));
            default -> throw new IllegalArgumentException("Unknown action: " + action);
        };
    }

    private Catalog open(Map<String, String> options)
    {
        Configuration settings = new Configuration(hadoop);
        options.forEach(settings::set);
        settings.set("fs.s3.impl", "org.apache.hadoop.fs.s3a.S3AFileSystem");
        settings.set("fs.s3a.input.stream.type", "classic");
        // The default order fails on any Java after 8
        settings.set("metastore.thrift.uri.selection", "SEQUENTIAL");
        Options catalogOptions = new Options(options);
        catalogOptions.set("cache-enabled", "false");
        return CatalogFactory.createCatalog(CatalogContext.create(catalogOptions, settings));
    }

    private static FileStoreTable table(Catalog catalog, Identifier name)
            throws Catalog.TableNotExistException
    {
        return (FileStoreTable) catalog.getTable(name);
    }

    private static void create(Catalog catalog, Identifier name, List<String> options)
            throws Exception
    {
        Schema.Builder schema = Schema.newBuilder().column("id", DataTypes.INT()).column("city", DataTypes.STRING()).column("visits", DataTypes.BIGINT());
        options.stream().map(option -> option.split("=", 2)).forEach(option -> schema.option(option[0], option[1]));
        catalog.createDatabase(name.getDatabaseName(), true);
        catalog.createTable(name, schema.build(), false);
    }

    private static void upsert(FileStoreTable table, List<String> rows)
            throws Exception
    {
        BatchWriteBuilder builder = table.newBatchWriteBuilder();
        try (BatchTableWrite writer = builder.newWrite(); BatchTableCommit commit = builder.newCommit()) {
            for (String row : rows) {
                String[] values = row.split("\\|");
                writer.write(GenericRow.of(Integer.valueOf(values[0]), BinaryString.fromString(values[1]), Long.valueOf(values[2])));
            }
            commit.commit(writer.prepareCommit());
        }
    }

    private static void compact(FileStoreTable table)
            throws Exception
    {
        BatchWriteBuilder builder = table.newBatchWriteBuilder();
        try (BatchTableWrite writer = builder.newWrite(); BatchTableCommit commit = builder.newCommit()) {
            for (BucketEntry bucket : table.newSnapshotReader().bucketEntries()) {
                writer.compact(bucket.partition(), bucket.bucket(), true);
            }
            commit.commit(writer.prepareCommit());
        }
    }

    private static List<String> read(FileStoreTable table)
            throws Exception
    {
        List<InternalRow.FieldGetter> getters = IntStream.range(0, table.rowType().getFieldCount())
                .mapToObj(field -> InternalRow.createFieldGetter(table.rowType().getTypeAt(field), field))
                .toList();
        List<String> rows = new ArrayList<>();
        ReadBuilder read = table.newReadBuilder();
        try (RecordReader<InternalRow> reader = read.newRead().createReader(read.newScan().plan())) {
            reader.forEachRemaining(row -> rows.add(getters.stream().map(getter -> String.valueOf(getter.getFieldOrNull(row))).collect(Collectors.joining("|"))));
        }
        return rows;
    }

    /**
     * Returns once Paimon holds the table's lock, which it keeps until it is told to unlock.
     */
    private void lock(Catalog catalog, Identifier name)
            throws InterruptedException
    {
        Semaphore locked = new Semaphore(0);
        Callable<Boolean> hold = () -> {
            locked.release();
            unlock.acquire();
            return true;
        };
        Thread.ofPlatform().daemon().start(new FutureTask<>(() -> catalog instanceof HiveCatalog hive ? hive.runWithLock(name, hold) : ((JdbcCatalog) catalog).runWithLock(name, hold)));
        locked.acquire();
    }

    /**
     * @param model a table whose columns it gets
     */
    private static void createHiveTable(IMetaStoreClient metastore, Identifier name, String model)
            throws Exception
    {
        Table table = metastore.getTable(name.getDatabaseName(), model);
        table.setTableName(name.getTableName());
        table.setParameters(new HashMap<>());
        table.getSd().unsetLocation();
        table.getSd().setInputFormat("org.apache.hadoop.mapred.TextInputFormat");
        table.getSd().setOutputFormat("org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat");
        metastore.createTable(table);
    }

    private static List<String> describe(Table table)
    {
        Map<String, String> facts = new HashMap<>(table.getParameters());
        facts.remove("transient_lastDdlTime");
        facts.put("type", table.getTableType());
        facts.put("formats", String.join(" ", table.getSd().getInputFormat(), table.getSd().getOutputFormat(), table.getSd().getSerdeInfo().getSerializationLib()));
        facts.put("columns", table.getSd().getCols().stream().map(column -> column.getName() + " " + column.getType()).toList().toString());
        facts.put("partition columns", table.getPartitionKeys().stream().map(column -> column.getName() + " " + column.getType()).toList().toString());
        return lines(facts);
    }

    private static List<String> lines(Map<String, String> values)
    {
        return values.entrySet().stream().map(entry -> entry.getKey() + "=" + entry.getValue()).toList();
    }
}

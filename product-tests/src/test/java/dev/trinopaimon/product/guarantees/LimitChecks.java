package dev.trinopaimon.product.guarantees;

import com.google.common.collect.ImmutableList;
import com.google.common.hash.Hashing;
import dev.trinopaimon.files.blocks.Blocks;
import dev.trinopaimon.format.Limits;
import dev.trinopaimon.format.model.BucketId;
import dev.trinopaimon.format.model.DataFileMeta;
import dev.trinopaimon.format.model.FileSource;
import dev.trinopaimon.format.model.IndexFileMeta;
import dev.trinopaimon.format.model.IndexManifestEntry;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.model.Snapshot;
import dev.trinopaimon.format.row.BinaryRow;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.testing.BlockValues;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.server.QueryResult;
import dev.trinopaimon.writer.InsertWriter;
import dev.trinopaimon.writer.WriteContext;
import dev.trinopaimon.writer.WriteMode;
import dev.trinopaimon.writer.bucket.BucketCompactor;
import dev.trinopaimon.writer.commit.BucketChange;
import dev.trinopaimon.writer.commit.CommitHooks;
import dev.trinopaimon.writer.commit.FileChanges;
import dev.trinopaimon.writer.commit.publish.Committer;
import dev.trinopaimon.writer.file.RollingFileWriter;
import dev.trinopaimon.writer.route.BaseFiles;
import io.trino.spi.Page;
import io.trino.spi.block.Block;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.TinyintType.TINYINT;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * Tables just within the limits and far beyond them, on a small server.
 */
record LimitChecks(SmallServer server, PaimonOracle oracle)
{
    void wideTable()
            throws SQLException
    {
        int columns = 2000;
        OracleTable table = create(IntStream.range(0, columns).mapToObj(column -> "c" + column + (column % 2 == 0 ? " INT" : " STRING")).collect(joining(", ")));
        table.insertAll(IntStream.range(0, 20).mapToObj(key -> IntStream.range(0, columns).<Object>mapToObj(column -> column % 2 == 0 ? (Object) (key + column) : "v" + key).toList()).toList());
        List<String> rows = table.read();

        server.execute("INSERT INTO %s TABLE %<s".formatted(table.name()));
        assertThat(server.query("TABLE " + table.name())).isEqualTo(rows);
        server.execute("ALTER TABLE %s EXECUTE compact".formatted(table.name()));
        assertThat(table.read()).isEqualTo(rows);
    }

    void largeValues()
            throws SQLException
    {
        OracleTable table = create("c0 INT, v BYTES");
        byte[] value = randomBytes(10_000_000);
        table.insert(row(1, value), row(2, value)).insert(row(2, value));

        server.execute("INSERT INTO %s SELECT c0 + 1, v FROM %<s".formatted(table.name()));
        String digest = HexFormat.of().withUpperCase().formatHex(Hashing.sha256().hashBytes(value).asBytes());
        String digests = "SELECT to_hex(sha256(v)) FROM " + table.name();
        assertThat(server.query(digests)).containsExactly(digest, digest, digest);

        // Trino samples a query's peak memory, but holds every reservation against the limit
        String lessThanOneValue = "WITH SESSION query_max_memory_per_node = '9MB' ";
        assertRefused(lessThanOneValue + digests, "exceeded per-node memory limit of 9MB");
        assertThat(server.query(lessThanOneValue + "SELECT to_hex(sha256(to_big_endian_32(c0))) FROM " + table.name())).hasSize(3);

        server.execute("ALTER TABLE %s EXECUTE compact".formatted(table.name()));
        assertThat(table.rows()).hasSize(3).allMatch(row -> Arrays.equals((byte[]) row.getLast(), value));
    }

    void concurrentUpdatesAcrossPartitions()
            throws SQLException
    {
        server.execute("CREATE TABLE moving WITH (primary_key = ARRAY['k'], partitioned_by = ARRAY['p']) AS SELECT k, k %% 4 p, 0 v, varchar '' s FROM %s".formatted(keys(1_000_000)));
        // Each is too large to be held in memory, and the table's keys would not fit four times
        List<CompletableFuture<QueryResult>> updates = IntStream.range(0, 4)
                .mapToObj(part -> "UPDATE moving SET v = 1, s = lpad('', 700, 'x') WHERE k >= %s AND k < %<s + 50000".formatted(part * 250_000))
                .map(sql -> CompletableFuture.supplyAsync(() -> {
                    try {
                        return server.execute(sql);
                    }
                    catch (SQLException e) {
                        throw new IllegalStateException(e);
                    }
                }, task -> Thread.ofPlatform().daemon().start(task)))
                .toList();
        updates.forEach(CompletableFuture::join);
        assertThat(server.query("SELECT count(*), sum(v) FROM moving")).containsExactly("1000000|200000");
    }

    void valuesLargerThanTheHeapTogether()
            throws SQLException
    {
        String rows = "SELECT k, 0 v, CAST(k AS varchar) || rpad('x', 500000, 'abcdefghij') s FROM " + keys(1000);
        for (String format : ImmutableList.of("parquet", "orc", "avro")) {
            String table = "large_" + format;
            server.execute("CREATE TABLE %s WITH (primary_key = ARRAY['k'], bucket = '1', changelog_producer = 'lookup', file_format = '%s') AS %s".formatted(table, format, rows));
            assertThat(server.query("SELECT length(s) FROM %s WHERE k + v = 999".formatted(table))).containsExactly("500003");
            server.execute("INSERT INTO %s VALUES (0, 1, 'a'), (999, 1, 'b')".formatted(table));
            assertThat(server.query("SELECT k, length(s) FROM %s WHERE k >= 998".formatted(table))).containsExactly("998|500003", "999|1");
        }
    }

    void wideCompaction()
            throws SQLException
    {
        int columns = 500;
        int rowsPerBucket = 4000;
        String definition = IntStream.range(0, columns).mapToObj("c%s BIGINT"::formatted).collect(joining(", "));
        OracleTable oracleTable = oracle.createTable("wide_runs", definition, "primary-key=c0", "bucket=2", "write-only=true");
        Random random = new Random(1);
        for (int run = 0; run < 2; run++) {
            Table table = oracleTable.open();
            Block[] blocks = new Block[columns];
            Arrays.setAll(blocks, column -> Blocks.ofLongs((column == 0 ? LongStream.range(0, 2L * rowsPerBucket) : random.longs(2L * rowsPerBucket)).toArray()));
            WriteContext context = new WriteContext(new BaseFiles(table, table.snapshots().latest()), WriteMode.APPEND, 1, BucketCompactor.NONE, oracle.warehouse());
            InsertWriter writer = new InsertWriter(context);
            writer.insert(new Page(blocks));
            new Committer(table, CommitHooks.NONE).insert(context.base().snapshot(), writer.writer().finish());
        }
        String checksum = "SELECT count(*), bitwise_xor_agg(c1), bitwise_xor_agg(c499) FROM wide_runs";
        List<String> before = server.query(checksum);
        assertThat(server.query("ALTER TABLE wide_runs EXECUTE optimize")).contains("rewritten_data_files_count|4");
        assertThat(server.query(checksum)).isEqualTo(before);
    }

    /**
     * A relation with a column {@code k} from 0.
     */
    static String keys(int count)
    {
        return "(SELECT sequential_number k FROM TABLE(system.builtin.sequence(0, %s)))".formatted(count - 1);
    }

    void thousandRuns()
            throws SQLException
    {
        OracleTable oracleTable = create("c0 INT, v INT");
        Table table = oracleTable.open();
        BucketId bucket = new BucketId(BinaryRow.EMPTY, 0);
        List<DataFileMeta> files = new ArrayList<>();
        List<List<Object>> expected = new ArrayList<>(ImmutableList.of(row(0, 1000), row(2000, 1000)));
        for (int run = 1; run <= 1000; run++) {
            RollingFileWriter writer = RollingFileWriter.keyFiles(table.files(), bucket, 0, FileSource.APPEND);
            long sequence = 3L * run;
            writer.write(BlockValues.toPage(
                    ImmutableList.of(INTEGER, INTEGER, BIGINT, TINYINT),
                    ImmutableList.of(row(0, run, sequence, (byte) 0), row(run, run, sequence + 1, (byte) 0), row(2000, run, sequence + 2, (byte) 0))));
            files.addAll(writer.finish());
            expected.add(row(run, run));
        }
        new Committer(table, CommitHooks.NONE).insert(Optional.empty(), ImmutableList.of(BucketChange.ofWrite(bucket, 1, FileChanges.adding(files))));

        assertThat(server.query("TABLE " + oracleTable.name())).isEqualTo(TextRows.of(expected));
        server.execute("ALTER TABLE %s EXECUTE compact".formatted(oracleTable.name()));
        assertThat(oracleTable.read()).isEqualTo(TextRows.of(expected));
    }

    void deepestType()
            throws SQLException
    {
        String value = "CAST(ARRAY[]  AS %s)".formatted(nestedType(Limits.MAX_TYPE_NESTING));
        server.execute("CREATE TABLE deepest AS SELECT %s v".formatted(value));
        assertThat(server.query("SELECT cardinality(v) FROM deepest")).containsExactly("0");
        assertThat(oracle.table("deepest").read()).containsExactly("[]");
    }

    void tooManyOrTooLargeRuns()
            throws IOException
    {
        OracleTable table = create("c0 INT, v BYTES").insert(row(1, randomBytes(400_000)));
        ManifestEntry entry = Forgery.onlyEntry(table);
        Path bucket = table.directory().resolve("bucket-0");
        List<ManifestEntry> copies = new ArrayList<>();
        for (int copy = 0; copy <= Limits.MAX_OPEN_RUNS; copy++) {
            copies.add(Forgery.moved(entry, copy + ".parquet", Optional.empty()));
            Files.createLink(bucket.resolve(copy + ".parquet"), bucket.resolve(entry.file().fileName()));
        }
        Forgery.replaceFiles(table, copies, ImmutableList.of());
        assertRefused("TABLE " + table.name(), table.name(), "has 5001 sorted runs", "compact");

        // More than the heap
        Forgery.replaceFiles(table, copies.subList(0, 2000), ImmutableList.of());
        assertRefused("TABLE " + table.name(), "exceeded per-node memory limit");
    }

    void tooLargeMetadata()
            throws IOException
    {
        OracleTable table = create("c0 INT").insert(row(1));
        Snapshot snapshot = table.open().snapshots().latest().orElseThrow();
        for (String name : ImmutableList.of("manifest/" + snapshot.deltaManifestList().fileName(), "snapshot/snapshot-1", "schema/schema-0")) {
            try (RandomAccessFile file = new RandomAccessFile(table.directory().resolve(name).toFile(), "rw")) {
                file.setLength(3L << 30);
            }
            assertRefused("TABLE " + table.name(), table.name(), name, "it has 3221225472 bytes, and the limit is");
        }
    }

    void tooLargeHashIndex()
            throws IOException, SQLException
    {
        OracleTable table = oracle.table("hashes");
        server.execute("CREATE TABLE hashes WITH (primary_key = ARRAY['k'], bucket = '-1') AS SELECT 1 k");
        ManifestEntry entry = Forgery.onlyEntry(table);
        IndexFileMeta index = new IndexFileMeta(IndexFileMeta.HASH, "index-0", 240_000_000, 60_000_000, ImmutableList.of(), Optional.empty());
        Forgery.replaceFiles(table, ImmutableList.of(entry), ImmutableList.of(new IndexManifestEntry(entry.bucket(), index)));
        assertRefused("INSERT INTO hashes SELECT CAST(k AS integer) FROM " + keys(100_000), "test.hashes", "Not enough memory for the hash index");
    }

    void tooLargeSchema()
            throws IOException
    {
        assertRefused("CREATE TABLE deep (v %s)".formatted(nestedType(Limits.MAX_TYPE_NESTING + 1)), "test.deep", "nested deeper than the limit of 64");
        assertRefused(IntStream.rangeClosed(0, Limits.MAX_COLUMNS).mapToObj("c%s int"::formatted).collect(joining(", ", "CREATE TABLE wide (", ")")), "test.wide", "10001 columns, and the limit is 10000");

        OracleTable table = create("c0 INT, v STRING");
        Path schema = table.directory().resolve("schema/schema-0");
        String json = Files.readString(schema);
        for (String type : ImmutableList.of("\"INT%s\"".formatted(" ARRAY".repeat(100_000)), "{\"type\": \"ARRAY\", \"element\": ".repeat(100_000) + "\"INT\"" + "}".repeat(100_000))) {
            Files.writeString(schema, json.replace("\"STRING\"", type));
            assertRefused("TABLE " + table.name(), table.name(), "schema-0", "nest");
        }
    }

    private OracleTable create(String columns)
    {
        return oracle.createTable(SharedCluster.uniqueName("limits"), columns, "primary-key=c0", "bucket=1", "write-only=true");
    }

    private void assertRefused(String sql, String... messageParts)
    {
        assertThatThrownBy(() -> server.execute(sql)).isInstanceOf(SQLException.class).hasMessageContainingAll(messageParts);
    }

    private static String nestedType(int depth)
    {
        return "array(".repeat(depth) + "integer" + ")".repeat(depth);
    }

    private static byte[] randomBytes(int count)
    {
        byte[] bytes = new byte[count];
        new Random(count).nextBytes(bytes);
        return bytes;
    }
}

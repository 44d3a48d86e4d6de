package dev.trinopaimon.product.ddl;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.testing.OracleTable;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static dev.trinopaimon.product.ddl.Sql.assertAlterRefused;
import static dev.trinopaimon.product.ddl.Sql.assertBothRead;
import static dev.trinopaimon.product.ddl.Sql.assertRefused;
import static dev.trinopaimon.product.ddl.Sql.assertReplays;
import static dev.trinopaimon.product.ddl.Sql.create;
import static dev.trinopaimon.product.ddl.Sql.execute;
import static dev.trinopaimon.product.ddl.Sql.oracle;
import static dev.trinopaimon.product.ddl.Sql.query;
import static dev.trinopaimon.product.ddl.Sql.race;
import static dev.trinopaimon.product.ddl.Sql.replay;
import static io.trino.spi.StandardErrorCode.DIVISION_BY_ZERO;
import static io.trino.spi.StandardErrorCode.INVALID_DEFAULT_COLUMN_VALUE;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.TABLE_ALREADY_EXISTS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

final class TestCreateTable
{
    @Test
    void testCodecMustSuitTheFormat()
    {
        assertRefused("CREATE TABLE misfit (k integer) WITH (file_format = 'orc', file_compression = 'gzip')", INVALID_TABLE_PROPERTY, "gzip");
        assertAlterRefused(create("(k integer) WITH (file_compression = 'gzip')"), "SET PROPERTIES file_format = 'orc'", INVALID_TABLE_PROPERTY, "gzip");
    }

    @Test
    void testPropertiesAreStoredInPaimonsSpelling()
    {
        OracleTable table = create(
                """
                (id bigint COMMENT 'key', day date, amount decimal(12, 2) NOT NULL, visits bigint) COMMENT 'orders'
                WITH (primary_key = ARRAY['ID', 'day'], partitioned_by = ARRAY['day'], bucket = '4', merge_engine = 'AGGREGATE',
                    file_format = 'ORC', changelog_producer = 'FULL_COMPACTION', write_only = 'TRUE', target_file_size = '256MB',
                    extra_properties = MAP(ARRAY['fields.Visits.aggregate-function', 'sink.parallelism'], ARRAY['sum', '2']))
                """);
        Schema schema = table.paimon().schema().toSchema();
        assertThat(schema.options()).containsAllEntriesOf(Map.of(
                "bucket", "4",
                "merge-engine", "aggregation",
                "file.format", "orc",
                "changelog-producer", "full-compaction",
                "write-only", "true",
                "target-file-size", "256MB",
                "fields.visits.aggregate-function", "sum",
                "sink.parallelism", "2"));
        assertThat(schema.primaryKeys()).containsExactly("id", "day");
        assertThat(schema.partitionKeys()).containsExactly("day");
        assertThat(schema.comment()).isEqualTo("orders");
        assertThat(schema.rowType().asSQLString()).isEqualTo("ROW<`id` BIGINT NOT NULL COMMENT 'key', `day` DATE NOT NULL, `amount` DECIMAL(12, 2) NOT NULL, `visits` BIGINT> NOT NULL");

        LocalDate day = LocalDate.of(2024, 1, 2);
        table.insert(row(1L, day, new BigDecimal("1.50"), 2L)).insert(row(1L, day, new BigDecimal("2.50"), 3L));
        assertBothRead(table, "1|2024-01-02|2.50|5");
    }

    @Test
    void testTypes()
    {
        OracleTable table = create("(a varchar, b varchar(0), c char(3), d timestamp(12), e timestamp(3) with time zone, f array(row(x time(12), y map(real, varbinary))))");
        assertThat(table.paimon().rowType().getFieldTypes()).map(Object::toString).containsExactly(
                "STRING", "STRING", "CHAR(3)", "TIMESTAMP(9)", "TIMESTAMP(3) WITH LOCAL TIME ZONE", "ARRAY<ROW<`x` TIME(9), `y` MAP<FLOAT, BYTES>>>");
        assertThat(table.paimon().schema().highestFieldId()).isEqualTo(7);
        assertRefused("CREATE TABLE never (a uuid)", NOT_SUPPORTED, "uuid");
        assertRefused("CREATE TABLE never (a row(integer))", NOT_SUPPORTED, "name");
    }

    @Test
    void testRefusedDefinitionsNameTheProperty()
    {
        Map<String, String> cases = ImmutableMap.<String, String>builder()
                .put("primary_key = ARRAY['missing']", "primary_key")
                .put("primary_key = ARRAY['k', 'k']", "primary_key")
                .put("primary_key = ARRAY[NULL]", "primary_key")
                .put("primary_key = ARRAY['k'], partitioned_by = ARRAY['k']", "primary_key")
                .put("partitioned_by = ARRAY['a']", "partitioned_by")
                .put("bucket = 'many'", "bucket")
                .put("bucket = '2'", "bucket_key")
                .put("primary_key = ARRAY['k'], bucket = '2', bucket_key = 'v'", "bucket_key")
                .put("primary_key = ARRAY['v'], bucket = '2', bucket_function_type = 'mod'", "bucket_function_type")
                .put("merge_engine = 'newest'", "merge_engine")
                .put("file_format = 'csv'", "file_format")
                .put("file_compression = 'zsdt'", "file_compression")
                .put("changelog_producer = 'input'", "changelog_producer")
                .put("data_file_path_directory = '../other'", "data_file_path_directory")
                .put("scan_fallback_branch = 'missing'", "scan_fallback_branch")
                .put("primary_key = ARRAY['k'], merge_engine = 'aggregation', extra_properties = MAP(ARRAY['fields.v.aggregate-function'], ARRAY['sum'])", "aggregate function 'sum' for column 'v'")
                .put("extra_properties = MAP(ARRAY['path'], ARRAY['/elsewhere'])", "path")
                .put("extra_properties = MAP(ARRAY['merge_engine'], ARRAY['first-row'])", "merge-engine")
                .put("write_only = 'true', extra_properties = MAP(ARRAY['write-only'], ARRAY['false'])", "write-only")
                .put("extra_options = ARRAY[ARRAY['key']]", "extra_options")
                .buildOrThrow();
        String name = uniqueName("refused");
        cases.forEach((properties, named) -> assertRefused("CREATE TABLE %s (k integer, v varchar, a array(integer)) WITH (%s)".formatted(name, properties), INVALID_TABLE_PROPERTY, named));
        assertRefused("CREATE TABLE %s (rowkind integer)".formatted(name), INVALID_TABLE_PROPERTY, "rowkind");
        assertRefused("CREATE TABLE %s (k integer, _key_k integer) WITH (primary_key = ARRAY['k'])".formatted(name), INVALID_TABLE_PROPERTY, "_key_k");
        assertThat(oracle().table(name).directory()).doesNotExist();
    }

    @Test
    void testBinaryPartitionColumn()
    {
        OracleTable table = create("(p varbinary, v integer) WITH (partitioned_by = ARRAY['p'])");
        table.insert(row("ab".getBytes(UTF_8), 1));
        assertBothRead(table, "6162|1");
        assertRefused("CREATE TABLE never (p varbinary, v integer) WITH (partitioned_by = ARRAY['p'], partition_legacy_name = 'true')", INVALID_TABLE_PROPERTY, "partition_legacy_name");
    }

    @Test
    void testBothEnginesFillInTheSameDefaults()
    {
        OracleTable table = create(
                """
                (k integer, a boolean DEFAULT true, b tinyint DEFAULT -7, c bigint DEFAULT 0x1_0, d real DEFAULT 1.5, e double DEFAULT 1e-3,
                    f decimal(20, 2) DEFAULT -12.3, g varchar DEFAULT '''it''s''', h varbinary DEFAULT X'c3a9', i date DEFAULT DATE '1969-12-31',
                    j time(3) DEFAULT TIME '01:02:03.4', l timestamp(6) DEFAULT TIMESTAMP '2020-01-02 03:04:05.123456',
                    m timestamp(3) with time zone DEFAULT TIMESTAMP '2020-01-02 03:04 Asia/Kolkata', n varchar DEFAULT '', o integer DEFAULT NULL)
                """);
        List<Object> nulls = new ArrayList<>(Collections.nCopies(15, null));
        nulls.set(0, 1);
        table.insert(nulls);
        execute("INSERT INTO %s (k) VALUES 2".formatted(table.name()));
        String defaults = "|true|-7|16|1.5|0.001|-12.30|'it's'|c3a9|1969-12-31|01:02:03.400|2020-01-02T03:04:05.123456|2020-01-01T21:34:00Z||null";
        assertBothRead(table, "1" + defaults, "2" + defaults);
        assertReplays(table);
        assertRefused("CREATE TABLE never (a varbinary DEFAULT X'ff')", INVALID_DEFAULT_COLUMN_VALUE, "UTF-8");
    }

    @Test
    void testShowCreateTableReplays()
    {
        Schema.Builder schema = Schema.newBuilder()
                .column("id", DataTypes.BIGINT(), "it's the key")
                .column("the day", DataTypes.DATE())
                .column("n", DataTypes.INT(), null, "5")
                .column("version", DataTypes.TIMESTAMP(4).notNull())
                .column("tags", DataTypes.MAP(DataTypes.VARCHAR(8), DataTypes.ARRAY(DataTypes.CHAR(2))))
                .comment("made by Flink");
        assertReplays(oracle().createTable(
                uniqueName("flink"),
                schema,
                "primary-key=id,the day",
                "partition=the day",
                "bucket=3",
                "bucket-key=id",
                "merge-engine=partial-update",
                "fields.version.sequence-group=n,tags",
                "fields.n.aggregate-function=sum",
                "snapshot.time-retained=7d",
                "schema.0.watermark.strategy.expr=`version` - INTERVAL '5' SECOND"));
    }

    @Test
    void testShowCreateTableOfMixedCaseColumns()
    {
        OracleTable table = oracle().createTable(uniqueName("mixed"), "Id INT, Total INT", "primary-key=Id", "bucket=2", "bucket-key=Id", "merge-engine=aggregation", "fields.Total.aggregate-function=sum");
        OracleTable copy = replay(table).insert(row(1, 2)).insert(row(1, 3));
        assertThat(copy.paimon().options()).containsEntry("bucket-key", "id");
        assertBothRead(copy, "1|5");
    }

    @Test
    void testFailedCreateTableAsLeavesNothing()
            throws IOException
    {
        String schema = uniqueName("failed");
        execute("CREATE SCHEMA " + schema);
        execute("CREATE TABLE %s.kept AS SELECT 1 a".formatted(schema));
        for (String statement : List.of("CREATE TABLE %s.fresh", "CREATE OR REPLACE TABLE %s.kept")) {
            assertRefused(statement.formatted(schema) + " AS SELECT 1 / (nationkey - 20) b FROM tpch.tiny.nation", DIVISION_BY_ZERO, "zero");
        }
        assertThat(query("SHOW TABLES FROM " + schema)).containsExactly("kept");
        assertThat(oracle().table(schema, "kept").read()).containsExactly("1");
        try (Stream<Path> files = Files.walk(oracle().warehouse().resolve(schema + ".db"))) {
            assertThat(files.filter(file -> file.endsWith("schema-0"))).hasSize(1);
        }
        execute("DROP SCHEMA %s CASCADE".formatted(schema));
    }

    @Test
    void testOneOfRacingCreationsWins()
    {
        String name = uniqueName("raced");
        List<Runnable> creations = IntStream.range(0, 4).<Runnable>mapToObj(index -> () -> execute("CREATE TABLE %s AS SELECT %s c%2$s".formatted(name, index))).toList();
        assertThat(race(creations, TABLE_ALREADY_EXISTS)).isEqualTo(1);
        OracleTable table = oracle().table(name);
        assertBothRead(table, table.paimon().rowType().getFieldNames().getFirst().substring(1));
    }
}

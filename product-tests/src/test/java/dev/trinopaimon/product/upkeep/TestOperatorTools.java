package dev.trinopaimon.product.upkeep;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.product.ddl.Sql;
import dev.trinopaimon.product.read.FileAccesses;
import dev.trinopaimon.product.read.ScanCounters;
import io.trino.Session;
import io.trino.spi.QueryId;
import io.trino.spi.security.Identity;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.LongStream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_MISSING_FILE;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static io.trino.spi.StandardErrorCode.INVALID_ANALYZE_PROPERTY;
import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;
import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;
import static io.trino.spi.StandardErrorCode.NOT_FOUND;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static io.trino.testing.TestingAccessControlManager.TestingPrivilegeType.SELECT_COLUMN;
import static io.trino.testing.TestingAccessControlManager.privilege;
import static org.assertj.core.api.Assertions.assertThat;

final class TestOperatorTools
{
    private final SharedCluster cluster = SharedCluster.get();

    @Test
    void testSnapshotsNameTheirStatements()
    {
        OracleTable table = Sql.create("WITH (primary_key = ARRAY['k'], bucket = '1', write_only = 'true') AS SELECT * FROM (VALUES (1, 1), (2, 2)) t (k, v)");
        for (String statement : ImmutableList.of(
                "INSERT INTO %s VALUES (3, 3)",
                "UPDATE %s SET v = 0 WHERE k = 1",
                "DELETE FROM %s WHERE k = 2",
                "MERGE INTO %s USING (VALUES 1, 7) s (id) ON k = id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (id, 0)",
                "ALTER TABLE %s EXECUTE compact")) {
            Sql.execute(statement.formatted(table.name()));
        }
        QueryId truncate = cluster.runner().executeWithPlan(cluster.session(), "TRUNCATE TABLE " + table.name()).queryId();
        List<String> operations = ImmutableList.of("1|CREATE_TABLE_AS_SELECT", "2|WRITE", "3|UPDATE", "4|DELETE", "5|MERGE", "6|null", "7|TRUNCATE");
        assertThat(Sql.query("SELECT snapshot_id, operation FROM \"%s$snapshots\" WHERE query_user = 'user' AND writer_version LIKE 'trino-paimon-%%'".formatted(table.name()))).isEqualTo(operations);
        assertThat(LongStream.rangeClosed(1, 7).mapToObj(id -> id + "|" + table.paimon().snapshot(id).operation())).isEqualTo(operations);
        assertThat(Sql.query("SELECT snapshot_id FROM \"%s$snapshots\" WHERE query_id = '%s'".formatted(table.name(), truncate))).containsExactly("7");
    }

    @Test
    void testPartitionValuesAreTyped()
    {
        OracleTable table = create("Day DATE, c CHAR(3), v INT", "partition=Day,c").insert(row(LocalDate.of(2026, 1, 31), "a ", 1), row(null, null, 2));
        for (String report : ImmutableList.of("partitions", "buckets", "files", "health")) {
            assertThat(Sql.query("SELECT v FROM %1$s JOIN \"%1$s$%2$s\" r ON r.partition_values.day = day WHERE r.partition_values.c = 'a' AND month(day) = 1".formatted(table.name(), report))).as(report).containsExactly("1");
        }
    }

    @Test
    void testConsumers()
            throws IOException
    {
        OracleTable table = create("k INT").insert(row(1)).insert(row(2));
        Metrics.of(table, "reset_consumer('it''s', 2)");
        assertThat(table.paimon().consumerManager().consumers()).isEqualTo(ImmutableMap.of("it's", 2L));
        Sql.assertAlterRefused(table, "EXECUTE reset_consumer('job', 9)", INVALID_ARGUMENTS, "snapshot 9");
        Sql.assertAlterRefused(table, "EXECUTE reset_consumer('../../x', 1)", INVALID_PROCEDURE_ARGUMENT, "consumer_id");
        Sql.assertAlterRefused(table, "EXECUTE reset_consumer('other')", NOT_FOUND, "no consumer 'other'");
        Metrics.of(table, "reset_consumer(consumer_id => 'it''s')");
        assertThat(table.paimon().consumerManager().consumers()).isEmpty();
    }

    @Test
    void testTagsBranchesAndTimes()
    {
        OracleTable table = create("k INT").insert(row(1));
        table.paimon().createTag("first", 1);
        Sql.alter(table, "ADD COLUMN later int");
        table.insert(row(2, 2));
        Sql.execute("CREATE BRANCH past WITH (tag = 'first') IN TABLE " + table.name());
        Sql.assertBothRead(table, "1|null", "2|2");
        assertThat(Sql.query("TABLE \"%s$branch_past\"".formatted(table.name()))).containsExactly("1").isEqualTo(cluster.oracle().table(table.name() + "$branch_past").read());
        Sql.assertRefused("CREATE BRANCH other WITH (tag = 'none') IN TABLE " + table.name(), NOT_FOUND, "no tag 'none'");

        assertThat(Metrics.of(table, "expire_tags(older_than => TIMESTAMP '2001-01-01 00:00:00')")).isEmpty();
        assertThat(Metrics.of(table, "expire_tags(older_than => current_timestamp + INTERVAL '1' MINUTE)")).containsEntry("expired_tags_count", 1L);
        assertThat(table.paimon().tagManager().allTagNames()).containsExactly("branch-past");

        Metrics.of(table, "rollback_to_timestamp(from_unixtime_nanos(%s000000))".formatted(table.paimon().snapshot(2).timeMillis() - 1));
        Sql.assertBothRead(table, "1|null");
    }

    @Test
    void testLostFileIsGivenUp()
            throws IOException
    {
        OracleTable table = create("k INT", "deletion-vectors.enabled=true").insert(row(1), row(2));
        Sql.execute("DELETE FROM %s WHERE k = 1".formatted(table.name()));
        Files.delete(Path.of(URI.create(getOnlyElement(Sql.query("SELECT file_path FROM \"%s$files\"".formatted(table.name()))))));
        table.insert(row(3));
        Sql.assertRefused("TABLE " + table.name(), PAIMON_MISSING_FILE, table.name());
        assertThat(Metrics.of(table, "remove_unexisting_files(dry_run => true)")).isEqualTo(ImmutableMap.of("lost_data_files_count", 1L, "lost_records_count", 2L));
        assertThat(Metrics.of(table, "remove_unexisting_files")).containsEntry("removed_data_files_count", 1L);
        Sql.assertBothRead(table, "3");
    }

    @Test
    void testIndexesAreBuiltForOldFiles()
    {
        for (String kind : ImmutableList.of("bucket=-1", "primary-key=p,k bucket=1 deletion-vectors.enabled=true")) {
            OracleTable table = create("p INT, k INT, v INT", ("partition=p " + kind).split(" ")).insert(row(1, 1, 1), row(1, 2, 9), row(2, 1, 1), row(2, 2, 9))
                    .alter(SchemaChange.setOption("file-index.bitmap.columns", "v"));
            assertThat(Metrics.of(table, "rewrite_file_index WHERE p = 1")).containsEntry("rewritten_data_files_count", 1L);
            assertThat(ScanCounters.of("SELECT count(*) FROM %s WHERE v = 5".formatted(table.name()), "filesOpened", "0")).isEqualTo(1);
            assertThat(Metrics.of(table, "rewrite_file_index")).containsEntry("rewritten_data_files_count", 1L);
            assertThat(Metrics.of(table, "rewrite_file_index")).isEmpty();
            assertThat(table.read()).hasSize(4);
        }
    }

    @Test
    void testIcebergsNames()
    {
        OracleTable table = create("k INT").insert(row(1)).insert(row(2));
        assertThat(Metrics.of(table, "optimize(file_size_threshold => '10 b')")).isEmpty();
        assertThat(Metrics.of(table, "optimize(file_size_threshold => '1.5MB')")).containsEntry("rewritten_data_files_count", 2L);
        assertThat(Metrics.of(table, "optimize_manifests")).containsEntry("manifests_after_count", 1L);
        Sql.assertBothRead(table, "1", "2");
    }

    @Test
    void testAnalyzeOfChosenColumnsKeepsTheOthers()
    {
        OracleTable table = create("a STRING, B STRING").insert(row("x", "x"), row("y", "x"));
        Sql.execute("ANALYZE %s WITH (columns = ARRAY['a'])".formatted(table.name()));
        assertThat(table.paimon().statistics().orElseThrow().colStats()).containsOnlyKeys("a");
        Sql.execute("ANALYZE %s WITH (columns = ARRAY['b'])".formatted(table.name()));
        assertThat(Maps.transformValues(table.paimon().statistics().orElseThrow().colStats(), column -> column.distinctCount().orElseThrow())).isEqualTo(ImmutableMap.of("a", 2L, "B", 1L));
        Sql.assertRefused("ANALYZE %s WITH (columns = ARRAY['c'])".formatted(table.name()), INVALID_ANALYZE_PROPERTY, "column 'c'");
    }

    @Test
    void testInferredKeyIsWidened()
    {
        OracleTable table = Sql.create("WITH (primary_key = ARRAY['p', 'k'], partitioned_by = ARRAY['p'], bucket = '4') AS SELECT 'p' p, 'ab' k, 1 v");
        Sql.assertAlterRefused(table, "DROP COLUMN k", NOT_SUPPORTED, "SET DATA TYPE varchar");
        Sql.assertAlterRefused(table, "ALTER COLUMN k SET DATA TYPE varchar(1)", NOT_SUPPORTED, "primary key");
        Sql.alter(table, "ALTER COLUMN k SET DATA TYPE varchar");
        Sql.alter(table, "ALTER COLUMN p SET DATA TYPE varchar(20)");
        Sql.execute("INSERT INTO %s VALUES ('p', 'ab', 2), ('partition', 'a much longer key', 3)".formatted(table.name()));
        table.insert(row("partition", "a much longer key", 4));
        Sql.assertBothRead(table.compact(), "p|ab|2", "partition|a much longer key|4");
    }

    @Test
    void testWholeCatalog()
            throws IOException
    {
        String schema = uniqueName("whole");
        Sql.execute("CREATE SCHEMA " + schema);
        for (String name : ImmutableList.of("broken", "hidden", "sound")) {
            cluster.oracle().createTable(schema, name, Schema.newBuilder().column("p", DataTypes.INT()).column("v", DataTypes.INT()).partitionKeys("p").option("s3.secret-key", "s3cr3t").build()).insert(row(1, 1), row(1, 2));
        }
        Files.writeString(cluster.oracle().table(schema, "broken").directory().resolve("schema/schema-0"), "junk");
        Session analyst = Session.builder(cluster.session()).setIdentity(Identity.ofUser("analyst")).build();
        BiFunction<String, String, List<String>> query = (columns, table) -> TextRows.of(SharedCluster.rows(cluster.execute(analyst, "SELECT table_name, %s FROM sys.%s WHERE database_name = '%s'".formatted(columns, table, schema))));
        cluster.runner().getAccessControl().deny(privilege("analyst", "hidden", SELECT_COLUMN));
        try {
            assertThat(query.apply("partition, verdict, detail LIKE '%schema-0%'", "health")).containsExactly("broken|null|UNREADABLE|true", "sound|p=1|HEALTHY|null");
            assertThat(query.apply("table_type, partitioned, primary_key, record_count, error IS NULL", "tables")).containsExactly("broken|null|null|null|null|false", "sound|table|true|false|2|true");
            assertThat(query.apply("partition_name, file_count, done", "partitions")).containsExactly("broken|null|null|null", "sound|p=1|1|false");
            assertThat(query.apply("key, value", "all_table_options")).containsExactly("broken|null|null", "sound|s3.secret-key|***");
        }
        finally {
            cluster.runner().getAccessControl().reset();
        }
        assertThat(FileAccesses.of("SELECT verdict FROM sys.health WHERE database_name = '%s' AND table_name = 'sound'".formatted(schema)).matching(".*/(hidden|broken)/.*")).isEmpty();
        Sql.assertRefused("TABLE sys.catalog_options", PERMISSION_DENIED, "catalog-options-table.enabled");
        Sql.assertRefused("CALL system.register_table('test', 'any', '/any')", PERMISSION_DENIED, "paimon.register-table-procedure.enabled");
        Sql.assertRefused("CALL system.unregister_table('%s', 'sound')".formatted(schema), NOT_SUPPORTED, "Hive or REST catalog");
        Sql.execute("DROP SCHEMA %s CASCADE".formatted(schema));
    }

    private static OracleTable create(String columns, String... options)
    {
        return Sql.oracle().createTable(uniqueName("tools"), columns, options);
    }
}

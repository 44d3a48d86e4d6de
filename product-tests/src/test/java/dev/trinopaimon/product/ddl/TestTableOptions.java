package dev.trinopaimon.product.ddl;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.codec.SchemaJson;
import dev.trinopaimon.format.schema.SchemaEditor;
import dev.trinopaimon.format.testing.OracleTable;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static dev.trinopaimon.product.ddl.Sql.alter;
import static dev.trinopaimon.product.ddl.Sql.assertAlterRefused;
import static dev.trinopaimon.product.ddl.Sql.assertBothRead;
import static dev.trinopaimon.product.ddl.Sql.assertRefused;
import static dev.trinopaimon.product.ddl.Sql.create;
import static dev.trinopaimon.product.ddl.Sql.execute;
import static dev.trinopaimon.product.ddl.Sql.oracle;
import static dev.trinopaimon.product.ddl.Sql.query;
import static dev.trinopaimon.product.ddl.Sql.replay;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static org.assertj.core.api.Assertions.assertThat;

final class TestTableOptions
{
    @Test
    void testValuesAreCheckedWhereverSqlSetsThem()
    {
        OracleTable table = create("(k bigint)");
        ImmutableMap.of(
                "tag_automatic_creation = 'daily'", "expected one of none, process-time, watermark, batch",
                "extra_properties = MAP(ARRAY['sink.parallelism'], ARRAY['many'])", "expected an integer",
                "extra_options = ARRAY[ARRAY['snapshot.expire.clean-empty-directories', 'yes']]", "expected true or false",
                "extra_options = ARRAY[ARRAY['Write-Only', 'true']]", "Paimon spells 'Write-Only' as 'write-only'",
                "extra_options = ARRAY[ARRAY['log.scan', 'compacted-full']]", "cannot be stored in a table",
                "partition_timestamp_pattern = '$k'", "names no partition column in '$k'",
                "partition_expiration_time = '30'", "'30': expected a number with a unit, such as '30 d'").forEach((property, message) -> {
            assertRefused("CREATE TABLE never (k bigint) WITH (%s)".formatted(property), INVALID_TABLE_PROPERTY, message);
            assertAlterRefused(table, "SET PROPERTIES " + property, INVALID_TABLE_PROPERTY, message);
        });

        alter(table, "SET PROPERTIES target_file_size = '1.5GB', snapshot_time_retained = '1.5h', sort_engine = 'MIN_HEAP'");
        assertThat(table.paimon().options()).containsAllEntriesOf(Map.of("target-file-size", "1536 mb", "snapshot.time-retained", "90 min", "sort-engine", "min-heap"));
    }

    @Test
    void testStoredBadValuesReadAndCanBeRepaired()
            throws IOException
    {
        OracleTable table = oracle().createTable(uniqueName("bad"), "k INT NOT NULL, v INT", "primary-key=k", "bucket=1").insert(row(1, 1));

        Path schemaFile = table.directory().resolve("schema/schema-1");
        Map<String, String> options = new HashMap<>(table.open().schema().options());
        options.putAll(Map.of("tag.automatic-creation", "daily", "file.compression.zstd-level", "high", "ignore-update-before", "yes", "dynamic-bucket.initial-buckets", "some", "changelog.time-retained", "30"));
        SchemaEditor editor = new SchemaEditor(table.open());
        editor.setOptions(options);
        Files.writeString(schemaFile, SchemaJson.write(editor.build()));

        assertThat(query("SELECT * FROM " + table.name())).containsExactly("1|1");
        assertRefused("INSERT INTO %s VALUES (2, 2)".formatted(table.name()), INVALID_TABLE_PROPERTY, "Invalid value", "SET PROPERTIES");
        // An old fault excuses no new one
        assertRefused("ALTER TABLE %s SET PROPERTIES parquet_compression = 'xz'".formatted(table.name()), INVALID_TABLE_PROPERTY, "xz");
        for (String repair : List.of("tag_automatic_creation = 'none'", "ignore_update_before = 'false'", "file_compression_zstd_level = DEFAULT", "dynamic_bucket_initial_buckets = DEFAULT")) {
            alter(table, "SET PROPERTIES " + repair);
        }
        execute("INSERT INTO %s VALUES (2, 2)".formatted(table.name()));
        assertBothRead(table.insert(row(3, 3)), "1|1", "2|2", "3|3");
        assertThat(table.paimon().options()).containsEntry("changelog.time-retained", "30");
    }

    @Test
    void testPropertyReplacesItsOldSpelling()
    {
        OracleTable table = oracle().createTable(uniqueName("old"), "k INT", "write.compaction-skip=true");
        alter(table, "SET PROPERTIES write_only = DEFAULT");
        assertThat(table.paimon().coreOptions().writeOnly()).isFalse();
    }

    @Test
    void testOptionsOfOtherEnginesDoNotStopWrites()
    {
        OracleTable table = oracle().createTable(
                uniqueName("others"),
                "k INT NOT NULL, p STRING NOT NULL, t INT",
                "primary-key=k,p",
                "partition=p",
                "bucket=1",
                "tag.automatic-creation=process-time",
                "record-level.expire-time=1 d",
                "record-level.time-field=t",
                "partition.end-input-to-done=true",
                "scan.ignore-lost-files=true");
        execute("INSERT INTO %s VALUES (1, 'a', 2000000000)".formatted(table.name()));
        alter(table, "EXECUTE compact");
        assertBothRead(table, "1|a|2000000000");
    }

    @Test
    void testColumnsInOptionsSurviveReplayAndRename()
    {
        OracleTable table = oracle().createTable(
                uniqueName("named"),
                Schema.newBuilder()
                        .column("Id", DataTypes.INT())
                        .column("Day", DataTypes.STRING())
                        .column("Items", DataTypes.ARRAY(DataTypes.ROW(DataTypes.FIELD(0, "ItemId", DataTypes.INT()), DataTypes.FIELD(1, "Id", DataTypes.INT()))))
                        .column("Info", DataTypes.ROW(DataTypes.FIELD(2, "Tag", DataTypes.STRING())))
                        .primaryKey("Id", "Day")
                        .partitionKeys("Day"),
                "bucket=1",
                "merge-engine=aggregation",
                "fields.Items.aggregate-function=nested_update",
                "fields.Items.nested-key=ItemId",
                "fields.Items.nested-sequence-field=Id",
                "partition.timestamp-pattern=$DayT00",
                "parquet.bloom.filter.enabled#Items.list.element.ItemId=true",
                "orc.column.encoding.direct=Id,Info.Tag");
        OracleTable copy = replay(table);
        assertThat(copy.paimon().options()).containsEntry("partition.timestamp-pattern", "$dayT00").containsEntry("orc.column.encoding.direct", "id,info.tag");
        execute("INSERT INTO %s VALUES (1, 'a', ARRAY[ROW(1, 1)], NULL)".formatted(copy.name()));
        execute("INSERT INTO %s VALUES (1, 'a', ARRAY[ROW(1, 2)], NULL)".formatted(copy.name()));
        assertThat(query("SELECT cardinality(items), items[1].id FROM " + copy.name())).containsExactly("1|2");
        assertThat(copy.read()).isEqualTo(query("SELECT * FROM " + copy.name()));

        alter(table, "RENAME COLUMN info.tag TO label");
        alter(table, "RENAME COLUMN items TO lines");
        alter(table, "RENAME COLUMN id TO k");
        assertThat(table.paimon().options()).containsAllEntriesOf(Map.of(
                "fields.lines.nested-key", "ItemId",
                "fields.lines.nested-sequence-field", "Id",
                "parquet.bloom.filter.enabled#lines.list.element.ItemId", "true",
                "orc.column.encoding.direct", "k,Info.label"));
        assertAlterRefused(copy, "DROP COLUMN items.element.itemid", INVALID_TABLE_PROPERTY, "no field 'itemid'");
    }

    @Test
    void testSecretsAreNeverShown()
    {
        OracleTable table = oracle().createTable(uniqueName("keys"), "k INT", "s3.secret-key=hunter2", "s3.access-key=hunter2", "partition.mark-done-action.http.url=http://me:hunter2@localhost/");
        for (String sql : List.of("SHOW CREATE TABLE %s", "SELECT * FROM \"%s$options\"", "SELECT * FROM \"%s$schemas\"")) {
            assertThat(query(sql.formatted(table.name())).toString()).contains("s3.secret-key", "***").doesNotContain("hunter2");
        }
        for (String sql : List.of("SELECT * FROM %s", "INSERT INTO %s VALUES 1", "DELETE FROM %s WHERE k = 1", "ALTER TABLE %s EXECUTE optimize", "ALTER TABLE %s EXECUTE expire_snapshots", "ANALYZE %s")) {
            assertThat(query("EXPLAIN " + sql.formatted(table.name())).toString()).doesNotContain("hunter2");
        }
        assertThat(replay(table).paimon().options()).doesNotContainKey("s3.secret-key");
        alter(table, "SET PROPERTIES extra_options = ARRAY[ARRAY['s3.secret-key', '***']]");
        assertThat(table.paimon().options()).containsEntry("s3.secret-key", "hunter2");
    }
}

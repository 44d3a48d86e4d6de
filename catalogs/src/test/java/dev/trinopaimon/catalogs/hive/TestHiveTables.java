package dev.trinopaimon.catalogs.hive;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.DataType;
import io.trino.filesystem.Location;
import io.trino.hive.thrift.metastore.FieldSchema;
import io.trino.hive.thrift.metastore.Table;
import org.junit.jupiter.api.Test;

import java.util.Map;
import java.util.Optional;

import static dev.trinopaimon.catalogs.testing.CatalogValues.idSchema;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * The entries that go to a Hive metastore. {@code TestRealLakes} sends them to a real one.
 */
final class TestHiveTables
{
    private static final TableName NAME = new TableName("sales", "orders");
    private static final Location HOME = Location.of("hdfs://lake/sales.db/orders");

    @Test
    void testColumnsHaveTypesThatHiveAccepts()
    {
        Map<String, String> types = ImmutableMap.of(
                "\"BIGINT NOT NULL\"", "bigint",
                "\"DECIMAL(10, 2)\"", "decimal(10,2)",
                "\"CHAR(255)\"", "char(255)",
                "\"CHAR(256)\"", "string",
                "\"VARCHAR(65536)\"", "string",
                "\"TIME(3)\"", "string",
                "\"TIMESTAMP(6) WITH LOCAL TIME ZONE\"", "timestamp",
                "{\"type\": \"MULTISET\", \"element\": \"DATE\"}", "map<date,int>",
                "{\"type\": \"ROW\", \"fields\": [{\"id\": 1, \"name\": \"a\", \"type\": {\"type\": \"ARRAY\", \"element\": \"BYTES\"}}]}", "struct<a:array<binary>>");
        types.forEach((paimon, hive) -> {
            FieldSchema column = HiveTables.columns(ImmutableList.of(new DataField(0, "c", DataType.fromJson(paimon), Optional.of("two\nlines" + "!".repeat(300)), Optional.empty()))).getFirst();
            assertThat(column.getType()).as(paimon).isEqualTo(hive);
            assertThat(column.getComment()).startsWith("two lines").hasSize(255);
        });
    }

    @Test
    void testOptionsCannotChangeWhatTheEntryIs()
    {
        TableSchema first = idSchema(ImmutableMap.of("table_type", "ICEBERG", "paimon_location", "hdfs://elsewhere/t", "removed", "1"));
        Table entry = HiveTables.describe(HiveTables.newTable(NAME, HOME, false, false), first, false, Optional.empty());
        assertThat(entry.getParameters()).containsEntry("table_type", "PAIMON").containsEntry("removed", "1");

        HiveTables.describe(entry, idSchema(ImmutableMap.of()), false, Optional.of(first));
        assertThat(entry.getParameters()).containsEntry("table_type", "PAIMON").doesNotContainKey("removed");
        assertThat(HiveTables.isPaimon(entry)).isTrue();
        assertThat(HiveTables.location(entry)).isEqualTo(HOME.toString());
    }

    @Test
    void testExternalTableNeverOwnsItsFilesAgain()
    {
        TableSchema external = idSchema(ImmutableMap.of("external", "true"));
        Table entry = HiveTables.newTable(NAME, HOME, false, false);
        assertThat(HiveTables.ownsFiles(entry)).isTrue();
        assertThat(HiveTables.ownsFiles(HiveTables.describe(entry, external, false, Optional.empty()))).isFalse();
        assertThat(HiveTables.ownsFiles(HiveTables.describe(entry, idSchema(ImmutableMap.of("external", "false")), false, Optional.of(external)))).isFalse();
    }

    @Test
    void testTableOutsideTheDirectoryOfItsNameIsEnteredAsExternal()
    {
        for (Table entry : ImmutableList.of(HiveTables.newTable(NAME, HOME.sibling("orders-2"), false, false), HiveTables.preparedForRename(HiveTables.newTable(NAME, HOME, true, false)))) {
            assertThat(entry.getTableType()).isEqualTo("EXTERNAL_TABLE");
            assertThat(HiveTables.ownsFiles(entry)).isTrue();
        }
    }
}

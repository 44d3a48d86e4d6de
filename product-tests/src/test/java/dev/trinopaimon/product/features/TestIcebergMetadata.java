package dev.trinopaimon.product.features;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.product.ddl.Sql;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.stream.Stream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Trino's Iceberg connector reads the metadata that both this connector and Paimon's library write.
 */
final class TestIcebergMetadata
{
    @Test
    void testAppendTableThatBothWrite()
            throws IOException
    {
        OracleTable created = Sql.create(
                """
                WITH (partitioned_by = ARRAY['day', 'region'], metadata_iceberg_storage = 'table-location', metadata_iceberg_compaction_max_file_num = '3') AS
                SELECT DATE '2026-01-01' AS day, CAST('eu' AS varchar) AS region, 1 AS k, DECIMAL '-1.50' AS d, TIMESTAMP '2026-01-01 10:00:00.123' AS ts, MAP(ARRAY['x'], ARRAY[CAST(ROW(ARRAY[1]) AS row(a array(integer)))]) AS m
                """);
        // Trino's Iceberg connector opens no path that lacks a scheme
        OracleTable table = new PaimonOracle(Sql.oracle().warehouse(), "file://").table(created.name());
        assertMirrors(table, table.directory());
        LocalDate day = LocalDate.of(2026, 1, 2);
        table.insert(row(day, null, 2, null, null, null), row(day, "us", 3, null, null, null));
        Sql.execute("INSERT INTO %1$s SELECT day, region, k + 10, d, ts, m FROM %1$s".formatted(table.name()));
        Sql.execute("DELETE FROM %s WHERE k = 3".formatted(table.name()));
        Sql.alter(table, "EXECUTE create_tag(name => 'before', snapshot_id => 2)");
        String mirror = assertMirrors(table, table.directory());
        assertThat(Sql.query("SELECT k FROM %s FOR VERSION AS OF 'before'".formatted(mirror))).containsExactly("1", "2", "3");
        assertThat(Sql.query("SELECT k FROM %s WHERE region IS NULL OR (d < 0 AND k > 5 AND day = DATE '2026-01-01')".formatted(mirror))).containsExactly("11", "12", "2");

        // Paimon rewrites our manifests, and we then rewrite its
        table.paimon().newBatchWriteBuilder().newCommit().truncatePartitions(ImmutableList.of(ImmutableMap.of("region", "us")));
        assertThat(Sql.query("SELECT count(*) FROM %s FOR VERSION AS OF BIGINT '1'".formatted(assertMirrors(table, table.directory())))).containsExactly("1");
        Sql.alter(table, "EXECUTE compact");
        Sql.alter(table, "RENAME COLUMN k TO renamed");
        assertMirrors(table, table.directory());
        Sql.alter(table, "EXECUTE rollback_to_snapshot(snapshot_id => 3)");
        assertMirrors(table, table.directory());

        Sql.execute("DELETE FROM %s WHERE renamed = 1".formatted(table.name()));
        Sql.alter(table, "EXECUTE expire_snapshots(retention_threshold => '0s', retain_last => 1)");
        assertMirrors(table, table.directory());
        try (Stream<Path> files = Files.list(table.directory().resolve("metadata"))) {
            assertThat(files.map(file -> file.getFileName().toString()).filter(name -> !name.contains("-m") && !name.startsWith("0-"))).hasSize(3);
        }
    }

    @Test
    void testKeyTableShowsItsLastFullCompaction()
            throws IOException
    {
        OracleTable table = Sql.create("(k integer, v varchar) WITH (primary_key = ARRAY['k'], bucket = '2', metadata_iceberg_storage = 'hadoop-catalog')");
        Path catalog = Sql.oracle().warehouse().resolve("iceberg/test");
        Sql.execute("INSERT INTO %s VALUES (1, 'a'), (2, 'b'), (3, 'c')".formatted(table.name()));
        Sql.alter(table, "EXECUTE compact");
        Sql.execute("UPDATE %s SET v = 'new' WHERE k = 1".formatted(table.name()));
        assertThat(Sql.query("TABLE " + IcebergReader.get().register(table, catalog.resolve(table.name())))).containsExactly("1|a", "2|b", "3|c");
        Sql.alter(table, "EXECUTE compact");
        assertMirrors(table, catalog.resolve(table.name()));

        OracleTable renamed = Sql.oracle().table(uniqueName("renamed"));
        Sql.alter(table, "RENAME TO " + renamed.name());
        assertMirrors(renamed, catalog.resolve(renamed.name()));
        Sql.execute("DROP TABLE " + renamed.name());
        assertThat(catalog).isEmptyDirectory();
    }

    @Test
    void testWhatIcebergWouldMisreadIsRefused()
    {
        String create = "CREATE TABLE unmirrored (k %s) WITH (metadata_iceberg_storage = 'table-location'%s)";
        Sql.assertRefused(create.formatted("integer", ", deletion_vectors_enabled = 'true'"), INVALID_TABLE_PROPERTY, "metadata.iceberg.storage", "deletion-vectors.enabled");
        Sql.assertRefused(create.formatted("timestamp(9)", ""), INVALID_TABLE_PROPERTY, "column 'k' of type TIMESTAMP(9)");
        OracleTable third = Sql.oracle().createTable(uniqueName("third"), "k INT", "metadata.iceberg.storage=table-location", "metadata.iceberg.format-version=3");
        Sql.assertRefused("INSERT INTO %s VALUES 1".formatted(third.name()), NOT_SUPPORTED, "metadata.iceberg.format-version");
    }

    private static String assertMirrors(OracleTable table, Path location)
            throws IOException
    {
        String mirror = IcebergReader.get().register(table, location);
        assertThat(Sql.query("TABLE " + mirror)).isNotEmpty().isEqualTo(table.read());
        return mirror;
    }
}

package dev.trinopaimon.product.guarantees;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.model.ManifestEntry;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.product.ddl.Sql;
import dev.trinopaimon.writer.testing.DirectoryImage;
import io.trino.spi.ErrorCodeSupplier;
import io.trino.spi.StandardErrorCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_METADATA;
import static dev.trinopaimon.format.testing.TextRows.row;
import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;
import static io.trino.spi.StandardErrorCode.INVALID_TABLE_PROPERTY;
import static io.trino.spi.StandardErrorCode.NOT_FOUND;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static io.trino.spi.StandardErrorCode.TABLE_NOT_FOUND;
import static io.trino.testing.assertions.TrinoExceptionAssert.assertTrinoExceptionThrownBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

/**
 * Names of schemas and tables are in {@code TestCatalogNames}.
 */
final class TestPathsStayInside
{
    private static final List<String> PATHS = ImmutableList.of("../../x", "a/../../../x", "/x", "..\\x");

    @Test
    void testPartitionValuesAndColumnNames()
    {
        OracleTable table = Sql.create("(\"../p\" varchar, k integer) WITH (partitioned_by = ARRAY['../p'], partition_default_name = '../../null')");
        List<String> values = ImmutableList.<String>builder().addAll(PATHS).add("..", ".", "%2F..", "a=b?c#d", "file:x").build();
        Sql.execute("INSERT INTO %s VALUES (NULL, 1), %s".formatted(table.name(), values.stream().map("('%s', 1)"::formatted).collect(joining(", "))));

        Sql.assertBothRead(table, Stream.concat(values.stream(), Stream.of("null")).map(value -> value + "|1").toArray(String[]::new));
        assertThat(DirectoryImage.of(table.directory()).files().keySet())
                .filteredOn(file -> file.toString().endsWith(".parquet"))
                .hasSize(values.size() + 1)
                .allMatch(file -> table.directory().relativize(file).getNameCount() == 3);
    }

    @Test
    void testTagsBranchesAndOptions()
    {
        OracleTable table = Sql.create("(k integer)").insert(row(1));
        DirectoryImage before = DirectoryImage.of(table.directory());
        for (String text : ImmutableList.of("x/../../snapshot/snapshot-1", "x/../..")) {
            for (String sql : ImmutableList.of(
                    "ALTER TABLE <t> EXECUTE create_tag(name => '<text>')",
                    "ALTER TABLE <t> EXECUTE drop_tag(name => '<text>')",
                    "ALTER TABLE <t> EXECUTE rollback_to_tag(name => '<text>')",
                    "SELECT * FROM <t> FOR VERSION AS OF '<text>'",
                    "CREATE BRANCH \"<text>\" IN TABLE <t>",
                    "DROP BRANCH \"<text>\" IN TABLE <t>",
                    "SELECT * FROM \"<t>$branch_<text>\"",
                    "ALTER TABLE <t> SET PROPERTIES scan_fallback_branch = '<text>'",
                    "CREATE TABLE <t>_2 WITH (data_file_path_directory = '<text>') AS SELECT 1 k",
                    "CREATE TABLE <t>_2 WITH (data_file_prefix = '<text>') AS SELECT 1 k")) {
                assertTrinoExceptionThrownBy(() -> Sql.execute(sql.replace("<t>", table.name()).replace("<text>", text)))
                        .as(sql)
                        .hasErrorCode(INVALID_ARGUMENTS, NOT_FOUND, TABLE_NOT_FOUND, StandardErrorCode.BRANCH_NOT_FOUND, INVALID_TABLE_PROPERTY)
                        .hasMessageNotContaining("table property");
            }
        }
        assertThat(DirectoryImage.of(table.directory())).isEqualTo(before);
    }

    @Test
    void testStoredDataDirectoryCannotReachAnotherTable()
    {
        OracleTable neighbor = Sql.create("(k integer)").insert(row(1));
        OracleTable table = Sql.oracle().createTable(SharedCluster.uniqueName("paths"), "k INT", "data-file.path-directory=../" + neighbor.name());

        Sql.assertRefused("ALTER TABLE %s EXECUTE remove_orphan_files(retention_threshold => '0s')".formatted(table.name()), INVALID_TABLE_PROPERTY, "data-file.path-directory");
        Sql.assertBothRead(neighbor, "1");
    }

    @Test
    void testManifestCannotReachOutside(@TempDir Path outside)
            throws IOException
    {
        record Case(String fileName, Optional<String> externalPath, ErrorCodeSupplier code) {}

        Path file = outside.resolve("data-0.parquet");
        Path warehouse = Sql.oracle().warehouse();
        for (Case forged : ImmutableList.of(
                new Case("data-0.parquet", Optional.of("file:" + file), PERMISSION_DENIED),
                new Case("data-0.parquet", Optional.of("file:%s/%s".formatted(warehouse, warehouse.relativize(file))), PAIMON_BAD_METADATA),
                new Case("../../../" + warehouse.relativize(file), Optional.empty(), PAIMON_BAD_METADATA))) {
            OracleTable table = Sql.create("(k integer)").insert(row(1));
            ManifestEntry entry = Forgery.onlyEntry(table);
            Files.copy(table.directory().resolve("bucket-0").resolve(entry.file().fileName()), file, StandardCopyOption.REPLACE_EXISTING);
            Forgery.replaceFiles(table, ImmutableList.of(Forgery.moved(entry, forged.fileName(), forged.externalPath())), ImmutableList.of());
            Sql.assertRefused("TABLE " + table.name(), forged.code(), table.name(), "data-0.parquet");

            // Whether these succeed does not matter
            for (String sql : ImmutableList.of("TRUNCATE TABLE %s", "ALTER TABLE %s EXECUTE expire_snapshots(retention_threshold => '0s', retain_last => 1)", "DROP TABLE %s")) {
                catchThrowable(() -> Sql.execute(sql.formatted(table.name())));
                assertThat(file).as(sql).exists();
            }
            assertThat(table.directory()).doesNotExist();
        }
    }
}

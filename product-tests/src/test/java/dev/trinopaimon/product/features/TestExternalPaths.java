package dev.trinopaimon.product.features;

import com.google.common.collect.ImmutableList;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.product.ddl.Sql;
import dev.trinopaimon.writer.testing.DirectoryImage;
import org.apache.paimon.schema.SchemaChange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static org.assertj.core.api.Assertions.assertThat;

final class TestExternalPaths
{
    @Test
    void testFilesGoToTheirPathsAndLeaveWithTheTable()
            throws IOException
    {
        for (String strategy : ImmutableList.of("round-robin", "entropy-inject", "weight-robin', data_file_external_paths_weights = '1,3", "specific-fs', data_file_external_paths_specific_fs = 'FILE")) {
            Path outside = Files.createDirectories(SharedCluster.get().externalDirectory().resolve(uniqueName("data")));
            Path stranger = Files.writeString(outside.resolve("not-ours"), "");
            Path inside = Sql.oracle().warehouse().resolve(uniqueName("data"));
            OracleTable table = Sql.create(
                    """
                    (p varchar, k integer, v integer) WITH (primary_key = ARRAY['p', 'k'], partitioned_by = ARRAY['p'], bucket = '4', changelog_producer = 'input', file_index_bloom_filter_columns = 'v',
                        data_file_external_paths = 'file:%s, file://%s/', data_file_external_paths_strategy = '%s')
                    """.formatted(outside, inside, strategy));
            Sql.execute("INSERT INTO %s VALUES ('a b', 1, 1), ('a b', 2, 1), ('x=y', 1, 1)".formatted(table.name()));
            table.insert(row("a b", 1, 2));
            Sql.alter(table, "EXECUTE compact");
            Sql.alter(table, "EXECUTE expire_snapshots(retention_threshold => '0s', retain_last => 1)");
            Sql.assertBothRead(table, "a b|1|2", "a b|2|1", "x=y|1|1");
            List<String> live = Sql.query("SELECT regexp_replace(file_path, '^file:/*', '/') FROM \"%s$files\"".formatted(table.name()));
            assertThat(dataFiles(outside, inside)).containsExactlyInAnyOrderElementsOf(live).allMatch(file -> file.matches(".*/p=[^/]+/bucket-\\d/" + (strategy.startsWith("entropy") ? "([01]+/){4}" : "") + "[^/]+"));

            Sql.execute("DROP TABLE " + table.name());
            assertThat(dataFiles(outside, inside)).isEmpty();
            assertThat(stranger).exists();
        }
    }

    @Test
    void testPathOutsideTheCatalogIsRefused(@TempDir Path elsewhere)
    {
        OracleTable table = Sql.oracle().createTable(uniqueName("elsewhere"), "k INT", "data-file.external-paths=file://" + elsewhere);
        // Without a strategy, Paimon ignores the paths too
        Sql.execute("INSERT INTO %s VALUES 1".formatted(table.name()));
        table.alter(SchemaChange.setOption("data-file.external-paths.strategy", "round-robin"));
        Sql.assertRefused("INSERT INTO %s VALUES 2".formatted(table.name()), PERMISSION_DENIED, table.name(), "data-file.external-paths", "paimon.external-locations");
        Sql.assertBothRead(table, "1");
        assertThat(elsewhere).isEmptyDirectory();
    }

    private static List<String> dataFiles(Path... roots)
    {
        return Stream.of(roots).filter(Files::exists).flatMap(root -> DirectoryImage.of(root).files().keySet().stream()).map(Path::toString).filter(file -> file.endsWith(".parquet")).toList();
    }
}

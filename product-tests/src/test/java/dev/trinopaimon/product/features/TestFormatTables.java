package dev.trinopaimon.product.features;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.product.ddl.Sql;
import dev.trinopaimon.product.differential.Choices;
import dev.trinopaimon.product.differential.RandomNames;
import dev.trinopaimon.product.differential.UserFileTables;
import dev.trinopaimon.product.read.ScanCounters;
import dev.trinopaimon.writer.testing.DirectoryImage;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.Table;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.Set;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;

final class TestFormatTables
{
    @Test
    void testFilesThatPaimonWrote()
            throws Exception
    {
        for (String options : ImmutableList.of("file.format=parquet", "file.format=orc,format-table.partition-path-only-value=true")) {
            String name = uniqueName("format");
            Path directory = Sql.oracle().table(name).directory();
            UserFileTables.insert(
                    UserFileTables.create(name, "type=format-table," + options, Schema.newBuilder().column("k", DataTypes.INT()).column("p", DataTypes.STRING()).column("day", DataTypes.DATE()).partitionKeys("p", "day")),
                    ImmutableList.of(row(1, "a/b c", LocalDate.of(2026, 1, 2)), row(2, null, LocalDate.of(2026, 1, 3)), row(3, null, LocalDate.of(2026, 1, 3))));
            Path file = DirectoryImage.of(directory).files().keySet().stream().filter(path -> path.toString().contains("b c")).findFirst().orElseThrow();
            Files.move(file, file.resolveSibling("000000_0"));
            Files.writeString(file.resolveSibling("_SUCCESS"), "no data");

            assertThat(SharedCluster.get().read(name)).containsExactly("1|a/b c|2026-01-02", "2|null|2026-01-03", "3|null|2026-01-03");
            assertThat(ScanCounters.of("SELECT count(*), max(day) FROM %s WHERE p IS NULL".formatted(name), "filesOpened", "2|2026-01-03")).isEqualTo(1);
            Set<Path> files = DirectoryImage.of(directory).files().keySet();
            for (String change : ImmutableList.of("INSERT INTO %s VALUES (4, 'x', NULL)", "DELETE FROM %s", "ALTER TABLE %s EXECUTE compact", "ALTER TABLE %s EXECUTE remove_orphan_files(retention_threshold => '0s')")) {
                Sql.assertRefused(change.formatted(name), NOT_SUPPORTED, "'type' = 'format-table'");
            }
            assertThat(DirectoryImage.of(directory).files().keySet()).isEqualTo(files);
        }
    }

    @Test
    void testTextFormatsAreRefused()
            throws Exception
    {
        String name = uniqueName("format");
        UserFileTables.create(name, "type=format-table,file.format=csv", Schema.newBuilder().column("k", DataTypes.INT()));
        Sql.assertRefused("TABLE " + name, NOT_SUPPORTED, "'file.format' = 'csv'");
    }

    @Test
    void testObjectTableOfRandomFiles()
            throws IOException
    {
        Choices choose = new Choices(new Random(15));
        RandomNames names = new RandomNames(choose.random(), false);
        String name = uniqueName("objects");
        Table objects = UserFileTables.create(name, "type=object-table", Schema.newBuilder().column("unused", DataTypes.INT()));
        List<Path> folders = Lists.newArrayList(ImmutableList.of(Sql.oracle().table(name).directory()));
        for (int file = 0; file < 60; file++) {
            if (choose.oneIn(3)) {
                folders.add(Files.createDirectory(choose.of(folders).resolve(names.next())));
            }
            Files.write(choose.of(folders).resolve(choose.of("", "", ".", "_") + names.next()), new byte[choose.between(0, 99)]);
        }

        List<String> theirs = TextRows.of(Lists.transform(UserFileTables.rows(objects), row -> row.subList(0, 4)));
        assertThat(Sql.query("SELECT path, name, length, mtime FROM " + name)).hasSize(60).isEqualTo(theirs);
    }

    @Test
    void testObjectTableListsItsFiles()
            throws Exception
    {
        String name = uniqueName("objects");
        Path directory = Sql.oracle().table(name).directory();
        Table objects = UserFileTables.create(name, "type=object-table", Schema.newBuilder().column("unused", DataTypes.INT()));
        Files.writeString(Files.createDirectories(directory.resolve("a b")).resolve("cat.png"), "12345");
        Files.writeString(directory.resolve("_notes"), "");
        List<List<Object>> theirs = OracleTable.rows(objects.newReadBuilder().withProjection(new int[] {0, 1, 2, 3}));
        assertThat(Sql.query("SELECT path, name, length, mtime FROM " + name)).hasSize(2).isSubsetOf(TextRows.of(theirs));
        assertThat(Sql.query("SELECT path, owner FROM %s WHERE length > 0".formatted(name))).containsExactly("a b/cat.png|null");
        assertThat(Sql.query("SELECT count(*) FROM " + name)).containsExactly("2");
    }
}

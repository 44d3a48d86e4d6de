package dev.trinopaimon.format.catalog;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.schema.SchemaEditor;
import dev.trinopaimon.format.storage.LocalStorage;
import dev.trinopaimon.format.store.ManifestCache;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableEnvironment;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.format.type.ScalarType;
import io.trino.filesystem.Location;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * The interleavings and leftovers that SQL cannot bring about at will.
 */
final class TestFileSystemCatalog
{
    private static final TableName NAME = new TableName(PaimonOracle.DATABASE, "t");

    private static final NewRows NO_ROWS = new NewRows()
    {
        @Override
        public void commit(Table table) {}

        @Override
        public void discard(Table table) {}
    };

    @TempDir
    private Path warehouse;
    private PaimonOracle oracle;
    private Catalog catalog;

    @BeforeEach
    void createCatalog()
    {
        Location location = Location.of("file://" + warehouse);
        oracle = new PaimonOracle(warehouse);
        catalog = new FileSystemCatalog(new TableEnvironment(new LocalStorage(List.of(location), UnaryOperator.identity()), new ManifestCache(0), ZoneOffset.UTC), location);
        catalog.createDatabase(PaimonOracle.DATABASE);
    }

    @Test
    void testStagedTableIsHiddenAndYieldsToRival()
            throws Exception
    {
        Table staged = catalog.stageTable(NAME, schema("ours"), false);
        assertThat(catalog.listTables(PaimonOracle.DATABASE, _ -> true)).isEmpty();
        assertThat(oracle.catalog().listTables(PaimonOracle.DATABASE)).isEmpty();

        OracleTable rival = oracle.createTable("t", "theirs INT").insertAll(List.of(List.of(1)));
        assertThat(catalog.publishTable(staged, NO_ROWS, false)).isFalse();
        assertThat(catalog.createTable(NAME, schema("ours"))).isFalse();
        assertThat(rival.read()).containsExactly("1");

        assertThat(catalog.publishTable(catalog.stageTable(NAME, schema("ours"), false), NO_ROWS, true)).isTrue();
        assertThat(rival.paimon().rowType().getFieldNames()).containsExactly("ours");
    }

    @Test
    void testFailedReplacementRestoresTheOldTable()
    {
        OracleTable old = oracle.createTable("t", "old INT").insertAll(List.of(List.of(1)));
        Table staged = catalog.stageTable(NAME, schema("new"), false);
        catalog.discardTable(staged);
        assertThatThrownBy(() -> catalog.publishTable(staged, NO_ROWS, true)).hasMessageContaining("Cannot create table test.t");
        assertThat(old.read()).containsExactly("1");
    }

    @Test
    void testChangeOfDroppedTableReachesNoSuccessor()
    {
        Table table = oracle.createTable("t", "old INT").open();
        TableSchema next = new SchemaEditor(table).build();
        catalog.dropTable(NAME);
        assertThat(catalog.alterTable(table, next)).isFalse();
        assertThat(catalog.loadTable(NAME)).isEmpty();

        OracleTable successor = oracle.createTable("t", "successor INT");
        assertThat(catalog.alterTable(table, next)).isFalse();
        assertThat(successor.paimon().schema().id()).isEqualTo(0);
    }

    @Test
    void testNewTableAdoptsNoForeignFiles()
            throws IOException
    {
        Path directory = oracle.createTable("t", "p INT, old INT", "partition=p").insertAll(List.of(List.of(1, 1))).directory();
        MoreFiles.deleteRecursively(directory.resolve("schema"), RecursiveDeleteOption.ALLOW_INSECURE);
        MoreFiles.deleteRecursively(directory.resolve("snapshot"), RecursiveDeleteOption.ALLOW_INSECURE);
        Path foreign = Files.createFile(directory.resolve("p=1/000000_0"));
        assertThatThrownBy(() -> catalog.createTable(NAME, schema("new"))).hasMessageContaining("holds files that belong to no table");

        // The rest is what an unfinished CREATE TABLE AS leaves
        Files.delete(foreign);
        assertThat(catalog.createTable(NAME, schema("new"))).isTrue();
    }

    @Test
    void testNewTableAdoptsNoLeftoverSnapshots()
            throws IOException
    {
        Path directory = oracle.createTable("t", "old INT").insertAll(List.of(List.of(1))).directory();
        Files.delete(directory.resolve("schema/schema-0"));
        assertThatThrownBy(() -> catalog.createTable(NAME, schema("new"))).hasMessageContaining("holds files that belong to no table");
        assertThatThrownBy(() -> catalog.stageTable(NAME, schema("new"), false)).hasMessageContaining("holds files that belong to no table");
        assertThat(directory.resolve("snapshot/snapshot-1")).exists();
    }

    @Test
    void testEmptyDirectoriesAreNotInTheWay()
            throws IOException
    {
        Files.createDirectories(oracle.table("t").directory().resolve("p=1/bucket-0"));
        assertThat(catalog.publishTable(catalog.stageTable(NAME, schema("new"), false), NO_ROWS, false)).isTrue();
        assertThat(oracle.table("t").read()).isEmpty();
    }

    @Test
    void testRemovesOnlyAbandonedTables()
            throws IOException
    {
        assertThat(catalog.removeAbandonedTables(PaimonOracle.DATABASE, Instant.MAX, false)).isZero();
        Instant start = Instant.now().minusSeconds(60);
        Instant later = start.plusSeconds(3600);
        Table abandoned = catalog.stageTable(NAME, schema("abandoned"), false);
        Table busy = catalog.stageTable(NAME, schema("busy"), false);
        Files.setLastModifiedTime(Files.createFile(Path.of("/" + busy.paths().root().path(), "data")), FileTime.from(later.plusSeconds(1)));

        // As crashes right after the rename leave them
        StagingArea area = new StagingArea(busy.location().fileSystem(), busy.paths().root().parentDirectory().parentDirectory());
        Location dropped = area.newEntry(StagingArea.Purpose.DROPPED);
        Location replaced = area.newEntry(StagingArea.Purpose.REPLACED);
        busy.location().fileSystem().renameDirectory(oracle.createTable("dropped", "k INT").open().paths().root(), dropped);
        busy.location().fileSystem().renameDirectory(oracle.createTable("replaced", "k INT").open().paths().root(), replaced);

        assertThat(catalog.removeAbandonedTables(PaimonOracle.DATABASE, start, false)).isZero();
        assertThat(catalog.removeAbandonedTables(PaimonOracle.DATABASE, later, true)).isEqualTo(2);
        assertThat(catalog.removeAbandonedTables(PaimonOracle.DATABASE, later, false)).isEqualTo(2);
        assertThat(Path.of("/" + area.directory().path()).toFile().list()).containsExactlyInAnyOrder(busy.paths().root().fileName(), replaced.fileName());
        assertThatThrownBy(() -> catalog.publishTable(abandoned, NO_ROWS, false)).hasMessageContaining("Cannot create table test.t");
        assertThat(catalog.publishTable(busy, NO_ROWS, false)).isTrue();
    }

    private static TableSchema schema(String column)
    {
        return new TableSchema(TableSchema.CURRENT_VERSION, 0, List.of(DataField.of(0, column, ScalarType.STRING)), 0, List.of(), List.of(), Map.of(), Optional.empty(), 0);
    }
}

package dev.trinopaimon.product.ddl;

import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.PaimonOracle;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_METADATA;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static dev.trinopaimon.product.ddl.Sql.alter;
import static dev.trinopaimon.product.ddl.Sql.assertBothRead;
import static dev.trinopaimon.product.ddl.Sql.assertRefused;
import static dev.trinopaimon.product.ddl.Sql.create;
import static dev.trinopaimon.product.ddl.Sql.execute;
import static dev.trinopaimon.product.ddl.Sql.oracle;
import static dev.trinopaimon.product.ddl.Sql.query;
import static io.trino.spi.StandardErrorCode.AMBIGUOUS_NAME;
import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;
import static io.trino.spi.StandardErrorCode.NOT_FOUND;
import static io.trino.spi.StandardErrorCode.SCHEMA_ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.SCHEMA_NOT_EMPTY;
import static io.trino.spi.StandardErrorCode.TABLE_NOT_FOUND;
import static java.util.Locale.ENGLISH;
import static org.assertj.core.api.Assertions.assertThat;

final class TestCatalogNames
{
    @Test
    void testSchemas()
            throws Exception
    {
        String schema = uniqueName("sales");
        execute("CREATE SCHEMA " + schema);
        execute("CREATE TABLE %s.t (a integer)".formatted(schema));
        oracle().table(schema, "t").insert(row(1));
        assertRefused("DROP SCHEMA " + schema, SCHEMA_NOT_EMPTY, schema);

        Path notes = Files.writeString(oracle().warehouse().resolve(schema + ".db/notes.txt"), "not a table");
        assertRefused("DROP SCHEMA %s CASCADE".formatted(schema), SCHEMA_NOT_EMPTY, "notes.txt");
        Files.delete(notes);
        execute("CREATE TABLE %s.t (a integer)".formatted(schema));
        execute("DROP SCHEMA %s CASCADE".formatted(schema));
        assertThat(oracle().catalog().listDatabases()).doesNotContain(schema);
        assertRefused("CREATE TABLE %s.t (a integer)".formatted(schema), NOT_FOUND, schema);
    }

    @Test
    void testRenameAndDrop()
            throws Exception
    {
        OracleTable table = create("(k integer) WITH (primary_key = ARRAY['k'], bucket = '1')").insert(row(1));
        String schema = uniqueName("target");
        execute("CREATE SCHEMA " + schema);
        alter(table, "RENAME TO %s.moved".formatted(schema));
        assertRefused("SELECT * FROM " + table.name(), TABLE_NOT_FOUND, table.name());
        assertThat(oracle().table(schema, "moved").insert(row(2)).read()).containsExactly("1", "2");

        execute("ALTER TABLE %s.moved RENAME TO test.%s".formatted(schema, table.name()));
        assertBothRead(table, "1", "2");
        execute("DROP TABLE " + table.name());
        assertThat(table.directory()).doesNotExist();
        assertThat(oracle().catalog().listTables(PaimonOracle.DATABASE)).doesNotContain(table.name()).noneMatch(name -> name.startsWith("."));
        execute("DROP SCHEMA " + schema);
    }

    @Test
    void testNamesMadeElsewhereAreReachedInLowerCase()
    {
        String schema = uniqueName("Größe 销售");
        OracleTable table = oracle().createTable(schema, "My Täble", schema("aB", "名 前")).insert(row(1, 2));
        String name = "\"%s\".\"my täble\"".formatted(schema.toLowerCase(ENGLISH));
        assertThat(query("SELECT ab, \"名 前\" FROM " + name)).containsExactly("1|2");
        assertThat(query("SHOW TABLES FROM \"%s\"".formatted(schema))).containsExactly("my täble");
        execute("ALTER TABLE %s DROP COLUMN ab".formatted(name));
        assertThat(table.read()).containsExactly("2");

        execute("CREATE OR REPLACE TABLE %s (x integer)".formatted(name));
        assertThat(table.paimon().rowType().getFieldNames()).containsExactly("x");
        execute("DROP SCHEMA \"%s\" CASCADE".formatted(schema));
    }

    @Test
    void testUnusualNamesMadeHere()
    {
        String schema = uniqueName("ü b.c");
        execute("CREATE SCHEMA \"%s\"".formatted(schema));
        for (String name : List.of("订单 1", "a.b", "100%", "a?b#c", "it's")) {
            execute("CREATE TABLE \"%s\".\"%s\" (\"a b\" integer)".formatted(schema, name));
            oracle().table(schema, name).insert(row(1));
            assertThat(query("SELECT \"a b\" FROM \"%s\".\"%s\"".formatted(schema, name))).as(name).containsExactly("1");
        }
        execute("DROP SCHEMA \"%s\" CASCADE".formatted(schema));
    }

    @Test
    void testNamesThatAreNoDirectoryAreRefused()
    {
        OracleTable table = create("(a integer)");
        for (String name : List.of("../../x", "..", "a/b", "a\\b", "a:b", " ", "x".repeat(256))) {
            assertRefused("CREATE SCHEMA \"%s\"".formatted(name), INVALID_ARGUMENTS, "not allowed");
            assertRefused("CREATE TABLE \"%s\" (a integer)".formatted(name), INVALID_ARGUMENTS, "not allowed");
            assertRefused("ALTER TABLE %s RENAME TO \"%s\"".formatted(table.name(), name), INVALID_ARGUMENTS, "not allowed");
        }
        assertRefused("CREATE TABLE \"t$files\" (a integer)", INVALID_ARGUMENTS, "system tables");
        assertRefused("CREATE SCHEMA sys", SCHEMA_ALREADY_EXISTS, "sys");
        assertRefused("DROP TABLE \"../test.db/%s\"".formatted(table.name()), TABLE_NOT_FOUND, "does not exist");
    }

    @Test
    void testNamesThatDifferOnlyInCase()
    {
        String schema = uniqueName("twins");
        oracle().createTable(schema, "Twin", schema("a"));
        oracle().createTable(schema, "twin", schema("a"));
        oracle().createTable(schema, "wide", schema("col", "COL"));
        oracle().createTable(schema, "fine", schema("a"));
        assertRefused("SELECT * FROM %s.twin".formatted(schema), AMBIGUOUS_NAME, "'Twin'", "'twin'");
        assertRefused("DROP TABLE %s.twin".formatted(schema), AMBIGUOUS_NAME, "'Twin'", "'twin'");
        assertRefused("SELECT * FROM %s.wide".formatted(schema), AMBIGUOUS_NAME, "'col'", "'COL'");
        assertRefused("ALTER TABLE %s.wide RENAME COLUMN col TO other".formatted(schema), AMBIGUOUS_NAME, "'col'", "'COL'");
        assertThat(query("SHOW TABLES FROM " + schema)).containsExactly("fine", "twin", "wide");
        assertThat(query("SELECT table_name FROM information_schema.columns WHERE table_schema = '%s'".formatted(schema))).containsExactly("fine");

        String other = uniqueName("pair");
        oracle().createTable(other, "t", schema("a"));
        oracle().createTable(other.toUpperCase(ENGLISH), "t", schema("a"));
        assertRefused("SELECT * FROM %s.t".formatted(other), AMBIGUOUS_NAME, other, other.toUpperCase(ENGLISH));
    }

    @Test
    void testBrokenTableFailsNoListingAndCanBeDropped()
            throws IOException
    {
        String schema = uniqueName("damaged");
        oracle().createTable(schema, "fine", schema("a", "b"));
        for (String name : List.of("broken", "replaced")) {
            Files.writeString(oracle().createTable(schema, name, schema("a")).directory().resolve("schema/schema-0"), "{\"id\":");
        }
        Files.createDirectories(oracle().warehouse().resolve(schema + ".db/no_table/bucket-0"));

        assertThat(query("SHOW TABLES FROM " + schema)).containsExactly("broken", "fine", "replaced");
        assertThat(query("SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = '%s'".formatted(schema))).containsExactly("fine|a", "fine|b");
        assertThat(query("SELECT table_name FROM system.jdbc.columns WHERE table_cat = 'paimon' AND table_schem = '%s'".formatted(schema))).containsExactly("fine", "fine");
        assertThat(query("SELECT table_name FROM system.metadata.table_comments WHERE catalog_name = 'paimon' AND schema_name = '%s'".formatted(schema))).hasSize(3);
        assertRefused("SELECT * FROM %s.broken".formatted(schema), PAIMON_BAD_METADATA, "broken", "schema-0");
        assertRefused("DESCRIBE %s.broken".formatted(schema), PAIMON_BAD_METADATA, "schema-0");

        execute("DROP TABLE %s.broken".formatted(schema));
        execute("CREATE OR REPLACE TABLE %s.replaced (c integer)".formatted(schema));
        assertThat(query("SELECT DISTINCT table_name FROM information_schema.columns WHERE table_schema = '%s'".formatted(schema))).containsExactly("fine", "replaced");
    }

    private static Schema schema(String... columns)
    {
        Schema.Builder schema = Schema.newBuilder();
        Stream.of(columns).forEach(column -> schema.column(column, DataTypes.INT()));
        return schema.build();
    }
}

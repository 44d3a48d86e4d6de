package dev.trinopaimon.product.view;

import dev.trinopaimon.format.testing.OracleTable;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.operation.LocalOrphanFilesClean;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.utils.JsonSerdeUtil;
import org.apache.paimon.view.ViewSchema;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_BAD_METADATA;
import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static dev.trinopaimon.product.ddl.Sql.assertRefused;
import static dev.trinopaimon.product.ddl.Sql.execute;
import static dev.trinopaimon.product.ddl.Sql.oracle;
import static dev.trinopaimon.product.ddl.Sql.query;
import static dev.trinopaimon.product.ddl.Sql.race;
import static io.trino.spi.StandardErrorCode.ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.SCHEMA_NOT_EMPTY;
import static io.trino.spi.StandardErrorCode.TABLE_ALREADY_EXISTS;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * What Trino's connector tests do not cover: views beside Paimon, and views that are broken or come from elsewhere.
 */
final class TestViews
{
    private final String schema = uniqueName("views");

    @Test
    void testPaimonPassesOverViews()
            throws Exception
    {
        createTable().insert(row(1), row(2));
        // The folder of views would look like a table if it had a folder of this name
        execute("CREATE VIEW %s.\"schema\" AS SELECT sum(a) AS total FROM %1$s.t".formatted(schema));

        assertThat(oracle().catalog().listTables(schema)).containsExactly("t");
        LocalOrphanFilesClean.executeDatabaseOrphanFiles(oracle().catalog(), schema, null, System.currentTimeMillis(), 1, false);
        execute("ALTER TABLE %s.t EXECUTE remove_orphan_files(retention_threshold => '0s')".formatted(schema));
        assertThat(query("TABLE %s.\"schema\"".formatted(schema))).containsExactly("3");

        oracle().catalog().dropTable(Identifier.create(schema, "t"), false);
        assertRefused("DROP SCHEMA " + schema, SCHEMA_NOT_EMPTY, schema);
        oracle().catalog().dropDatabase(schema, false, false);
        assertThat(query("SHOW SCHEMAS")).doesNotContain(schema);
    }

    @Test
    void testStoredFormIsPaimonsAndKeepsTrinosTypes()
            throws IOException
    {
        createTable();
        execute("CREATE VIEW %s.v COMMENT 'note' AS SELECT 1 AS n, JSON '1' AS j, ROW(1) AS r, TIME '01:00:00.123456789012' AS t".formatted(schema));

        ViewSchema stored = JsonSerdeUtil.fromJson(Files.readString(file("v")), ViewSchema.class);
        assertThat(stored.fields()).extracting(field -> field.name() + " " + field.type()).containsExactly("n INT", "j STRING", "r STRING", "t TIME(9)");
        assertThat(stored.comment()).isEqualTo("note");
        assertThat(stored.dialects()).containsOnlyKeys("trino");
        assertThat(columns()).contains("v|integer", "v|json", "v|row(integer)", "v|time(12)");
    }

    @Test
    void testViewsOfOtherEngines()
            throws IOException
    {
        createTable().insert(row(7));
        writeForeign("Spark_Only", Map.of());
        writeForeign("Both", Map.of("trino", "SELECT a / 2e0 AS half FROM t"));

        assertThat(query("TABLE %s.\"both\"".formatted(schema))).containsExactly("3.5");
        assertRefused("TABLE %s.spark_only".formatted(schema), NOT_SUPPORTED, "Spark_Only", "dialect 'trino'");
        assertThat(columns()).containsExactly("both|double", "spark_only|double", "t|integer");

        execute("ALTER VIEW %s.\"both\" REFRESH".formatted(schema));
        assertThat(JsonSerdeUtil.fromJson(Files.readString(file("Both")), ViewSchema.class).query()).isEqualTo("SELECT a / 2 AS half FROM t");
        assertThat(query("TABLE %s.\"both\"".formatted(schema))).containsExactly("3.5");
        execute("DROP VIEW %s.spark_only".formatted(schema));
        assertThat(file("Spark_Only")).doesNotExist();
    }

    @Test
    void testBrokenViewFailsNoListingAndCanBeReplaced()
            throws IOException
    {
        createTable();
        execute("CREATE VIEW %s.fine AS SELECT true AS a".formatted(schema));
        Files.writeString(file("cut"), "{\"fields\":");
        Files.writeString(file("mistyped"), Files.readString(file("fine")).replace("boolean", "no_such_type"));

        assertThat(query("SHOW TABLES FROM " + schema)).containsExactly("cut", "fine", "mistyped", "t");
        assertThat(columns()).containsExactly("fine|boolean", "t|integer");
        assertThat(query("SELECT table_name FROM information_schema.views WHERE table_schema = '%s'".formatted(schema))).containsExactly("fine");
        assertRefused("TABLE %s.cut".formatted(schema), PAIMON_BAD_METADATA, schema + ".cut", "cut.json");

        execute("CREATE OR REPLACE VIEW %s.cut AS SELECT 5 AS a".formatted(schema));
        assertThat(query("TABLE %s.cut".formatted(schema))).containsExactly("5");
        execute("DROP SCHEMA %s CASCADE".formatted(schema));
    }

    @Test
    void testNames()
    {
        createTable();
        execute("CREATE VIEW %s.v AS SELECT 1 AS a".formatted(schema));
        assertRefused("CREATE TABLE %s.v (a integer)".formatted(schema), ALREADY_EXISTS, schema + ".v");
        assertRefused("CREATE OR REPLACE TABLE %s.v AS SELECT 1 AS a".formatted(schema), ALREADY_EXISTS, schema + ".v");
        for (String name : List.of("../x", "a$b", "x".repeat(201))) {
            assertRefused("CREATE VIEW %s.\"%s\" AS SELECT 1 AS a".formatted(schema, name), INVALID_ARGUMENTS, "not allowed");
        }
        execute("ALTER VIEW %s.v RENAME TO %1$s.%2$s".formatted(schema, "x".repeat(200)));
        assertRefused("DROP VIEW %s.\"t$ro\"".formatted(schema), NOT_SUPPORTED, "system table");
        assertThat(race(nCopies(4, () -> execute("CREATE VIEW %s.raced AS SELECT 1 AS a".formatted(schema))), ALREADY_EXISTS, TABLE_ALREADY_EXISTS)).isEqualTo(1);
    }

    private OracleTable createTable()
    {
        return oracle().createTable(schema, "t", Schema.newBuilder().column("a", DataTypes.INT()).build());
    }

    private void writeForeign(String name, Map<String, String> dialects)
            throws IOException
    {
        Files.createDirectories(file(name).getParent());
        Files.writeString(file(name), JsonSerdeUtil.toJson(new ViewSchema(List.of(DataTypes.FIELD(0, "half", DataTypes.DOUBLE())), "SELECT a / 2 AS half FROM t", dialects, null, Map.of())));
    }

    private Path file(String view)
    {
        return oracle().warehouse().resolve("%s.db/.$views/%s.json".formatted(schema, view));
    }

    private List<String> columns()
    {
        return query("SELECT table_name, data_type FROM information_schema.columns WHERE table_schema = '%s'".formatted(schema));
    }
}

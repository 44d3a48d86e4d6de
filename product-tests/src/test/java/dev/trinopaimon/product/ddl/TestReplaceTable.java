package dev.trinopaimon.product.ddl;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.model.FieldIds;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.HiddenColumns;
import dev.trinopaimon.writer.testing.PaimonAudit;
import org.junit.jupiter.api.Test;

import java.util.List;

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
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestReplaceTable
{
    private static final String EXPIRE = "EXECUTE expire_snapshots(retention_threshold => '0s', retain_last => 1)";

    @Test
    void testSameDefinition()
    {
        OracleTable table = create("WITH (partitioned_by = ARRAY['p']) AS SELECT 1 p, 10 v");
        replace(table, "WITH (partitioned_by = ARRAY['p']) AS SELECT 2 p, 20 v");
        assertBothRead(table, "2|20");
        assertBothReadAt(table, "1", "1|10");
        replace(table, "(p integer, v integer) WITH (partitioned_by = ARRAY['p'])");
        assertBothRead(table);
    }

    @Test
    void testHistoryIsReadUnderItsOwnSchemas()
    {
        OracleTable table = create("WITH (primary_key = ARRAY['k'], bucket = '1') AS SELECT 123456789 k, 10 v");
        alter(table, "EXECUTE create_tag(name => 'first')");
        execute("CREATE BRANCH dev IN TABLE " + table.name());
        execute("COMMENT ON COLUMN %s.v IS 'x'".formatted(table.name()));
        replace(table, "WITH (primary_key = ARRAY['k'], bucket = '2') AS SELECT CAST(v AS varchar) k, true v FROM " + table.name());
        assertThat(table.paimon().schema().fields()).allMatch(field -> field.id() > 1);
        assertBothRead(table, "10|true");
        assertBothReadAt(table, "1", "123456789|10");
        assertBothRead(table.insert(row("10", false), row("11", true)).compact(), "10|false", "11|true");

        replace(table, "(x date)");
        assertBothRead(table);
        execute("INSERT INTO %s VALUES DATE '2026-01-02'".formatted(table.name()));
        alter(table, EXPIRE);
        alter(table, "EXECUTE remove_orphan_files(retention_threshold => '0s')");
        assertBothRead(table, "2026-01-02");
        assertBothReadAt(table, "'first'", "123456789|10");
        assertThat(query("TABLE \"%s$branch_dev\"".formatted(table.name()))).containsExactly("123456789|10");
        assertAlterRefused(table, "EXECUTE rollback_to_tag(name => 'first')", NOT_SUPPORTED, "it was replaced", "FOR VERSION AS OF");
    }

    @Test
    void testEveryKindReplacesEveryKind()
    {
        List<String> kinds = ImmutableList.of(
                "bucket = '-1'",
                "primary_key = ARRAY['k', 'p'], bucket = '2', deletion_vectors_enabled = 'true'",
                "primary_key = ARRAY['k', 'p']",
                "bucket = '3', bucket_key = 'k', file_format = 'orc'",
                "primary_key = ARRAY['k'], changelog_producer = 'lookup'");
        String definition = "WITH (partitioned_by = ARRAY['p'], %s) AS SELECT k, k %% 2 p, %s v FROM UNNEST(ARRAY[1, 2, 3]) s (k)";
        OracleTable table = create(definition.formatted(kinds.getFirst(), 0));
        int round = 0;
        // Each ordered pair of kinds follows once
        for (int step = 1; step < kinds.size(); step++) {
            for (int index = 1; index <= kinds.size(); index++) {
                replace(table, definition.formatted(kinds.get(index * step % kinds.size()), ++round));
                execute("DELETE FROM %s WHERE k = 3".formatted(table.name()));
                assertBothRead(table, "1|1|" + round, "2|0|" + round);
            }
        }
        alter(table, EXPIRE);
        PaimonAudit.assertNoFileMissingOrUnused(table);
    }

    @Test
    void testEmptyTables()
    {
        OracleTable table = create("(a integer)");
        replace(table, "(b varchar)");
        replace(table, "AS SELECT true c");
        assertBothRead(table, "true");
    }

    @Test
    void testOtherPartitionsStartANewHistory()
    {
        OracleTable table = create("WITH (partitioned_by = ARRAY['p']) AS SELECT 1 p, 10 v");
        String definition = "WITH (primary_key = ARRAY['k'], bucket = '2') AS SELECT CAST(v AS varchar) k, p FROM " + table.name();
        table.paimon().createTag("q1", 1);
        table.paimon().createBranch("feature/x", "q1");
        assertRefused("CREATE OR REPLACE TABLE %s %s".formatted(table.name(), definition), NOT_SUPPORTED, table.name(), "tag 'q1'", "branch 'feature/x'", "drop them first");
        assertBothRead(table, "1|10");

        execute("DROP BRANCH \"feature/x\" IN TABLE " + table.name());
        alter(table, "EXECUTE drop_tag(name => 'q1')");
        replace(table, definition);
        assertBothRead(table, "10|1");
        assertBothRead(table.insert(row("10", 2), row("11", 3)).compact(), "10|2", "11|3");
    }

    @Test
    void testHiddenColumnIsNotLost()
    {
        OracleTable table = oracle().createTable(uniqueName("hidden"), "k INT");
        HiddenColumns.add(table, "shape", HiddenColumns.GEOMETRY);
        assertRefused("CREATE OR REPLACE TABLE %s AS SELECT 1 k".formatted(table.name()), NOT_SUPPORTED, "column 'shape'", "GEOMETRY");
        assertRefused("CREATE OR REPLACE TABLE %s AS SELECT * FROM %1$s".formatted(table.name()), NOT_SUPPORTED, "column 'shape'", "GEOMETRY");
    }

    @Test
    void testSchemaWithoutItsSnapshotIsCalledOff()
    {
        for (String next : ImmutableList.of("INSERT INTO %s VALUES (2, 20)", "CREATE OR REPLACE TABLE %s AS SELECT * FROM (VALUES (1, 10), (2, 20)) s (a, b)")) {
            OracleTable table = create("WITH (primary_key = ARRAY['k']) AS SELECT 1 k, 10 v");
            TableSchema old = table.open().schema();
            table.open().schemas().publish(old.renumbered(1, new FieldIds(1).assign(old.fields()), 3).asReplacement());
            assertThat(query("TABLE " + table.name())).containsExactly("1|10");
            execute(next.formatted(table.name()));
            assertBothRead(table, "1|10", "2|20");
        }
    }

    @Test
    void testChangesStopAtAReplacement()
    {
        OracleTable table = create("AS SELECT 1 a");
        replace(table, "AS SELECT true b");
        execute("INSERT INTO %s VALUES false".formatted(table.name()));
        String changes = "SELECT %s FROM TABLE(system.table_changes('test', '" + table.name() + "', 'delta', '%s,%s'))";
        assertThat(query(changes.formatted("a", 0, 1))).containsExactly("1");
        assertThat(query(changes.formatted("b", 2, 3))).containsExactly("false");
        assertThatThrownBy(() -> query(changes.formatted("b", 0, 3))).hasMessageContaining("replaced within the range");
    }

    private static void replace(OracleTable table, String definition)
    {
        execute("CREATE OR REPLACE TABLE %s %s".formatted(table.name(), definition));
    }

    private static void assertBothReadAt(OracleTable table, String version, String... rows)
    {
        assertThat(query("SELECT * FROM %s FOR VERSION AS OF %s".formatted(table.name(), version))).containsExactly(rows);
        assertThat(TextRows.of(OracleTable.rows(table.paimon().copy(ImmutableMap.of("scan.version", version.replace("'", ""))).newReadBuilder()))).containsExactly(rows);
    }
}

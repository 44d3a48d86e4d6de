package dev.trinopaimon.product.history;

import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.SharedCluster;
import dev.trinopaimon.product.ddl.Sql;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowKind;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static dev.trinopaimon.product.ddl.Sql.assertRefused;
import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;
import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;
import static org.assertj.core.api.Assertions.assertThat;

final class TestTableChanges
{
    private static final String ROW_KIND = "CASE _change_type WHEN 'insert' THEN '+I' WHEN 'update_before' THEN '-U' WHEN 'update_after' THEN '+U' WHEN 'delete' THEN '-D' END";

    private final SharedCluster cluster = SharedCluster.get();

    @Test
    void testAgreesWithPaimon()
    {
        for (String option : List.of("changelog-producer=input", "changelog-producer=lookup", "deletion-vectors.enabled=true", "deletion-vectors.enabled=true write-only=true")) {
            OracleTable table = cluster.oracle().createTable(uniqueName("changing"), "p INT, k INT, v STRING", ("primary-key=p,k partition=p bucket=2 " + option).split(" "));
            Random random = new Random(7);
            for (int commit = 0; commit < 4; commit++) {
                table.write(IntStream.range(0, 60)
                        .mapToObj(_ -> new OracleTable.Change(random.nextInt(4) == 0 ? RowKind.DELETE : RowKind.INSERT, row(random.nextInt(2), random.nextInt(40), "v" + random.nextInt(2))))
                        .toList());
            }
            String range = "2," + table.paimon().snapshotManager().latestSnapshotId();
            for (String mode : List.of("delta", "diff", "auto")) {
                assertThat(cluster.query("SELECT %s, p, k, v FROM %s".formatted(ROW_KIND, changes(table, "'%s', '%s'".formatted(mode, range)))))
                        .as("%s %s", option, mode)
                        .isNotEmpty()
                        .isEqualTo(PaimonReads.read(table, "$audit_log", Map.of("incremental-between", range, "incremental-between-scan-mode", mode)));
            }
        }
    }

    @Test
    void testDiffOfCompactedSnapshots()
    {
        OracleTable table = cluster.oracle().createTable(uniqueName("compared"), Schema.newBuilder().column("k", DataTypes.INT()).column("v", DataTypes.ARRAY(DataTypes.INT())), "primary-key=k", "bucket=1")
                .insertAll(IntStream.range(0, 20_000).mapToObj(key -> row(key, List.of(key))).toList())
                .compact();
        table.paimon().createTag("before");
        table.write(OracleTable.Change.insert(5, List.of(5)), OracleTable.Change.insert(9000, null), OracleTable.Change.delete(19_999, null), OracleTable.Change.insert(-1, List.of(1))).compact();
        table.paimon().createTag("after");
        String changes = changes(table, "NULL, 'before,after'");
        assertThat(cluster.query("SELECT %s, k, v FROM %s".formatted(ROW_KIND, changes))).isEqualTo(PaimonReads.read(table, "$audit_log", Map.of("incremental-between", "before,after")));
        assertThat(cluster.query("SELECT k, _change_type FROM " + changes)).containsExactly("-1|insert", "19999|delete", "9000|insert");
    }

    @Test
    void testRanges()
    {
        OracleTable table = cluster.oracle().createTable(uniqueName("appended"), "p INT, v STRING", "partition=p").insert(row(1, "a")).insert(row(1, "b"), row(2, "c")).insert(row(2, "d"));
        table.paimon().createTag("one", 1);
        table.paimon().createTag("two", 2);
        assertThat(cluster.read(changes(table, "'delta', '0,3'") + " WHERE p = 2")).containsExactly("2|c|insert|2", "2|d|insert|3");
        assertThat(cluster.query("SELECT v FROM " + changes(table, "NULL, 'one,two'"))).containsExactly("b", "c");
        assertThat(cluster.query("SELECT count(*) FROM " + changes(table, "NULL, '2,2'"))).containsExactly("0");
        String times = table.paimon().snapshotManager().snapshot(2).timeMillis() + "," + Long.MAX_VALUE;
        assertThat(cluster.query("SELECT p, v FROM TABLE(paimon.system.table_changes(schema_name => 'test', table_name => '%s', incremental_between_timestamp => '%s'))".formatted(table.name(), times)))
                .isEqualTo(PaimonReads.read(table, "", Map.of("incremental-between-timestamp", times)))
                .containsExactly("2|d");

        assertRefused("SELECT * FROM " + changes(table, "'all', '1,2'"), INVALID_FUNCTION_ARGUMENT, "mode 'all'");
        assertRefused("SELECT * FROM " + changes(table, "'delta', '2,1'"), INVALID_FUNCTION_ARGUMENT, "after its end");
        assertRefused("SELECT * FROM " + changes(table, "'delta'"), INVALID_FUNCTION_ARGUMENT, "exactly one");
        assertRefused("SELECT * FROM " + changes(table, "'delta', '1,9'"), INVALID_ARGUMENTS, "no snapshot 9", "to 3 (");
    }

    @Test
    void testRowsOfCreateTableAsAreChanges()
    {
        for (String producer : List.of("none", "input", "lookup")) {
            OracleTable table = Sql.create("WITH (primary_key = ARRAY['k'], changelog_producer = '%s') AS SELECT 1 k".formatted(producer));
            String range = "0," + table.paimon().snapshotManager().latestSnapshotId();
            assertThat(cluster.query("SELECT %s, k FROM %s".formatted(ROW_KIND, changes(table, "'auto', '%s'".formatted(range)))))
                    .isEqualTo(PaimonReads.read(table, "$audit_log", Map.of("incremental-between", range)))
                    .containsExactly("+I|1");
        }
    }

    private static String changes(OracleTable table, String arguments)
    {
        return "TABLE(paimon.system.table_changes('test', '%s', %s))".formatted(table.name(), arguments);
    }
}

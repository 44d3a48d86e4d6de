package dev.trinopaimon.product.history;

import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.SharedCluster;
import io.trino.Session;
import io.trino.spi.type.TimeZoneKey;
import org.apache.paimon.options.ExpireConfig;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static dev.trinopaimon.product.ddl.Sql.assertRefused;
import static io.trino.spi.StandardErrorCode.AMBIGUOUS_NAME;
import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestTimeTravel
{
    private final SharedCluster cluster = SharedCluster.get();

    @Test
    void testSessionSnapshotReachesSystemViewsButNotStoredOnes()
    {
        OracleTable table = cluster.oracle().createTable(SharedCluster.uniqueName("session"), "k INT").insert(row(1)).alter(SchemaChange.renameColumn("k", "renamed")).insert(row(2));
        cluster.execute("CREATE VIEW %1$s_view AS TABLE %1$s".formatted(table.name()));
        Session past = cluster.sessionWith("scan_snapshot_id", "1");
        String counts = "SELECT (SELECT count(*) FROM %1$s_view), (SELECT count(*) FROM %1$s), (SELECT count(k) FROM \"%1$s$audit_log\"), (SELECT count(k) FROM \"%1$s$ro\")";
        assertThat(cluster.execute(past, counts.formatted(table.name())).getMaterializedRows().getFirst().getFields()).containsExactly(2L, 1L, 1L, 1L);
    }

    @Test
    void testVersionsHaveTheirOwnSchema()
    {
        OracleTable table = create();
        table.paimon().createTag("First", 1);
        table.alter(SchemaChange.renameColumn("v", "w")).insert(row(3, "d"));
        String from = "SELECT k, v FROM " + table.name();
        assertThat(cluster.query(from + " FOR VERSION AS OF 2")).isEqualTo(PaimonReads.read(table, "", Map.of("scan.snapshot-id", "2"))).containsExactly("1|c", "2|b");
        assertThat(cluster.query(from + " FOR VERSION AS OF '1' UNION ALL SELECT k, w FROM " + table.name())).containsExactly("1|a", "1|c", "2|b", "2|b", "3|d");

        table.paimon().newExpireSnapshots().config(ExpireConfig.builder().snapshotRetainMin(2).snapshotRetainMax(2).build()).expire();
        assertThat(cluster.query(from + " FOR VERSION AS OF 'First'")).containsExactly("1|a", "2|b");
        assertRefused(from + " FOR VERSION AS OF 1", INVALID_ARGUMENTS, table.name(), "no snapshot 1", "are 2 (", "to 3 (");
        assertRefused(from + " FOR VERSION AS OF 'other'", INVALID_ARGUMENTS, "no tag or branch 'other'");
        assertRefused(from + " FOR TIMESTAMP AS OF DATE '2001-01-01'", INVALID_ARGUMENTS, "2001-01-01T00:00:00Z", "are 2 (");
    }

    @Test
    void testTimes()
    {
        OracleTable table = create();
        long second = table.paimon().snapshotManager().snapshot(2).timeMillis();
        Session tokyo = Session.builder(cluster.session()).setTimeZoneKey(TimeZoneKey.getTimeZoneKey("Asia/Tokyo")).build();
        String local = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS").format(Instant.ofEpochMilli(second - 1).atZone(ZoneId.of("Asia/Tokyo")));
        String sql = "SELECT v FROM %s%%s WHERE k = 1".formatted(table.name());
        assertThat(cluster.execute(tokyo, sql.formatted(" FOR TIMESTAMP AS OF TIMESTAMP '" + local + "'")).getOnlyValue()).isEqualTo("a");
        assertThat(cluster.execute(sql.formatted(" FOR TIMESTAMP AS OF TIMESTAMP '" + local + "000001 Asia/Tokyo'")).getOnlyValue()).isEqualTo("a");
        assertThat(cluster.execute(cluster.sessionWith("scan_timestamp_millis", String.valueOf(second)), sql.formatted("")).getOnlyValue()).isEqualTo("c");
    }

    @Test
    void testNothingChangesThePast()
    {
        OracleTable table = create();
        Session past = cluster.sessionWith("scan_snapshot_id", "1");
        assertThat(cluster.execute(past, "SELECT v FROM %s WHERE k = 1".formatted(table.name())).getOnlyValue()).isEqualTo("a");
        for (String statement : List.of(
                "INSERT INTO %s VALUES (5, 'e')",
                "UPDATE %s SET v = 'e'",
                "DELETE FROM %s",
                "MERGE INTO %s t USING (VALUES 1) s(k) ON t.k = s.k WHEN MATCHED THEN DELETE",
                "TRUNCATE TABLE %s",
                "ANALYZE %s",
                "ALTER TABLE %s EXECUTE compact",
                "ALTER TABLE %s EXECUTE expire_snapshots")) {
            assertThatThrownBy(() -> cluster.execute(past, statement.formatted(table.name()))).as(statement).hasMessageContaining("reads a past snapshot");
        }
        assertThat(table.paimon().snapshotManager().latestSnapshotId()).isEqualTo(2);
    }

    @Test
    void testBranchLife()
    {
        OracleTable table = create();
        String name = table.name();
        cluster.execute("CREATE BRANCH dev IN TABLE " + name);
        cluster.execute("INSERT INTO %s@dev VALUES (3, 'd')".formatted(name));
        cluster.execute("UPDATE %s@dev SET v = 'e' WHERE k = 2".formatted(name));
        cluster.execute("DELETE FROM %s@dev WHERE k = 1".formatted(name));
        assertThat(table.read()).containsExactly("1|c", "2|b");
        assertThat(cluster.read("\"%s$branch_dev\"".formatted(name))).isEqualTo(PaimonReads.read(table, "$branch_dev", Map.of())).containsExactly("2|e", "3|d");
        assertThat(cluster.query("SHOW BRANCHES IN TABLE " + name)).containsExactly("dev", "main");
        assertThat(cluster.query("SELECT min(snapshot_id) FROM \"%s$branch_dev$snapshots\"".formatted(name))).containsExactly("2");

        cluster.execute("ALTER BRANCH main IN TABLE %s FAST FORWARD TO dev".formatted(name));
        cluster.execute("DROP BRANCH dev IN TABLE " + name);
        assertThat(table.read()).containsExactly("2|e", "3|d");
        assertThat(table.paimon().branchManager().branches()).isEmpty();
        assertThat(table.paimon().tagManager().allTagNames()).isEmpty();
    }

    @Test
    void testFastForwardTakesSchemasAndKeepsMain()
    {
        OracleTable table = create();
        String name = table.name();
        cluster.execute("CREATE BRANCH a IN TABLE " + name);
        cluster.execute("CREATE BRANCH b IN TABLE %s FROM a".formatted(name));
        cluster.oracle().table(name + "$branch_b").alter(SchemaChange.addColumn("n", DataTypes.INT()));
        cluster.execute("MERGE INTO %s@b t USING (VALUES 1) s(k) ON t.k = s.k WHEN MATCHED THEN UPDATE SET n = 9".formatted(name));
        cluster.execute("ALTER BRANCH a IN TABLE %s FAST FORWARD TO b".formatted(name));
        cluster.execute("DROP BRANCH b IN TABLE " + name);
        assertThat(cluster.read("\"%s$branch_a\"".formatted(name))).isEqualTo(PaimonReads.read(table, "$branch_a", Map.of())).containsExactly("1|c|9", "2|b|null");
        assertThat(table.read()).containsExactly("1|c", "2|b");
    }

    @Test
    void testPaimonsBranchAndRefusals()
    {
        OracleTable table = create();
        String name = table.name();
        table.paimon().createTag("start", 1);
        table.paimon().createBranch("old", "start");
        cluster.execute("INSERT INTO %s@old VALUES (7, 'g')".formatted(name));
        assertThat(cluster.read(name + " FOR VERSION AS OF 'old'")).isEqualTo(PaimonReads.read(table, "$branch_old", Map.of())).containsExactly("1|a", "2|b", "7|g");

        assertRefused("ALTER BRANCH main IN TABLE %s FAST FORWARD TO old".formatted(name), NOT_SUPPORTED, "snapshot 2 is not in the other's history");
        assertRefused("DROP BRANCH main IN TABLE " + name, NOT_SUPPORTED, "the table itself");
        assertRefused("CREATE BRANCH \"a/b\" IN TABLE " + name, INVALID_ARGUMENTS, "slashes");
        table.paimon().createTag("old", 2);
        assertRefused("SELECT * FROM %s FOR VERSION AS OF 'old'".formatted(name), AMBIGUOUS_NAME, "both a tag and a branch");
        assertThat(table.read()).containsExactly("1|c", "2|b");
    }

    private OracleTable create()
    {
        return cluster.oracle().createTable(uniqueName("past"), "k INT, v STRING", "primary-key=k", "bucket=1").insert(row(1, "a"), row(2, "b")).insert(row(1, "c"));
    }
}

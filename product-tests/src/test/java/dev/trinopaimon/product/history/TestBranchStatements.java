package dev.trinopaimon.product.history;

import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.SharedCluster;
import io.trino.Session;
import org.apache.paimon.table.FileStoreTable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Map;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static dev.trinopaimon.product.ddl.Sql.assertBothRead;
import static dev.trinopaimon.product.ddl.Sql.assertRefused;
import static io.trino.spi.StandardErrorCode.BRANCH_NOT_FOUND;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * What works on main works on a branch, and leaves main as it is.
 */
final class TestBranchStatements
{
    private final SharedCluster cluster = SharedCluster.get();
    private final Session onBranch = cluster.sessionWith("alter_branch", "Dev");
    private final OracleTable table = cluster.oracle().createTable(uniqueName("branched"), "p INT, k INT, v STRING", "primary-key=p,k", "partition=p", "bucket=1", "write-only=true")
            .insert(row(1, 1, "a"), row(2, 2, "b"));
    private final OracleTable branch = cluster.oracle().table(table.name() + "$branch_Dev");

    @BeforeEach
    void createBranch()
    {
        run("CREATE BRANCH \"Dev\" IN TABLE %s");
        run("UPDATE %s@\"Dev\" SET v = 'c'");
    }

    @AfterEach
    void checkMain()
    {
        assertBothRead(table, "1|1|a", "2|2|b");
        assertThat(table.paimon().schema().id()).isZero();
        assertThat(table.paimon().snapshotManager().latestSnapshotId()).isEqualTo(1);
    }

    @Test
    void testDefinition()
    {
        for (String statement : List.of("ALTER TABLE %s ADD COLUMN n integer", "ALTER TABLE %s RENAME COLUMN n TO m", "ALTER TABLE %s SET PROPERTIES file_format = 'orc'", "COMMENT ON TABLE %s IS 'trial'")) {
            cluster.execute(onBranch, statement.formatted(table.name()));
        }
        cluster.execute(onBranch, "INSERT INTO %s@\"Dev\" VALUES (3, 3, 'd', 7)".formatted(table.name()));
        assertThat(branch.read()).isEqualTo(query("TABLE \"%s$branch_dev\"")).containsExactly("1|1|c|null", "2|2|c|null", "3|3|d|7");
        assertThat((String) cluster.execute(onBranch, "SHOW CREATE TABLE " + table.name()).getOnlyValue()).contains("m integer", "file_format = 'orc'", "COMMENT 'trial'");
    }

    @Test
    void testRefusals()
    {
        for (String statement : List.of("TABLE %s", "DELETE FROM %s", "INSERT INTO %s VALUES (5, 5, 'e')", "DROP TABLE %s", "ALTER TABLE %s RENAME TO other", "CREATE OR REPLACE TABLE %s (a integer)", "ALTER TABLE %s EXECUTE compact")) {
            assertThatThrownBy(() -> cluster.execute(onBranch, statement.formatted(table.name())), statement).hasMessageContaining("alter_branch");
        }
        assertThatThrownBy(() -> cluster.execute(cluster.sessionWith("alter_branch", "typo"), "COMMENT ON TABLE %s IS 'x'".formatted(table.name()))).hasMessageContaining("no branch 'typo'");
        assertRefused("ALTER TABLE \"%s$branch_dev\" ADD COLUMN n integer".formatted(table.name()), NOT_SUPPORTED, "alter_branch");
        assertRefused("ALTER TABLE %s EXECUTE compact(branch => '../x')".formatted(table.name()), BRANCH_NOT_FOUND, "../x");
        assertRefused("SELECT * FROM \"%s$ro\" FOR VERSION AS OF 'Dev'".formatted(table.name()), NOT_SUPPORTED, "only a table has versions");
    }

    @Test
    void testCompactionAndTheTablesThatShowIt()
    {
        run("DELETE FROM %s@\"Dev\" WHERE k = 2");
        run("ALTER TABLE %s EXECUTE compact(branch => 'Dev') WHERE p = 1");

        assertThat(query("TABLE \"%s$branch_dev$ro\"")).isEqualTo(PaimonReads.read(table, "$branch_Dev$ro", Map.of())).containsExactly("1|1|c");
        assertThat(query("TABLE \"%s$branch_dev$audit_log\"")).isEqualTo(PaimonReads.read(table, "$branch_Dev$audit_log", Map.of())).hasSize(2).contains("-D|2|2|null");
        assertThat(query("SELECT k, v FROM TABLE(paimon.system.table_changes('test', '%s$branch_dev', 'delta', '1,2'))")).containsExactly("1|c", "2|c");

        run("ALTER TABLE %s EXECUTE compact(branch => 'Dev')");
        assertThat(query("SELECT partition, verdict FROM \"%s$branch_dev$health\"")).containsExactly("p=1|HEALTHY");
        assertThat(branch.read()).containsExactly("1|1|c");
    }

    @Test
    void testRescaleAndExpiry()
    {
        // Without the tag, only main's own snapshot keeps its files
        run("ALTER TABLE %s EXECUTE drop_tag(name => 'branch-Dev')");
        run("ALTER TABLE %s EXECUTE rescale(bucket => 3, branch => 'Dev')");
        run("ALTER TABLE %s EXECUTE compact_manifests(branch => 'Dev')");
        run("ALTER TABLE %s EXECUTE expire_snapshots(retention_threshold => '0s', retain_last => 1, branch => 'Dev')");
        run("ALTER TABLE %s EXECUTE remove_orphan_files(retention_threshold => '0s')");

        FileStoreTable rescaled = branch.paimon();
        assertThat(rescaled.options()).containsEntry("bucket", "3");
        assertThat(rescaled.snapshotManager().earliestSnapshotId()).isEqualTo(rescaled.snapshotManager().latestSnapshotId());
        assertThat(branch.insert(row(1, 1, "d")).read()).containsExactly("1|1|d", "2|2|c");
    }

    @Test
    void testTagsAndRollback()
    {
        run("ALTER TABLE %s EXECUTE create_tag(name => 'good', branch => 'Dev')");
        run("DELETE FROM %s@\"Dev\" WHERE k = 1");
        run("ALTER TABLE %s EXECUTE rollback_to_tag(name => 'good', branch => 'Dev')");

        assertThat(branch.read()).containsExactly("1|1|c", "2|2|c");
        assertThat(branch.paimon().tagManager().allTagNames()).contains("good");
        assertThat(table.paimon().tagManager().allTagNames()).doesNotContain("good");
    }

    private void run(String statement)
    {
        cluster.execute(statement.formatted(table.name()));
    }

    private List<String> query(String statement)
    {
        return cluster.query(statement.formatted(table.name()));
    }
}

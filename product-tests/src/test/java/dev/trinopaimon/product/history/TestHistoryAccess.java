package dev.trinopaimon.product.history;

import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.SharedCluster;
import io.trino.Session;
import io.trino.metadata.QualifiedObjectName;
import io.trino.spi.security.Identity;
import io.trino.spi.security.ViewExpression;
import io.trino.testing.TestingAccessControlManager;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Optional;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static io.trino.testing.TestingAccessControlManager.TestingPrivilegeType.SELECT_COLUMN;
import static io.trino.testing.TestingAccessControlManager.privilege;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * The rules name a table and a user of their own, so they disturb no other test.
 */
final class TestHistoryAccess
{
    private static final String USER = "auditor";
    private static final String CHANGES = "TABLE(paimon.system.table_changes('test', '%s', 'delta', '0,1'))";

    private final SharedCluster cluster = SharedCluster.get();
    private final TestingAccessControlManager rules = cluster.runner().getAccessControl();
    private final Session session = Session.builder(cluster.session()).setIdentity(Identity.ofUser(USER)).build();

    @AfterEach
    void forgetRules()
    {
        // While it denies anything, the testing access control asks no catalog
        rules.reset();
    }

    @Test
    void testDeniedColumn()
    {
        String name = create();
        assertThat(select("*", CHANGES, name)).hasSize(2);
        rules.deny(privilege(USER, name + ".p", SELECT_COLUMN));
        assertDenied(name, CHANGES, "\"%s$files\"", "\"%s$manifests\"", "\"%s$partitions\"", "\"%s$buckets\"", "\"%s$table_indexes\"", "\"%s$ro\"", "\"%s$audit_log\"", "\"%s$branch_dev$files\"");
        // These test rules are per branch
        rules.deny(new TestingAccessControlManager.TestingPrivilege(Optional.of(USER), name + ".p", Optional.of("dev"), SELECT_COLUMN));
        assertDenied(name, "\"%s$branch_dev\"");
    }

    @Test
    void testDeniedBranch()
    {
        String name = create();
        rules.deny(new TestingAccessControlManager.TestingPrivilege(Optional.of(USER), name + ".v", Optional.of("dev"), SELECT_COLUMN));
        assertThat(select("*", "\"%s$ro\"", name)).hasSize(2);
        assertDenied(name, "\"%s$branch_dev$ro\"", "\"%s$branch_dev$audit_log\"", "\"%s$branch_dev$files\"", CHANGES.replace("%s", "%s$branch_dev"));
    }

    @Test
    void testRowFilter()
    {
        String name = create();
        rules.rowFilter(new QualifiedObjectName("paimon", "test", name), USER, ViewExpression.builder().expression("p = 2").build());
        assertShown(name, "2|20");
        assertDenied(name, CHANGES, "\"%s$files\"", "\"%s$snapshots\"", "\"%s$branch_dev$partitions\"");
    }

    @Test
    void testMask()
    {
        String name = create();
        rules.columnMask(new QualifiedObjectName("paimon", "test", name), "v", USER, ViewExpression.builder().expression("0").build());
        assertShown(name, "1|0", "2|0");
        assertDenied(name, CHANGES, "\"%s$files\"");
    }

    private String create()
    {
        OracleTable table = cluster.oracle().createTable(uniqueName("guarded"), "p INT, v INT", "partition=p").insert(row(1, 10), row(2, 20));
        table.paimon().createTag("start", 1);
        table.paimon().createBranch("dev", "start");
        return table.name();
    }

    private void assertShown(String name, String... rows)
    {
        for (String relation : List.of("\"%s$ro\"", "\"%s$audit_log\"", "\"%s$branch_dev\"", "\"%s$branch_dev$ro\"", "\"%s$branch_dev$audit_log\"")) {
            assertThat(select("p, v", relation, name)).as(relation).containsExactly(rows);
        }
    }

    private void assertDenied(String name, String... relations)
    {
        for (String relation : relations) {
            assertThatThrownBy(() -> select("*", relation, name), relation).hasMessageContaining("Access Denied");
        }
    }

    private List<String> select(String columns, String relation, String name)
    {
        return TextRows.of(SharedCluster.rows(cluster.execute(session, "SELECT %s FROM %s".formatted(columns, relation.formatted(name)))));
    }
}

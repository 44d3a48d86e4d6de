package dev.trinopaimon.product.security;

import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.format.testing.TextRows;
import dev.trinopaimon.product.SharedCluster;
import io.trino.Session;
import io.trino.metadata.QualifiedObjectName;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.security.Identity;
import io.trino.spi.security.ViewExpression;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static io.trino.testing.assertions.TrinoExceptionAssert.assertTrinoExceptionThrownBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * {@code paimon.security}, in further catalogs on the shared warehouse.
 */
final class TestCatalogSecurity
{
    private static final List<String> ROWS = List.of("\"orders$ro\"", "\"orders$audit_log\"", "\"orders$branch_dev\"", "\"orders$branch_dev$ro\"", "orders FOR VERSION AS OF 1");
    private static final List<String> BOUNDS = List.of("\"orders$files\"", "\"orders$branch_dev$files\"", "TABLE(system.table_changes(CURRENT_SCHEMA, 'orders', 'delta', '0,1'))");
    private static final List<String> CHANGES = List.of(
            "INSERT INTO orders VALUES (3, 30)",
            "DELETE FROM orders@dev",
            "ALTER TABLE orders ADD COLUMN n integer",
            "ALTER TABLE orders EXECUTE compact",
            "ALTER TABLE orders EXECUTE rollback_to_snapshot(1)",
            "ALTER TABLE orders EXECUTE expire_snapshots(branch => 'dev')",
            "ANALYZE orders",
            "CREATE BRANCH other IN TABLE orders",
            "CREATE VIEW v AS TABLE orders",
            "DROP TABLE orders");

    private final SharedCluster cluster = SharedCluster.get();
    private final String catalog = uniqueName("secured");
    private final String schema = uniqueName("secured");

    @BeforeEach
    void createTable()
    {
        cluster.execute("CREATE SCHEMA " + schema);
        cluster.execute("CREATE TABLE %s.orders AS SELECT * FROM (VALUES (1, 10), (2, 20)) t(k, v)".formatted(schema));
        cluster.execute("CREATE BRANCH dev IN TABLE %s.orders".formatted(schema));
    }

    @Test
    void testReadOnly()
    {
        createCatalog(Map.of("paimon.security", "read-only"));
        assertRows("anyone", "1|10", "2|20");
        BOUNDS.forEach(relation -> assertThat(query("anyone", "SELECT * FROM " + relation)).as(relation).isNotEmpty());
        assertDenied("anyone", "", CHANGES);
    }

    @Test
    void testFileRulesNameOnlyTheTable(@TempDir Path directory)
            throws IOException
    {
        Path rules = Files.writeString(directory.resolve("rules.json"),
                """
                {"tables": [
                    {"user": "owner", "privileges": ["SELECT", "INSERT", "DELETE", "UPDATE", "OWNERSHIP", "GRANT_SELECT"]},
                    {"user": "reader", "table": "orders", "privileges": ["SELECT"]},
                    {"user": "filtered", "privileges": ["SELECT"], "filter": "k = 2"},
                    {"user": "masked", "privileges": ["SELECT"], "columns": [{"name": "v", "mask": "v + 1"}]},
                    {"user": "narrow", "table": "orders", "privileges": ["SELECT"], "columns": [{"name": "v", "allow": false}]},
                    {"user": "outsider", "table": "orders", "privileges": []},
                    {"user": "outsider", "privileges": ["SELECT"]}]}
                """);
        createCatalog(Map.of("paimon.security", "file", "security.config-file", rules.toString()));

        assertRows("reader", "1|10", "2|20");
        BOUNDS.forEach(relation -> assertThat(query("reader", "SELECT * FROM " + relation)).as(relation).isNotEmpty());
        assertDenied("reader", "", CHANGES);

        assertRows("filtered", "2|20");
        assertRows("masked", "1|11", "2|21");
        for (String user : List.of("filtered", "masked", "narrow", "outsider")) {
            assertDenied(user, "SELECT * FROM ", BOUNDS);
        }
        assertDenied("narrow", "SELECT v FROM ", ROWS);
        assertThat(query("narrow", "SELECT count(*) FROM \"orders$snapshots\"")).containsExactly("1");
        assertThat(query("narrow", "DESCRIBE \"orders$ro\"")).containsExactly("k|integer||");
        assertDenied("outsider", "SELECT 1 FROM ", ROWS);
        assertDenied("outsider", "TABLE ", List.of("\"orders$snapshots\"", "\"orders$options\"", "\"orders$health\""));

        query("owner", "ALTER TABLE orders EXECUTE create_tag(name => 'kept', branch => 'dev')");
        query("owner", "CREATE VIEW total AS SELECT sum(v) AS v FROM orders");
        assertThat(query("outsider", "TABLE total")).containsExactly("30");
        cluster.execute("ALTER VIEW %s.total SET AUTHORIZATION reader".formatted(schema));
        assertThatThrownBy(() -> query("outsider", "TABLE total")).hasMessageContaining("View owner does not have sufficient privileges");
    }

    @Test
    void testSystemRulesApply()
    {
        createCatalog(Map.of("paimon.security", "system"));
        assertRows("anyone", "1|10", "2|20");
        QualifiedObjectName orders = new QualifiedObjectName(catalog, schema, "orders");
        cluster.runner().getAccessControl().rowFilter(orders, "limited", ViewExpression.builder().expression("k = 2").build());
        cluster.runner().getAccessControl().columnMask(orders, "v", "limited", ViewExpression.builder().expression("v + 1").build());
        assertRows("limited", "2|21");
        assertThat(query("anyone", "TABLE information_schema.roles UNION ALL TABLE information_schema.enabled_roles UNION ALL SELECT role_name FROM information_schema.applicable_roles")).isEmpty();

        query("anyone", "CREATE VIEW stored AS TABLE orders");
        for (String relation : List.of("\"orders$ro\"", "\"orders$audit_log\"", "\"orders$branch_dev\"", "\"orders$branch_dev$ro\"", "\"orders$files\"", "stored")) {
            for (String version : List.of("VERSION AS OF 'dev'", "VERSION AS OF 1", "TIMESTAMP AS OF current_timestamp - INTERVAL '1' SECOND")) {
                String sql = "SELECT count(*) FROM %s FOR %s".formatted(relation, version);
                assertTrinoExceptionThrownBy(() -> query("anyone", sql)).hasErrorCode(StandardErrorCode.NOT_SUPPORTED).hasMessageContaining("version");
            }
        }
        assertTrinoExceptionThrownBy(() -> query("anyone", "CREATE VIEW past AS SELECT k FROM \"orders$ro\" FOR VERSION AS OF 'dev'"))
                .hasErrorCode(StandardErrorCode.NOT_SUPPORTED)
                .hasMessageContaining("put FOR VERSION AS OF on table %s.orders", schema);
    }

    private void createCatalog(Map<String, String> security)
    {
        cluster.runner().createCatalog(catalog, "paimon", ImmutableMap.<String, String>builder().put("warehouse", cluster.oracle().warehouse().toString()).putAll(security).buildOrThrow());
    }

    private void assertRows(String user, String... rows)
    {
        ROWS.forEach(relation -> assertThat(query(user, "SELECT k, v FROM " + relation)).as(relation).containsExactly(rows));
    }

    private void assertDenied(String user, String prefix, List<String> statements)
    {
        statements.forEach(statement -> assertThatThrownBy(() -> query(user, prefix + statement), "%s: %s", user, statement).hasMessageContaining("Access Denied"));
    }

    private List<String> query(String user, String sql)
    {
        Session session = Session.builder(cluster.session()).setCatalog(catalog).setSchema(schema).setIdentity(Identity.ofUser(user)).build();
        return TextRows.of(SharedCluster.rows(cluster.execute(session, sql.replace("CURRENT_SCHEMA", "'" + schema + "'"))));
    }
}

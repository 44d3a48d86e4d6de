package dev.trinopaimon.product.jdbc;

import dev.trinopaimon.format.testing.OracleTable;
import dev.trinopaimon.product.SharedCluster;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

import static dev.trinopaimon.format.testing.TextRows.row;
import static dev.trinopaimon.product.SharedCluster.uniqueName;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * What a BI tool does, through Trino's JDBC driver.
 */
final class TestBiTools
{
    private final SharedCluster cluster = SharedCluster.get();
    private final String schema = uniqueName("bi");
    private OracleTable orders;

    @BeforeEach
    void createSchema()
            throws IOException
    {
        orders = cluster.oracle().createTable(schema, "Orders", Schema.newBuilder()
                        .column("Id", DataTypes.BIGINT(), "The key")
                        .column("day", DataTypes.DATE().notNull())
                        .column("amount", DataTypes.DECIMAL(12, 2))
                        .column("status", DataTypes.VARCHAR(8))
                        .column("seen", DataTypes.TIMESTAMP_WITH_LOCAL_TIME_ZONE(6))
                        .column("tags", DataTypes.ARRAY(DataTypes.STRING()))
                        .primaryKey("Id")
                        .option("bucket", "2")
                        .comment("All orders")
                        .build())
                .insert(row(1L, LocalDate.of(2026, 1, 1), new BigDecimal("1.50"), "new", null, null), row(2L, LocalDate.of(2026, 1, 2), new BigDecimal("2.25"), "paid", null, null));
        cluster.execute("CREATE VIEW %s.paid COMMENT 'Paid orders' AS SELECT id FROM %1$s.orders WHERE status = 'paid'".formatted(schema));

        Files.writeString(createSmall("broken").directory().resolve("schema/schema-0"), "{");
        Files.writeString(createSmall("no_snapshot").insert(row(1)).directory().resolve("snapshot/snapshot-1"), "");
        createSmall("unsupported").alter(SchemaChange.setOption("query-auth.enabled", "true"));
    }

    @Test
    void testDatabaseMetaData()
            throws SQLException
    {
        try (Connection connection = connect("")) {
            DatabaseMetaData metadata = connection.getMetaData();
            assertThat(rows(metadata.getSchemas("paimon", schema), "TABLE_SCHEM")).containsExactly(schema);
            assertThat(rows(metadata.getTables("paimon", schema, "%", null), "TABLE_NAME", "TABLE_TYPE"))
                    .containsExactly("broken|TABLE", "no_snapshot|TABLE", "orders|TABLE", "unsupported|TABLE", "paid|VIEW");
            assertThat(rows(metadata.getColumns("paimon", schema, "orders", "%"), "COLUMN_NAME", "DATA_TYPE", "TYPE_NAME", "IS_NULLABLE", "REMARKS")).containsExactly(
                    "id|%s|bigint|NO|The key".formatted(Types.BIGINT),
                    "day|%s|date|NO|null".formatted(Types.DATE),
                    "amount|%s|decimal(12,2)|YES|null".formatted(Types.DECIMAL),
                    "status|%s|varchar(8)|YES|null".formatted(Types.VARCHAR),
                    "seen|%s|timestamp(6) with time zone|YES|null".formatted(Types.TIMESTAMP_WITH_TIMEZONE),
                    "tags|%s|array(varchar)|YES|null".formatted(Types.ARRAY));
            assertThat(rows(metadata.getColumns("paimon", schema, "orders", "amount"), "COLUMN_SIZE", "DECIMAL_DIGITS")).containsExactly("12|2");
            assertThat(rows(metadata.getColumns("paimon", schema, "%", "%"), "TABLE_NAME")).containsOnly("no_snapshot", "orders", "paid", "unsupported");
            assertThat(rows(metadata.getColumns("paimon", schema, "broken", "%"), "COLUMN_NAME")).isEmpty();
            // The whole catalog, with whatever other tests have damaged
            assertThat(rows(metadata.getColumns("paimon", null, null, null), "TABLE_SCHEM", "TABLE_NAME", "COLUMN_NAME")).contains(schema + "|orders|tags");
        }
    }

    @Test
    void testInformationSchema()
    {
        assertThat(cluster.query("SELECT table_name, table_type FROM information_schema.tables WHERE table_schema = '%s' AND table_name IN ('broken', 'paid')".formatted(schema)))
                .containsExactly("broken|BASE TABLE", "paid|VIEW");
        assertThat(cluster.query("SELECT ordinal_position, column_name, is_nullable FROM information_schema.columns WHERE table_schema = '%s' AND table_name = 'orders'".formatted(schema)))
                .containsExactly("1|id|NO", "2|day|NO", "3|amount|YES", "4|status|YES", "5|seen|YES", "6|tags|YES");
        assertThat(cluster.query("SELECT table_name, comment FROM system.metadata.table_comments WHERE catalog_name = 'paimon' AND schema_name = '%s'".formatted(schema)))
                .containsExactly("broken|null", "no_snapshot|null", "orders|All orders", "paid|Paid orders", "unsupported|null");
    }

    @Test
    void testPreparedStatements()
            throws SQLException
    {
        // The driver either prepares a statement on the server, or sends it with each execution
        for (String parameters : List.of("?explicitPrepare=true", "?explicitPrepare=false")) {
            try (Connection connection = connect(parameters);
                    PreparedStatement update = connection.prepareStatement("UPDATE orders SET amount = amount + ? WHERE id = ?");
                    PreparedStatement select = connection.prepareStatement("SELECT id, amount FROM orders FOR VERSION AS OF 1 WHERE day >= ? AND status = ?")) {
                update.setBigDecimal(1, new BigDecimal("10.00"));
                update.setLong(2, 2);
                assertThat(update.executeUpdate()).isEqualTo(1);

                ResultSetMetaData result = select.getMetaData();
                assertThat(List.of(result.getColumnTypeName(1), result.getColumnTypeName(2))).containsExactly("bigint", "decimal(12,2)");
                assertThat(select.getParameterMetaData().getParameterType(1)).isEqualTo(Types.DATE);
                select.setDate(1, Date.valueOf("2026-01-01"));
                select.setString(2, "paid");
                assertThat(rows(select.executeQuery(), "id", "amount")).containsExactly("2|2.25");
                select.setString(2, "new");
                assertThat(rows(select.executeQuery(), "id", "amount")).containsExactly("1|1.50");
            }
        }
        assertThat(orders.read()).contains("2|2026-01-02|22.25|paid|null|null");
    }

    @Test
    void testColumnOfAnotherEngineShowsAtOnce()
            throws SQLException
    {
        try (Connection connection = connect(""); PreparedStatement select = connection.prepareStatement("SELECT * FROM orders WHERE id = ?")) {
            select.setLong(1, 3);
            assertThat(rows(select.executeQuery(), "id")).isEmpty();
            assertThat(rows(connection.getMetaData().getColumns("paimon", schema, "%", "channel"), "TABLE_NAME")).isEmpty();

            orders.alter(SchemaChange.addColumn("channel", DataTypes.STRING())).insert(row(3L, LocalDate.EPOCH, null, null, null, null, "web"));
            assertThat(rows(select.executeQuery(), "id", "channel")).containsExactly("3|web");
            assertThat(rows(connection.getMetaData().getColumns("paimon", schema, "%", "channel"), "TABLE_NAME")).containsExactly("orders");
        }
    }

    private OracleTable createSmall(String name)
    {
        return cluster.oracle().createTable(schema, name, Schema.newBuilder().column("a", DataTypes.INT()).build());
    }

    private Connection connect(String parameters)
            throws SQLException
    {
        return DriverManager.getConnection("jdbc:trino://%s/paimon/%s%s".formatted(cluster.runner().getCoordinator().getAddress(), schema, parameters), "analyst", null);
    }

    private static List<String> rows(ResultSet result, String... columns)
            throws SQLException
    {
        try (result) {
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                List<String> values = new ArrayList<>();
                for (String column : columns) {
                    values.add(String.valueOf(result.getObject(column)));
                }
                rows.add(String.join("|", values));
            }
            return rows;
        }
    }
}

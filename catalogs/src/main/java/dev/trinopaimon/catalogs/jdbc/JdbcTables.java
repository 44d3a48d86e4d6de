package dev.trinopaimon.catalogs.jdbc;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;

/**
 * The tables that Paimon's JDBC catalog keeps, which whoever connects first creates.
 */
final class JdbcTables
{
    static final int MAX_PROPERTY_KEY = 255;
    static final int MAX_PROPERTY_VALUE = 1000;

    private static final Map<String, String> DEFINITIONS = ImmutableMap.of(
            "paimon_tables", keyed("", "table_name"),
            "paimon_database_properties", keyed("property_value VARCHAR(1000), ", "property_key"),
            "paimon_table_properties", keyed("property_value VARCHAR(1000), ", "table_name", "property_key"),
            "paimon_views", keyed("view_schema TEXT NOT NULL, ", "view_name"),
            "paimon_distributed_locks", "lock_id VARCHAR(255) NOT NULL PRIMARY KEY, acquired_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP NOT NULL, expire_time_seconds BIGINT DEFAULT 0 NOT NULL");

    private JdbcTables() {}

    /**
     * Returns the tables that exist. Older releases lack those of views and table properties, and a user may be unable to add them.
     */
    static Set<String> createMissing(Connection connection)
            throws SQLException
    {
        for (Map.Entry<String, String> table : DEFINITIONS.entrySet()) {
            if (!exists(connection, table.getKey())) {
                try (Statement statement = connection.createStatement()) {
                    statement.execute("CREATE TABLE %s (%s)".formatted(table.getKey(), table.getValue()));
                }
                catch (SQLException e) {
                    // A rival may have created it, or this user may only read
                    if (!exists(connection, "paimon_tables")) {
                        throw e;
                    }
                }
            }
        }
        return DEFINITIONS.keySet().stream().filter(table -> exists(connection, table)).collect(toImmutableSet());
    }

    private static boolean exists(Connection connection, String table)
    {
        try (Statement statement = connection.createStatement()) {
            return statement.execute("SELECT 1 FROM %s WHERE 1 = 0".formatted(table));
        }
        catch (SQLException _) {
            return false;
        }
    }

    private static String keyed(String valueColumn, String... ownKey)
    {
        List<String> key = Lists.asList("catalog_key", "database_name", ownKey);
        return key.stream().map(column -> column + " VARCHAR(255) NOT NULL, ").collect(joining()) + valueColumn + "PRIMARY KEY (%s)".formatted(String.join(", ", key));
    }
}

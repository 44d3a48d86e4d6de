package dev.trinopaimon.catalogs.jdbc;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.trinopaimon.catalogs.LockWait;
import dev.trinopaimon.catalogs.MetastoreValues;
import dev.trinopaimon.catalogs.Registry;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.CatalogLock;
import dev.trinopaimon.format.catalog.Warehouse;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.ViewStore;
import dev.trinopaimon.format.table.PartitionRegistry;
import dev.trinopaimon.format.table.Table;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Map.Entry;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.StandardErrorCode.SCHEMA_ALREADY_EXISTS;
import static java.util.Objects.requireNonNull;

/**
 * Paimon's JDBC catalog: names in a relational database, and files in the layout of a {@link Warehouse}.
 */
public final class JdbcRegistry
        implements Registry
{
    private static final String ONE_DATABASE = " WHERE catalog_key = ? AND database_name = ?";
    private static final String ONE_TABLE = ONE_DATABASE + " AND table_name = ?";

    private final JdbcDatabase jdbc;
    private final String catalogKey;
    private final Warehouse warehouse;
    private final LockWait lockWait;

    /**
     * @param catalogKey tells apart the catalogs that share the database
     */
    public JdbcRegistry(JdbcDatabase jdbc, String catalogKey, Warehouse warehouse, LockWait lockWait)
    {
        this.jdbc = requireNonNull(jdbc, "jdbc is null");
        this.catalogKey = requireNonNull(catalogKey, "catalogKey is null");
        this.warehouse = requireNonNull(warehouse, "warehouse is null");
        this.lockWait = requireNonNull(lockWait, "lockWait is null");
    }

    @Override
    public List<String> listDatabases()
    {
        return jdbc.run("list the schemas", session -> {
            List<String> selects = Stream.concat(Stream.of("paimon_database_properties", "paimon_tables"), jdbc.hasViews() ? Stream.of("paimon_views") : Stream.empty())
                    .map("SELECT database_name FROM %s WHERE catalog_key = ?"::formatted)
                    .collect(toImmutableList());
            return session.query(String.join(" UNION ", selects) + " ORDER BY 1", Collections.nCopies(selects.size(), catalogKey).toArray());
        });
    }

    @Override
    public void createDatabase(String database)
    {
        boolean created = jdbc.tryInsert("create schema " + database, session -> {
            for (Map.Entry<String, String> property : ImmutableMap.of("exists", "true", "location", warehouse.database(database).toString()).entrySet()) {
                session.update("INSERT INTO paimon_database_properties (catalog_key, database_name, property_key, property_value) VALUES (?, ?, ?, ?)", catalogKey, database, property.getKey(), property.getValue());
            }
            return true;
        });
        if (!created) {
            throw new TrinoException(SCHEMA_ALREADY_EXISTS, "Schema %s already exists".formatted(database));
        }
    }

    @Override
    public void dropDatabase(String database)
    {
        // A table that was created meanwhile keeps the database in being
        jdbc.run("drop schema " + database, session -> session.update("DELETE FROM paimon_database_properties" + ONE_DATABASE, catalogKey, database));
    }

    @Override
    public Location databaseLocation(String database)
    {
        return warehouse.database(database);
    }

    @Override
    public List<String> listTables(String database, Predicate<String> nameFilter)
    {
        return jdbc.run("list the tables of " + database, session -> session.query("SELECT table_name FROM paimon_tables" + ONE_DATABASE + " ORDER BY 1", catalogKey, database)).stream()
                .filter(nameFilter)
                .collect(toImmutableList());
    }

    /**
     * Listing costs one query too, and finds the stored spelling where the database ignores case.
     */
    @Override
    public boolean hasTable(TableName name)
    {
        return false;
    }

    @Override
    public boolean isForeignTable(TableName name)
    {
        return false;
    }

    @Override
    public Optional<Entry> find(TableName name)
    {
        return jdbc.run("look up table " + name, session -> session.query("SELECT table_name FROM paimon_tables" + ONE_TABLE, catalogKey, name.database(), name.table())).stream()
                .findFirst()
                .map(_ -> new Entry(warehouse.table(name), true));
    }

    @Override
    public boolean recordsLocations()
    {
        return false;
    }

    @Override
    public boolean register(Table table, boolean external)
    {
        TableName name = table.name();
        return jdbc.tryInsert("create table " + name, session -> {
            session.update("INSERT INTO paimon_tables (catalog_key, database_name, table_name) VALUES (?, ?, ?)", catalogKey, name.database(), name.table());
            writeProperties(session, table.semantics());
            return true;
        });
    }

    @Override
    public void describe(Table table, Optional<TableSchema> previous)
    {
        TableName name = table.name();
        jdbc.transact("alter table " + name, session -> {
            // Racing changes take turns at the table's row
            session.query("SELECT table_name FROM paimon_tables" + ONE_TABLE + " FOR UPDATE", catalogKey, name.database(), name.table());
            writeProperties(session, table.semantics());
            return true;
        });
    }

    @Override
    public void registerPartitions(Table table) {}

    @Override
    public boolean rename(TableName source, TableName target)
    {
        return jdbc.tryInsert("rename table " + source, session -> {
            deleteProperties(session, target);
            for (String table : jdbc.hasTableProperties() ? ImmutableList.of("paimon_tables", "paimon_table_properties") : ImmutableList.of("paimon_tables")) {
                session.update("UPDATE " + table + " SET database_name = ?, table_name = ?" + ONE_TABLE, target.database(), target.table(), catalogKey, source.database(), source.table());
            }
            return true;
        });
    }

    @Override
    public void unregister(TableName name)
    {
        jdbc.transact("drop table " + name, session -> {
            deleteProperties(session, name);
            return session.update("DELETE FROM paimon_tables" + ONE_TABLE, catalogKey, name.database(), name.table());
        });
    }

    @Override
    public ViewStore views()
    {
        return new JdbcViews(jdbc, catalogKey);
    }

    @Override
    public CatalogLock lock()
    {
        return new JdbcLock(jdbc, catalogKey, lockWait);
    }

    @Override
    public PartitionRegistry partitions()
    {
        return PartitionRegistry.NONE;
    }

    @Override
    public void close()
    {
        jdbc.close();
    }

    private void writeProperties(JdbcDatabase.Session session, TableSemantics table)
            throws SQLException
    {
        if (!jdbc.hasTableProperties()) {
            return;
        }
        TableName name = table.name();
        deleteProperties(session, name);
        for (Map.Entry<String, String> property : MetastoreValues.properties(table.schema()).entrySet()) {
            // These rows are only a copy, so one that does not fit is left out
            if (property.getKey().length() <= JdbcTables.MAX_PROPERTY_KEY && property.getValue().length() <= JdbcTables.MAX_PROPERTY_VALUE) {
                session.update(
                        "INSERT INTO paimon_table_properties (catalog_key, database_name, table_name, property_key, property_value) VALUES (?, ?, ?, ?, ?)",
                        catalogKey,
                        name.database(),
                        name.table(),
                        property.getKey(),
                        property.getValue());
            }
        }
    }

    private void deleteProperties(JdbcDatabase.Session session, TableName name)
            throws SQLException
    {
        if (jdbc.hasTableProperties()) {
            session.update("DELETE FROM paimon_table_properties" + ONE_TABLE, catalogKey, name.database(), name.table());
        }
    }
}

package dev.trinopaimon.catalogs;

import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.CatalogLock;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.store.ViewStore;
import dev.trinopaimon.format.table.PartitionRegistry;
import dev.trinopaimon.format.table.Table;
import io.trino.filesystem.Location;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The book in which a metastore enters databases and tables. Their schemas and snapshots stay in files.
 */
public interface Registry
        extends AutoCloseable
{
    /**
     * @param ownsFiles false for an external table, whose files outlive it
     */
    record Entry(Location location, boolean ownsFiles) {}

    List<String> listDatabases();

    void createDatabase(String database);

    void dropDatabase(String database);

    Location databaseLocation(String database);

    List<String> listTables(String database, Predicate<String> nameFilter);

    /**
     * Whether a table of any format has the name.
     */
    boolean hasTable(TableName name);

    boolean isForeignTable(TableName name);

    /**
     * Fails for a table of another format.
     */
    Optional<Entry> find(TableName name);

    /**
     * If not, a table must lie in the directory of its name.
     */
    boolean recordsLocations();

    /**
     * Returns false if the name is taken.
     */
    boolean register(Table table, boolean external);

    /**
     * Brings the metastore's copy of the columns and options up to date.
     *
     * @param previous tells which options are gone
     */
    void describe(Table table, Optional<TableSchema> previous);

    /**
     * Follows {@link #register} and {@link #describe} for a table that came with rows.
     */
    void registerPartitions(Table table);

    /**
     * Returns false if the target is taken.
     */
    boolean rename(TableName source, TableName target);

    void unregister(TableName name);

    ViewStore views();

    CatalogLock lock();

    PartitionRegistry partitions();

    @Override
    void close();
}

package dev.trinopaimon.catalogs.hive;

import com.google.common.base.Strings;
import dev.trinopaimon.catalogs.LockWait;
import dev.trinopaimon.catalogs.MetastoreValues;
import dev.trinopaimon.catalogs.Registry;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.CatalogLock;
import dev.trinopaimon.format.catalog.Warehouse;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.store.ViewStore;
import dev.trinopaimon.format.table.PartitionRegistry;
import dev.trinopaimon.format.table.Table;
import io.trino.filesystem.Location;
import io.trino.hive.thrift.metastore.AlreadyExistsException;
import io.trino.hive.thrift.metastore.Database;
import io.trino.hive.thrift.metastore.InvalidOperationException;
import io.trino.hive.thrift.metastore.ThriftHiveMetastore;
import io.trino.spi.TrinoException;

import java.util.HashMap;
import java.util.List;
import java.util.Map.Entry;
import java.util.Optional;
import java.util.function.Predicate;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static dev.trinopaimon.format.PaimonErrorCode.PAIMON_CATALOG_ERROR;
import static io.trino.spi.StandardErrorCode.SCHEMA_ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.SCHEMA_NOT_EMPTY;
import static io.trino.spi.StandardErrorCode.UNSUPPORTED_TABLE_TYPE;
import static java.util.Objects.requireNonNull;

/**
 * Paimon's Hive catalog: tables entered in a metastore that they share with those of other formats.
 */
public final class HiveRegistry
        implements Registry
{
    private final ThriftClient thrift;
    private final HiveEntries entries;
    private final Optional<Warehouse> warehouse;
    private final boolean locationInParameters;
    private final CatalogLock lock;

    /**
     * @param warehouse for new databases; without one the metastore places them
     * @param host of this node, for whoever lists the locks
     */
    public HiveRegistry(ThriftClient thrift, Optional<Warehouse> warehouse, boolean locationInParameters, LockWait lockWait, String host)
    {
        this.thrift = requireNonNull(thrift, "thrift is null");
        this.entries = new HiveEntries(thrift);
        this.warehouse = requireNonNull(warehouse, "warehouse is null");
        this.locationInParameters = locationInParameters;
        this.lock = new HiveLock(thrift, lockWait, host);
    }

    @Override
    public List<String> listDatabases()
    {
        return thrift.read("list the schemas", ThriftHiveMetastore.Client::getAllDatabases);
    }

    @Override
    public void createDatabase(String database)
    {
        Database entry = new Database().setName(database).setParameters(new HashMap<>());
        warehouse.map(layout -> layout.database(database).toString()).ifPresent(location -> {
            if (locationInParameters) {
                entry.putToParameters(HiveTables.LOCATION_PARAMETER, location);
            }
            else {
                entry.setLocationUri(location);
            }
        });
        thrift.write("create schema " + database, client -> {
            try {
                client.createDatabase(entry);
                return entry;
            }
            catch (AlreadyExistsException e) {
                throw new TrinoException(SCHEMA_ALREADY_EXISTS, "Schema %s already exists".formatted(database), e);
            }
        });
    }

    @Override
    public void dropDatabase(String database)
    {
        thrift.write("drop schema " + database, client -> {
            try {
                client.dropDatabase(database, false, false);
                return database;
            }
            catch (InvalidOperationException e) {
                throw new TrinoException(SCHEMA_NOT_EMPTY, "Cannot drop schema %s, which holds more than Paimon tables: %s".formatted(database, e.getMessage()), e);
            }
        });
    }

    @Override
    public Location databaseLocation(String database)
    {
        Database entry = thrift.read("look up schema " + database, client -> client.getDatabase(database));
        String location = Optional.ofNullable(entry.getParameters()).map(parameters -> parameters.get(HiveTables.LOCATION_PARAMETER)).orElse(Strings.nullToEmpty(entry.getLocationUri()));
        return MetastoreValues.location("schema " + database, location);
    }

    @Override
    public List<String> listTables(String database, Predicate<String> nameFilter)
    {
        return entries.list(database, client -> client.getAllTables(database).stream().filter(nameFilter).collect(toImmutableList()), HiveTables::isPaimon);
    }

    @Override
    public boolean hasTable(TableName name)
    {
        return entries.find(name).filter(entry -> !HiveViews.isOurs(entry)).isPresent();
    }

    @Override
    public boolean isForeignTable(TableName name)
    {
        return entries.find(name).filter(entry -> !HiveTables.isPaimon(entry) && !HiveViews.isOurs(entry)).isPresent();
    }

    @Override
    public Optional<Entry> find(TableName name)
    {
        return entries.find(name).map(entry -> {
            if (!HiveTables.isPaimon(entry)) {
                String kind = HiveTables.VIEW_TYPE.equals(entry.getTableType())
                        ? "view of another engine"
                        : HiveTables.parameter(entry, "table_type").or(() -> HiveTables.parameter(entry, "spark.sql.sources.provider")).orElse("Hive") + " table";
                throw new TrinoException(UNSUPPORTED_TABLE_TYPE, "%s is not a Paimon table (%s). Use its own catalog, or set paimon.hive-catalog-name to redirect to it".formatted(name, kind));
            }
            return new Entry(MetastoreValues.location("table " + name, HiveTables.location(entry)), HiveTables.ownsFiles(entry));
        });
    }

    @Override
    public boolean recordsLocations()
    {
        return true;
    }

    @Override
    public boolean register(Table table, boolean external)
    {
        return entries.create(HiveTables.describe(HiveTables.newTable(table.name(), table.paths().root(), locationInParameters, external), table.schema(), HivePartitions.areListed(table.semantics()), Optional.empty()));
    }

    @Override
    public void describe(Table table, Optional<TableSchema> previous)
    {
        entries.alter(table.name(), HiveTables.describe(entries.get(table.name()), table.schema(), HivePartitions.areListed(table.semantics()), previous));
    }

    @Override
    public void registerPartitions(Table table)
    {
        try {
            new HivePartitions(entries).synchronize(table);
        }
        catch (TrinoException e) {
            throw new TrinoException(PAIMON_CATALOG_ERROR, "Table %s was created with all its rows, but Hive may not see its partitions: %s".formatted(table.name(), e.getRawMessage()), e);
        }
    }

    @Override
    public boolean rename(TableName source, TableName target)
    {
        return entries.rename(source, target);
    }

    @Override
    public void unregister(TableName name)
    {
        entries.drop(name);
    }

    @Override
    public ViewStore views()
    {
        return new HiveViews(entries);
    }

    @Override
    public CatalogLock lock()
    {
        return lock;
    }

    @Override
    public PartitionRegistry partitions()
    {
        return new HivePartitions(entries);
    }

    @Override
    public void close()
    {
        thrift.close();
    }
}

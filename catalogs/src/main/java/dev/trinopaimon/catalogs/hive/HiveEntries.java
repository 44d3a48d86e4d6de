package dev.trinopaimon.catalogs.hive;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.trinopaimon.format.TableName;
import io.trino.hive.thrift.metastore.AlreadyExistsException;
import io.trino.hive.thrift.metastore.ClientCapabilities;
import io.trino.hive.thrift.metastore.ClientCapability;
import io.trino.hive.thrift.metastore.EnvironmentContext;
import io.trino.hive.thrift.metastore.GetTableRequest;
import io.trino.hive.thrift.metastore.GetTablesRequest;
import io.trino.hive.thrift.metastore.MetaException;
import io.trino.hive.thrift.metastore.NoSuchObjectException;
import io.trino.hive.thrift.metastore.Table;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Reads and changes the entries of a metastore, whether they are tables or views. It uses only calls that Hive 2.3 to 4 share.
 */
record HiveEntries(ThriftClient thrift)
{
    private static final int BATCH_SIZE = 200;

    Optional<Table> find(TableName name)
    {
        // A leading @ would select another of the metastore's catalogs
        if (name.database().startsWith("@")) {
            return Optional.empty();
        }
        return thrift.read("look up " + name, client -> {
            try {
                return Optional.of(client.getTableReq(new GetTableRequest(name.database(), name.table()).setCapabilities(capabilities())).getTable());
            }
            catch (NoSuchObjectException _) {
                return Optional.empty();
            }
        });
    }

    Table get(TableName name)
    {
        return find(name).orElseThrow(() -> new TableNotFoundException(new SchemaTableName(name.database(), name.table())));
    }

    /**
     * @param names lists the candidates
     */
    List<String> list(String database, ThriftClient.Call<List<String>> names, Predicate<Table> filter)
    {
        return thrift.read("list schema " + database, client -> {
            List<String> found = new ArrayList<>();
            for (List<String> batch : Lists.partition(names.run(client), BATCH_SIZE)) {
                GetTablesRequest request = new GetTablesRequest(database).setTblNames(batch).setCapabilities(capabilities());
                client.getTableObjectsByNameReq(request).getTables().stream().filter(filter).map(Table::getTableName).forEach(found::add);
            }
            return ImmutableList.sortedCopyOf(found);
        });
    }

    /**
     * Returns false if the name is taken.
     */
    boolean create(Table entry)
    {
        return thrift.write("create %s.%s".formatted(entry.getDbName(), entry.getTableName()), client -> {
            try {
                client.createTable(entry);
                return true;
            }
            catch (AlreadyExistsException _) {
                return false;
            }
        });
    }

    void alter(TableName name, Table entry)
    {
        thrift.write("alter " + name, client -> {
            try {
                // Hive matches columns by position and would refuse to drop one; Paimon matches them by id
                client.setMetaConf("hive.metastore.disallow.incompatible.col.type.changes", "false");
            }
            catch (MetaException _) {
                // Then the server's own setting decides
            }
            client.alterTableWithEnvironmentContext(name.database(), name.table(), entry, new EnvironmentContext().setProperties(ImmutableMap.of("DO_NOT_UPDATE_STATS", "true", "CASCADE", "true")));
            return entry;
        });
    }

    /**
     * Returns false if the target is taken. The metastore moves the directory of a managed table.
     */
    boolean rename(TableName source, TableName target)
    {
        if (find(target).isPresent()) {
            return false;
        }
        alter(source, HiveTables.preparedForRename(get(source)).setDbName(target.database()).setTableName(target.table()));
        return true;
    }

    /**
     * Leaves the files, since the metastore would delete them, or copy them to its trash, within the time-out of one call.
     */
    void drop(TableName name)
    {
        thrift.write("drop " + name, client -> {
            client.dropTable(name.database(), name.table(), false);
            return name;
        });
    }

    /**
     * Without this, the metastore would refuse to list a schema that has an insert-only Hive table.
     */
    private static ClientCapabilities capabilities()
    {
        return new ClientCapabilities(ImmutableList.of(ClientCapability.INSERT_ONLY_TABLES));
    }
}

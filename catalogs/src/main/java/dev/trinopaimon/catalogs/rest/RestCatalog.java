package dev.trinopaimon.catalogs.rest;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import dev.trinopaimon.catalogs.MetastoreValues;
import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.Json;
import dev.trinopaimon.format.TableErrors;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.catalog.CatalogErrors;
import dev.trinopaimon.format.catalog.NewRows;
import dev.trinopaimon.format.codec.SchemaJson;
import dev.trinopaimon.format.model.TablePaths;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.options.CoreOptions;
import dev.trinopaimon.format.options.Operation;
import dev.trinopaimon.format.options.RefusedOptions;
import dev.trinopaimon.format.options.TableOptions;
import dev.trinopaimon.format.semantics.TableSemantics;
import dev.trinopaimon.format.store.SchemaStore;
import dev.trinopaimon.format.store.TableFiles;
import dev.trinopaimon.format.store.ViewStore;
import dev.trinopaimon.format.table.CatalogServices;
import dev.trinopaimon.format.table.PartitionRegistry;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableEnvironment;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static dev.trinopaimon.catalogs.rest.RestServices.optionsIn;
import static dev.trinopaimon.catalogs.rest.RestServices.tableLookUp;
import static io.trino.spi.StandardErrorCode.SCHEMA_ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.TABLE_ALREADY_EXISTS;
import static java.util.Objects.requireNonNull;

/**
 * Paimon's REST catalog. The server places tables and writes their schemas and snapshots; the other files are ours to write.
 */
public final class RestCatalog
        implements Catalog
{
    private final RestClient client;
    private final RestServices services;
    private final TableEnvironment environment;

    /**
     * @param id absent for an external table, which keeps its history in files as if it had no catalog
     */
    private record Entry(Optional<String> id, Location location, long schemaId, Map<String, String> options) {}

    public RestCatalog(TableEnvironment environment, RestClient client)
    {
        this.client = requireNonNull(client, "client is null");
        this.services = new RestServices(client);
        this.environment = environment.withServices(services);
    }

    @Override
    public TableEnvironment environment()
    {
        return environment;
    }

    @Override
    public List<String> listDatabases()
    {
        return client.list(databaseListing());
    }

    @Override
    public List<String> listDatabaseCandidates(String name)
    {
        if (CatalogNames.isPlain(name) && client.shows(RestRequest.of("look up schema " + name, RestOperation.GET_DATABASE, name))) {
            return ImmutableList.of(name);
        }
        return client.listCandidates(databaseListing(), "databaseNamePattern", name);
    }

    @Override
    public void createDatabase(String database)
    {
        ObjectNode request = Json.newObject().put("name", database).set("options", Json.newObject());
        if (!client.sendUnlessTaken(RestRequest.of("create schema " + database, RestOperation.CREATE_DATABASE).withBody(request))) {
            throw new TrinoException(SCHEMA_ALREADY_EXISTS, "Schema %s already exists".formatted(database));
        }
    }

    @Override
    public void dropDatabase(String database)
    {
        client.drop(RestRequest.of("drop schema " + database, RestOperation.DROP_DATABASE, database));
    }

    @Override
    public ViewStore views()
    {
        return new RestViews(client, this::isKnownName);
    }

    @Override
    public List<String> listTables(String database, Predicate<String> nameFilter)
    {
        return client.list(tableListing(database)).stream().filter(nameFilter).collect(toImmutableList());
    }

    @Override
    public List<String> listTableCandidates(String database, String name)
    {
        return RestNames.isDerived(name) ? ImmutableList.of() : client.listCandidates(tableListing(database), "tableNamePattern", name);
    }

    @Override
    public boolean isKnownName(TableName name)
    {
        // The server would take the rest of such a name for a branch or a system table
        return CatalogNames.isPlain(name.database()) && CatalogNames.isPlain(name.table()) && client.shows(tableLookUp(name));
    }

    @Override
    public Optional<Table> loadTable(TableName name)
    {
        return find(name).map(entry -> open(name, entry));
    }

    @Override
    public Table planTable(TableName name, TableSchema schema)
    {
        Map<String, String> options = new TreeMap<>(schema.options());
        client.options().tableDefaults().forEach(options::putIfAbsent);
        // The server has yet to choose a location
        return new Table(environment.withServices(new Unplaced()), name, TablePaths.main(Location.of("file:///")), schema.withOptions(options));
    }

    @Override
    public boolean createTable(TableName name, TableSchema schema)
    {
        return client.sendUnlessTaken(RestRequest.of("create table " + name, RestOperation.CREATE_TABLE, name.database()).withBody(RestNames.creation(name, definition(schema))));
    }

    /**
     * The protocol has no hidden tables, so this one is visible, and empty, while it is filled.
     */
    @Override
    public Table stageTable(TableName name, TableSchema schema, boolean replace)
    {
        if (!createTable(name, schema)) {
            throw replace ? CatalogErrors.cannotReplace(name, "in a REST catalog") : new TrinoException(TABLE_ALREADY_EXISTS, "Table %s already exists".formatted(name));
        }
        try {
            Table table = loadTable(name).orElseThrow(() -> new TableNotFoundException(new SchemaTableName(name.database(), name.table())));
            checkRoutedAsPlanned(table.semantics(), table.withSchema(schema).semantics());
            return table;
        }
        catch (RuntimeException e) {
            CatalogErrors.cleanUpAfter(e, () -> dropTable(name));
            throw e;
        }
    }

    @Override
    public boolean publishTable(Table staged, NewRows rows, boolean replace)
    {
        rows.commitOr(staged, () -> discardTable(staged));
        return true;
    }

    @Override
    public void discardTable(Table staged)
    {
        if (find(staged.name()).filter(entry -> entry.id().equals(staged.environment().serverId())).isPresent()) {
            dropTable(staged.name());
        }
    }

    @Override
    public boolean alterTable(Table table, TableSchema next)
    {
        return isLatest(table) && alter(table.files(), next);
    }

    @Override
    public boolean alterBranch(Table table, TableSchema next)
    {
        return table.paths().isMain() ? alterTable(table, next) : alter(table.files(), next);
    }

    /**
     * The server numbers the new columns from zero.
     */
    @Override
    public TableSchema planReplacement(Table table, TableSchema definition)
    {
        return definition.renumbered(table.schema().id() + 1, definition.fields(), definition.highestFieldId());
    }

    /**
     * The server empties the table first, so it has no rows until the new ones are committed.
     */
    @Override
    public Optional<Table> replaceSchema(Table table, TableSchema next)
    {
        if (!isLatest(table)) {
            return Optional.empty();
        }
        RestReply reply = client.send(RestRequest.of("replace table " + table.name(), RestOperation.REPLACE_TABLE, table.name()).withBody(Json.newObject().set("schema", definition(next))));
        if (reply.isMissing() || reply.isNotImplemented()) {
            throw TableErrors.unsupported(table.name(), "replace", "the REST catalog does not offer that. Keep the definition, or drop the table first");
        }
        reply.check();
        return loadTable(table.name()).filter(replaced -> replaced.schema().id() == next.id() && routing(replaced.semantics()).equals(routing(table.withSchema(next).semantics())));
    }

    @Override
    public void renameTable(TableName source, TableName target)
    {
        if (!client.sendUnlessTaken(RestRequest.of("rename table " + source, RestOperation.RENAME_TABLE).withBody(RestNames.renaming(source, target)))) {
            throw CatalogErrors.renameTargetExists(source, target);
        }
    }

    @Override
    public boolean registerTable(TableName name, Location location)
    {
        return client.sendUnlessTaken(RestRequest.of("register table " + name, RestOperation.REGISTER_TABLE, name.database()).withBody(RestNames.registration(name, location)));
    }

    @Override
    public void unregisterTable(TableName name)
    {
        if (find(name).flatMap(Entry::id).isPresent()) {
            throw TableErrors.unsupported(name, "unregister", "the REST catalog manages it, and would delete its files");
        }
        dropTable(name);
    }

    @Override
    public void dropTable(TableName name)
    {
        client.drop(RestRequest.of("drop table " + name, RestOperation.DROP_TABLE, name));
    }

    @Override
    public int removeAbandonedTables(String database, Instant olderThan, boolean dryRun)
    {
        return 0;
    }

    @Override
    public void close()
    {
        client.close();
    }

    private boolean alter(TableFiles table, TableSchema next)
    {
        ArrayNode changes = SchemaChanges.between(table.name(), table.schema(), next);
        if (!changes.isEmpty()) {
            client.send(RestRequest.of("alter table " + table.name(), RestOperation.ALTER_TABLE, RestNames.branchOf(table.location())).withBody(Json.newObject().set("changes", changes))).check();
        }
        return true;
    }

    private static ObjectNode definition(TableSchema schema)
    {
        return ((ObjectNode) Json.parse(SchemaJson.write(schema))).retain("fields", "partitionKeys", "primaryKeys", "options", "comment");
    }

    private Optional<Entry> find(TableName name)
    {
        RestReply reply = client.send(tableLookUp(name));
        if (reply.isMissing()) {
            return Optional.empty();
        }
        return Optional.of(reply.parse(body -> new Entry(
                body.path("isExternal").asBoolean() ? Optional.empty() : Optional.of(Json.required(body, "id").asText()),
                MetastoreValues.location("table " + name, Json.required(body, "path").asText()),
                Json.requiredLong(body, "schemaId"),
                optionsIn(body))));
    }

    /**
     * Only the schema file has the highest field id, and only the server has the options that it adds, such as {@code query-auth.enabled}.
     */
    private Table open(TableName name, Entry entry)
    {
        new TableOptions(name.toString(), Maps.filterKeys(entry.options(), RefusedOptions.TYPE.key()::equals)).checkAllows(Operation.READ);
        TablePaths paths = TablePaths.main(entry.location());
        SchemaStore schemas = new SchemaStore(name, services.tokens().storageOf(environment.storage(), name, entry.id(), entry.location()), paths);
        TableSchema stored = entry.id().isPresent() ? schemas.read(entry.schemaId()) : schemas.latest().orElseGet(() -> schemas.read(entry.schemaId()));
        Map<String, String> options = new LinkedHashMap<>(stored.options());
        if (stored.id() == entry.schemaId()) {
            options.putAll(Maps.filterKeys(entry.options(), key -> !key.equals("path")));
        }
        return new Table(environment.withServerId(entry.id()).imposing(services.auth().imposedOnTable(name, entry.options())), name, paths, stored.withOptions(options));
    }

    private static RestRequest databaseListing()
    {
        return RestRequest.of("list the schemas", RestOperation.LIST_DATABASES);
    }

    private static RestRequest tableListing(String database)
    {
        return RestRequest.of("list the tables of " + database, RestOperation.LIST_TABLES, database);
    }

    /**
     * The statement has already planned which writer gets which row.
     */
    private static void checkRoutedAsPlanned(TableSemantics created, TableSemantics planned)
    {
        if (!routing(created).equals(routing(planned))) {
            throw TableErrors.unsupported(created.name(), "create", "the REST catalog changed its keys or buckets. Create the table first, and then insert the rows");
        }
    }

    private static List<Object> routing(TableSemantics table)
    {
        return ImmutableList.of(
                table.schema().fields(),
                table.schema().partitionKeys(),
                table.schema().primaryKeys(),
                table.bucketKeyFields(),
                table.options().get(CoreOptions.BUCKET),
                table.options().get(CoreOptions.BUCKET_FUNCTION));
    }

    /**
     * Gives a planned table no access beyond the catalog's own.
     */
    private record Unplaced()
            implements CatalogServices
    {
        @Override
        public Optional<PartitionRegistry> partitions()
        {
            return Optional.of(PartitionRegistry.NONE);
        }
    }
}

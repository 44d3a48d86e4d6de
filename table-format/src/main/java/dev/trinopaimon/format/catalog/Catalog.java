package dev.trinopaimon.format.catalog;

import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.model.FieldIds;
import dev.trinopaimon.format.model.TableSchema;
import dev.trinopaimon.format.store.ViewStore;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.table.TableEnvironment;
import dev.trinopaimon.format.type.DataField;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Predicate;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Locale.ENGLISH;

/**
 * Knows which databases and tables exist and where they lie. Names are exact; {@link CatalogNames} finds them in any letter case.
 */
public interface Catalog
{
    /**
     * In which the tables of this catalog are opened, on any node.
     */
    TableEnvironment environment();

    List<String> listDatabases();

    /**
     * Lists at least the databases that have the name in any letter case, or else only the one that has exactly this name.
     */
    default List<String> listDatabaseCandidates(String name)
    {
        return listDatabases();
    }

    void createDatabase(String database);

    /**
     * Drops a database whose tables have been dropped.
     */
    void dropDatabase(String database);

    /**
     * Paimon's catalogs have no such call, so only one whose databases are nothing but directories can offer it.
     */
    default void renameDatabase(String source, String target)
    {
        throw new TrinoException(NOT_SUPPORTED, "Cannot rename schema %s: this kind of catalog does not rename schemas".formatted(source));
    }

    ViewStore views();

    /**
     * @param nameFilter spares the look-ups for tables that the caller does not want
     */
    List<String> listTables(String database, Predicate<String> nameFilter);

    /**
     * Lists at least the tables that have the name in any letter case.
     */
    default List<String> listTableCandidates(String database, String name)
    {
        return listTables(database, table -> table.toLowerCase(ENGLISH).equals(name.toLowerCase(ENGLISH)));
    }

    /**
     * Whether one request shows that something has exactly this name, which spares the listings.
     */
    default boolean isKnownName(TableName name)
    {
        return false;
    }

    /**
     * Whether the name belongs to a table of another format, which shares the metastore.
     */
    default boolean isForeignTable(TableName name)
    {
        return false;
    }

    /**
     * Lists all tables. A catalog that must look at each one does so on the executor.
     */
    default List<String> listAllTables(String database, Executor executor)
    {
        return listTables(database, _ -> true);
    }

    /**
     * Opens the main branch at its latest schema, which is never cached.
     */
    Optional<Table> loadTable(TableName name);

    /**
     * Like {@link #loadTable}, for a change of schema. It first calls off a replacement that was cut short.
     */
    default Optional<Table> loadForChange(TableName name)
    {
        return loadTable(name).flatMap(table -> table.schemas().latest()
                .flatMap(latest -> table.schemas().findRestoration(latest, table.snapshots()::schemaOfRows))
                .map(restoration -> {
                    // If this loses a race, the winner has settled it
                    alterTable(table, restoration);
                    return loadTable(name);
                })
                .orElse(Optional.of(table)));
    }

    /**
     * Returns the table that {@link #createTable} would create, and changes nothing.
     */
    Table planTable(TableName name, TableSchema schema);

    /**
     * Creates an empty table.
     *
     * @return false if the table exists
     */
    boolean createTable(TableName name, TableSchema schema);

    /**
     * Returns a table for which files can be written. Where the catalog allows, nobody sees it before {@link #publishTable}.
     *
     * @param replace whether it may take the place of a table of that name
     */
    Table stageTable(TableName name, TableSchema schema, boolean replace);

    /**
     * Commits the rows of a staged table and gives it its name, or else discards it. Its location may change.
     *
     * @param replace whether to drop a table of that name
     * @return false if a table of that name is in the way
     */
    boolean publishTable(Table staged, NewRows rows, boolean replace);

    /**
     * Deletes a staged table that will not be published.
     */
    void discardTable(Table staged);

    /**
     * Publishes the schema that follows the table's.
     *
     * @return false if the table's schema is no longer the latest
     */
    boolean alterTable(Table table, TableSchema next);

    /**
     * Like {@link #alterTable}, for whichever branch the table is on. A catalog registers only the schema of main.
     */
    default boolean alterBranch(Table table, TableSchema next)
    {
        if (table.paths().isMain()) {
            return alterTable(table, next);
        }
        return table.loadBranch(table.paths().branch()).map(Table::schema).equals(Optional.of(table.schema())) && table.schemas().publish(next);
    }

    /**
     * Returns the schema that follows the table's if it is replaced by the given definition, and changes nothing.
     */
    default TableSchema planReplacement(Table table, TableSchema definition)
    {
        FieldIds ids = new FieldIds(table.schema().highestFieldId());
        List<DataField> fields = ids.assign(definition.fields());
        return definition.renumbered(table.schema().id() + 1, fields, ids.highest());
    }

    /**
     * Publishes a schema from {@link #planReplacement}, and returns the table to which the new rows are then committed.
     *
     * @return empty if the table's schema is no longer the latest
     */
    default Optional<Table> replaceSchema(Table table, TableSchema next)
    {
        return alterTable(table, next) ? Optional.of(table.withSchema(next)) : Optional.empty();
    }

    /**
     * Whether nothing has altered, dropped or replaced the table since it was loaded. The id of its schema alone would not tell.
     */
    default boolean isLatest(Table table)
    {
        return loadTable(table.name()).map(Table::schema).equals(Optional.of(table.schema()));
    }

    void renameTable(TableName source, TableName target);

    /**
     * Enters a table that exists at a location. Its files stay when it is dropped. Returns false if the name is taken.
     */
    default boolean registerTable(TableName name, Location location)
    {
        throw CatalogErrors.holdsNoLocations("register", name);
    }

    /**
     * Forgets a table, and leaves its files.
     */
    default void unregisterTable(TableName name)
    {
        throw CatalogErrors.holdsNoLocations("unregister", name);
    }

    /**
     * Drops a table with its files, even if its schema is unreadable.
     */
    void dropTable(TableName name);

    /**
     * Deletes the staged and half-dropped tables that nothing has written since the given time, and returns their number.
     */
    int removeAbandonedTables(String database, Instant olderThan, boolean dryRun);

    /**
     * Releases the connections to the metastore.
     */
    default void close() {}

    /**
     * Finds the stored spelling of a name that SQL gives in lower case.
     */
    default Optional<String> findDatabase(String database)
    {
        return CatalogNames.findOnly("Schema", database, listDatabaseCandidates(database), Function.identity());
    }

    /**
     * Unlike {@link #findDatabase}, this does not fail for an ambiguous name.
     */
    default List<String> findDatabases(String database)
    {
        return listDatabaseCandidates(database).stream().filter(stored -> CatalogNames.lowerCase(stored).equals(CatalogNames.lowerCase(database))).collect(toImmutableList());
    }

    default Optional<TableName> findTable(String database, String table)
    {
        if (isKnownName(new TableName(database, table))) {
            return Optional.of(new TableName(database, table));
        }
        return findDatabase(database).flatMap(stored -> CatalogNames.findOnly("Table", table, listTableCandidates(stored, table), Function.identity()).map(name -> new TableName(stored, name)));
    }

    default Optional<TableName> findView(String database, String view)
    {
        return findDatabase(database).flatMap(stored -> CatalogNames.findOnly("View", view, views().listCandidates(stored, view), Function.identity()).map(name -> new TableName(stored, name)));
    }
}

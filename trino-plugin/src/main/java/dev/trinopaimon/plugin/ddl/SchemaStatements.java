package dev.trinopaimon.plugin.ddl;

import com.google.inject.Inject;
import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.Catalog;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SchemaNotFoundException;

import java.util.List;

import static io.trino.spi.StandardErrorCode.SCHEMA_ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.SCHEMA_NOT_EMPTY;
import static java.util.Objects.requireNonNull;

/**
 * CREATE, ALTER and DROP SCHEMA.
 */
public final class SchemaStatements
{
    private final Catalog catalog;

    @Inject
    public SchemaStatements(Catalog catalog)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
    }

    public void createSchema(String schemaName)
    {
        checkUnused(schemaName);
        catalog.createDatabase(schemaName);
    }

    public void renameSchema(String source, String target)
    {
        checkUnused(target);
        catalog.renameDatabase(storedName(source), target);
    }

    public void dropSchema(String schemaName, boolean cascade)
    {
        String database = storedName(schemaName);
        List<String> views = catalog.views().list(database);
        List<String> tables = catalog.listTables(database, _ -> true);
        if (!cascade && !(views.isEmpty() && tables.isEmpty())) {
            throw new TrinoException(SCHEMA_NOT_EMPTY, "Cannot drop non-empty schema '%s'".formatted(schemaName));
        }
        views.forEach(view -> catalog.views().drop(new TableName(database, view)));
        tables.forEach(table -> catalog.dropTable(new TableName(database, table)));
        catalog.dropDatabase(database);
    }

    private String storedName(String schemaName)
    {
        return catalog.findDatabase(schemaName).orElseThrow(() -> new SchemaNotFoundException(schemaName));
    }

    private void checkUnused(String schemaName)
    {
        CatalogNames.checkNewDatabase(schemaName);
        if (catalog.findDatabase(schemaName).isPresent()) {
            throw new TrinoException(SCHEMA_ALREADY_EXISTS, "Schema %s already exists".formatted(schemaName));
        }
    }
}

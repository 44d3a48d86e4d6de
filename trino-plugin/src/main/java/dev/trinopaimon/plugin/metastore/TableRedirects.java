package dev.trinopaimon.plugin.metastore;

import com.google.common.base.Splitter;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.Catalog;
import io.trino.spi.connector.CatalogSchemaTableName;
import io.trino.spi.connector.SchemaTableName;

import java.util.Optional;

import static java.util.Objects.requireNonNull;

/**
 * Sends the tables of other formats that share the metastore to the catalog that is configured for them.
 */
public final class TableRedirects
{
    private final Catalog catalog;
    private final Optional<String> target;

    TableRedirects(Catalog catalog, Optional<String> target)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.target = requireNonNull(target, "target is null");
    }

    public Optional<CatalogSchemaTableName> find(SchemaTableName name)
    {
        // System tables follow their table
        String table = Splitter.on('$').splitToList(name.getTableName()).getFirst();
        return target.filter(_ -> catalog.isForeignTable(new TableName(name.getSchemaName(), table))).map(catalogName -> new CatalogSchemaTableName(catalogName, name));
    }
}

package dev.trinopaimon.plugin.materialized;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.inject.Inject;
import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.format.type.DataField;
import dev.trinopaimon.plugin.ddl.CatalogListing;
import dev.trinopaimon.plugin.ddl.TableCreation;
import dev.trinopaimon.plugin.ddl.TableProperties;
import dev.trinopaimon.plugin.ddl.TableStatements;
import dev.trinopaimon.plugin.handle.PaimonColumnHandle;
import dev.trinopaimon.plugin.handle.PaimonTableHandle;
import dev.trinopaimon.plugin.view.StoredMaterializedView;
import dev.trinopaimon.plugin.view.ViewStatements;
import io.trino.spi.TrinoException;
import io.trino.spi.catalog.CatalogName;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorMaterializedViewDefinition;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.SaveMode;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.PrincipalType;
import io.trino.spi.security.TrinoPrincipal;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.type.TypeManager;

import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.trino.spi.StandardErrorCode.ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static java.util.Objects.requireNonNull;

/**
 * Finds, creates, changes and drops materialized views.
 */
public final class MaterializedViews
{
    // A key would fold the rows of the query
    public static final List<PropertyMetadata<?>> PROPERTIES = TableProperties.ALL.stream().filter(property -> !property.getName().equals(TableProperties.PRIMARY_KEY)).toList();

    private final Catalog catalog;
    private final String catalogName;
    private final TypeManager types;
    private final TableCreation creation;
    private final TableStatements tables;
    private final ViewStatements views;
    private final CatalogListing listing;

    @Inject
    MaterializedViews(Catalog catalog, CatalogName catalogName, TypeManager types, TableCreation creation, TableStatements tables, ViewStatements views, CatalogListing listing)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.catalogName = catalogName.toString();
        this.types = requireNonNull(types, "types is null");
        this.creation = requireNonNull(creation, "creation is null");
        this.tables = requireNonNull(tables, "tables is null");
        this.views = requireNonNull(views, "views is null");
        this.listing = requireNonNull(listing, "listing is null");
    }

    public ConnectorMaterializedViewDefinition definition(PaimonTableHandle view)
    {
        return definitionOf(open(view));
    }

    public Map<SchemaTableName, ConnectorMaterializedViewDefinition> list(Optional<String> schemaName)
    {
        return Maps.transformValues(listing.materializedViews(schemaName), this::definitionOf);
    }

    public Map<String, Object> properties(PaimonTableHandle view)
    {
        return TableProperties.of(open(view).schema());
    }

    /**
     * @param existing the materialized view that has the name
     */
    public void create(ConnectorSession session, SchemaTableName name, ConnectorMaterializedViewDefinition definition, Map<String, Object> properties, SaveMode saveMode, Optional<PaimonTableHandle> existing)
    {
        if (existing.isPresent() && saveMode != SaveMode.REPLACE) {
            if (saveMode == SaveMode.FAIL) {
                throw alreadyExists(name);
            }
            return;
        }
        views.checkNoView(name);
        List<ColumnMetadata> columns = definition.getColumns().stream()
                .map(column -> ColumnMetadata.builder().setName(column.getName()).setType(StoredTypes.of(types.getType(column.getType()))).setComment(column.getComment()).build())
                .toList();
        Map<String, Object> withDefinition = ImmutableMap.<String, Object>builder().putAll(properties).put(TableProperties.MATERIALIZED_VIEW, StoredMaterializedView.of(definition).toJson()).buildOrThrow();
        ConnectorTableMetadata table = new ConnectorTableMetadata(name, columns, withDefinition, definition.getComment());
        // The old view goes only if the new one is valid
        creation.define(session, table);
        existing.ifPresent(tables::dropTable);
        creation.createTable(session, table, SaveMode.FAIL);
    }

    public void setColumnComment(PaimonTableHandle view, String column, Optional<String> comment)
    {
        tables.setColumnComment(view, PaimonColumnHandle.of(CatalogNames.findOnly("Column", column, open(view).schema().fields(), DataField::name).orElseThrow()), comment);
    }

    public void setOwner(PaimonTableHandle view, TrinoPrincipal owner)
    {
        if (owner.getType() != PrincipalType.USER) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot set the owner of materialized view %s: only a user can own one".formatted(view.schemaTableName()));
        }
        StoredMaterializedView owned = StoredMaterializedView.in(open(view).semantics()).orElseThrow().withOwner(owner.getName());
        tables.setProperties(view, ImmutableMap.of(TableProperties.MATERIALIZED_VIEW, Optional.of(owned.toJson())));
    }

    public static TrinoException alreadyExists(SchemaTableName name)
    {
        return new TrinoException(ALREADY_EXISTS, "Materialized view already exists: " + name);
    }

    private ConnectorMaterializedViewDefinition definitionOf(Table table)
    {
        return StoredMaterializedView.in(table.semantics()).orElseThrow().toDefinition(catalogName, table.semantics());
    }

    private Table open(PaimonTableHandle view)
    {
        return view.table().open(catalog.environment());
    }
}

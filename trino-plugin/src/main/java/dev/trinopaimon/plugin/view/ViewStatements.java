package dev.trinopaimon.plugin.view;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.inject.Inject;
import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.model.View;
import dev.trinopaimon.format.type.DataField;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.SchemaNotFoundException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.ViewNotFoundException;
import io.trino.spi.security.PrincipalType;
import io.trino.spi.security.TrinoPrincipal;

import java.util.Optional;
import java.util.function.UnaryOperator;

import static dev.trinopaimon.format.CatalogNames.lowerCase;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.TABLE_ALREADY_EXISTS;
import static java.util.Objects.requireNonNull;

/**
 * Finds, creates, changes and drops the views that the catalog stores.
 */
public final class ViewStatements
{
    private final Catalog catalog;
    private final ViewDefinitions definitions;

    @Inject
    public ViewStatements(Catalog catalog, ViewDefinitions definitions)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.definitions = requireNonNull(definitions, "definitions is null");
    }

    /**
     * Listings ask this, so neither an ambiguous name nor an unreadable view fails it.
     */
    public boolean exists(SchemaTableName name)
    {
        return catalog.findDatabases(name.getSchemaName()).stream()
                .flatMap(database -> catalog.views().listCandidates(database, name.getTableName()).stream())
                .anyMatch(view -> lowerCase(view).equals(name.getTableName()));
    }

    public Optional<ConnectorViewDefinition> find(SchemaTableName name)
    {
        return storedName(name).flatMap(this::load);
    }

    public Optional<ConnectorViewDefinition> load(TableName name)
    {
        return catalog.views().load(name).map(view -> definitions.toTrino(name, view));
    }

    /**
     * The engine leaves it to the connector to keep a table from taking a view's name.
     */
    public void checkNoView(SchemaTableName name)
    {
        if (exists(name)) {
            throw alreadyExists(name);
        }
    }

    public void create(SchemaTableName name, ConnectorViewDefinition definition, boolean replace)
    {
        View view = definitions.toPaimon(definition);
        Optional<TableName> existing = storedName(name);
        TableName stored = existing.orElseGet(() -> newName(name));
        if (existing.isEmpty() && catalog.views().create(stored, view)) {
            return;
        }
        if (!replace) {
            throw alreadyExists(name);
        }
        catalog.views().replace(stored, view);
    }

    public void rename(SchemaTableName source, SchemaTableName target)
    {
        if (exists(target) || !catalog.views().rename(existingName(source), newName(target))) {
            throw alreadyExists(target);
        }
    }

    public void drop(SchemaTableName name)
    {
        catalog.views().drop(existingName(name));
    }

    public void refresh(SchemaTableName name, ConnectorViewDefinition definition)
    {
        redefine(name, definition);
    }

    public void setOwner(SchemaTableName name, TrinoPrincipal owner)
    {
        ConnectorViewDefinition view = find(name).orElseThrow(() -> new ViewNotFoundException(name));
        if (owner.getType() != PrincipalType.USER || view.isRunAsInvoker()) {
            throw new TrinoException(NOT_SUPPORTED, "Cannot set the owner of view %s: only a user can own a view, and only one with SECURITY DEFINER".formatted(name));
        }
        redefine(name, new ConnectorViewDefinition(view.getOriginalSql(), view.getCatalog(), view.getSchema(), view.getColumns(), view.getComment(), Optional.of(owner.getName()), false, view.getPath()));
    }

    public void setComment(SchemaTableName name, Optional<String> comment)
    {
        change(name, view -> new View(view.fields(), view.query(), view.dialects(), comment, view.options()));
    }

    public void setColumnComment(SchemaTableName name, String column, Optional<String> comment)
    {
        change(name, view -> new View(
                Lists.transform(view.fields(), field -> field.name().equalsIgnoreCase(column) ? new DataField(field.id(), field.name(), field.type(), comment, field.defaultValue()) : field),
                view.query(),
                view.dialects(),
                view.comment(),
                view.options()));
    }

    /**
     * Keeps the queries and options that other engines have given the view.
     */
    private void redefine(SchemaTableName name, ConnectorViewDefinition definition)
    {
        View next = definitions.toPaimon(definition);
        change(name, view -> new View(next.fields(), view.query(), view.dialects(), next.comment(), ImmutableMap.<String, String>builder().putAll(view.options()).putAll(next.options()).buildKeepingLast()));
    }

    private void change(SchemaTableName name, UnaryOperator<View> change)
    {
        TableName stored = existingName(name);
        catalog.views().replace(stored, change.apply(catalog.views().load(stored).orElseThrow(() -> new ViewNotFoundException(name))));
    }

    private Optional<TableName> storedName(SchemaTableName name)
    {
        return catalog.findView(name.getSchemaName(), name.getTableName());
    }

    private TableName existingName(SchemaTableName name)
    {
        return storedName(name).orElseThrow(() -> name.getTableName().contains("$")
                ? new TrinoException(NOT_SUPPORTED, "Cannot change %s: it is a system table or a branch".formatted(name))
                : new ViewNotFoundException(name));
    }

    private TableName newName(SchemaTableName name)
    {
        CatalogNames.checkNewView(name.getTableName());
        String database = catalog.findDatabase(name.getSchemaName()).orElseThrow(() -> new SchemaNotFoundException(name.getSchemaName()));
        if (catalog.findTable(database, name.getTableName()).isPresent()) {
            throw new TrinoException(TABLE_ALREADY_EXISTS, "Table %s already exists".formatted(name));
        }
        return new TableName(database, name.getTableName());
    }

    private static TrinoException alreadyExists(SchemaTableName name)
    {
        return new TrinoException(StandardErrorCode.ALREADY_EXISTS, "View %s already exists".formatted(name));
    }
}

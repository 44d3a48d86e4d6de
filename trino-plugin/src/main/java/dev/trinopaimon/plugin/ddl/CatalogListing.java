package dev.trinopaimon.plugin.ddl;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import com.google.inject.Inject;
import dev.trinopaimon.format.CatalogNames;
import dev.trinopaimon.format.TableName;
import dev.trinopaimon.format.catalog.Catalog;
import dev.trinopaimon.format.table.Table;
import dev.trinopaimon.plugin.view.StoredMaterializedView;
import dev.trinopaimon.plugin.view.ViewDefinitions;
import dev.trinopaimon.plugin.view.ViewStatements;
import io.airlift.concurrent.BoundedExecutor;
import io.airlift.log.Logger;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.RelationColumnsMetadata;
import io.trino.spi.connector.RelationCommentMetadata;
import io.trino.spi.connector.RelationType;
import io.trino.spi.connector.SchemaTableName;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.plugin.base.util.ExecutorUtil.processWithAdditionalThreads;
import static java.util.Objects.requireNonNull;

/**
 * Lists schemas, tables, views, columns and comments. It reads only schema and view files, several at a time, and passes
 * over what it cannot describe.
 */
public final class CatalogListing
{
    private static final Logger log = Logger.get(CatalogListing.class);
    private static final int THREADS = 8;

    private final Catalog catalog;
    private final ViewDefinitions viewDefinitions;
    private final ViewStatements views;
    private final Executor executor;

    private record Relation(TableName name, RelationType type) {}

    @Inject
    public CatalogListing(Catalog catalog, ViewDefinitions viewDefinitions, ViewStatements views, ExecutorService executor)
    {
        this.catalog = requireNonNull(catalog, "catalog is null");
        this.viewDefinitions = requireNonNull(viewDefinitions, "viewDefinitions is null");
        this.views = requireNonNull(views, "views is null");
        this.executor = new BoundedExecutor(executor, THREADS);
    }

    public List<String> listSchemaNames()
    {
        return catalog.listDatabases().stream().map(CatalogNames::lowerCase).distinct().collect(toImmutableList());
    }

    public boolean schemaExists(String schemaName)
    {
        return !catalog.findDatabases(schemaName).isEmpty();
    }

    public Map<SchemaTableName, RelationType> relationTypes(Optional<String> schemaName)
    {
        return ImmutableMap.copyOf(Maps.transformValues(Multimaps.asMap(relations(schemaName)), candidates -> candidates.getFirst().type()));
    }

    public List<SchemaTableName> listViews(Optional<String> schemaName)
    {
        return ImmutableList.copyOf(storedViews(schemaName).keySet());
    }

    /**
     * The tables of the materialized views, which only their options tell from others.
     */
    public Map<SchemaTableName, Table> materializedViews(Optional<String> schemaName)
    {
        return ImmutableMap.copyOf(describe(
                stored(schemaName, RelationType.TABLE, database -> catalog.listAllTables(database, executor)),
                UnaryOperator.identity(),
                (name, relation) -> catalog.loadTable(relation.name()).filter(table -> StoredMaterializedView.in(table.semantics()).isPresent()).map(table -> Map.entry(name, table)),
                _ -> Optional.empty()));
    }

    public Map<SchemaTableName, ConnectorViewDefinition> views(Optional<String> schemaName)
    {
        return ImmutableMap.copyOf(describe(storedViews(schemaName), UnaryOperator.identity(), (name, relation) -> views.load(relation.name()).map(view -> Map.entry(name, view)), _ -> Optional.empty()));
    }

    public Iterator<RelationColumnsMetadata> columns(Optional<String> schemaName, UnaryOperator<Set<SchemaTableName>> filter)
    {
        return describe(relations(schemaName), filter, this::columnsOf, _ -> Optional.empty()).iterator();
    }

    public Iterator<RelationCommentMetadata> comments(Optional<String> schemaName, UnaryOperator<Set<SchemaTableName>> filter)
    {
        return describe(relations(schemaName), filter, this::commentOf, name -> Optional.of(RelationCommentMetadata.forRelation(name, Optional.empty()))).iterator();
    }

    private Optional<RelationColumnsMetadata> columnsOf(SchemaTableName name, Relation relation)
    {
        if (relation.type() == RelationType.VIEW) {
            return catalog.views().load(relation.name()).map(view -> RelationColumnsMetadata.forView(name, viewDefinitions.columns(view)));
        }
        return catalog.loadTable(relation.name()).map(table -> StoredMaterializedView.in(table.semantics())
                .map(view -> RelationColumnsMetadata.forMaterializedView(name, view.columns(table.semantics())))
                .orElseGet(() -> RelationColumnsMetadata.forTable(name, TableDescriptions.columns(table.semantics()))));
    }

    private Optional<RelationCommentMetadata> commentOf(SchemaTableName name, Relation relation)
    {
        if (relation.type() == RelationType.VIEW) {
            return catalog.views().load(relation.name()).map(view -> RelationCommentMetadata.forRelation(name, view.comment()));
        }
        return catalog.loadTable(relation.name()).map(table -> RelationCommentMetadata.forRelation(name, TableDescriptions.comment(table.semantics())));
    }

    private <T> List<T> describe(
            ListMultimap<SchemaTableName, Relation> relations,
            UnaryOperator<Set<SchemaTableName>> filter,
            BiFunction<SchemaTableName, Relation, Optional<T>> description,
            Function<SchemaTableName, Optional<T>> ifBroken)
    {
        List<Callable<Optional<T>>> tasks = new ArrayList<>();
        for (SchemaTableName name : filter.apply(relations.keySet())) {
            tasks.add(() -> {
                if (relations.get(name).size() > 1) {
                    return ifBroken.apply(name);
                }
                try {
                    return description.apply(name, relations.get(name).getFirst());
                }
                catch (RuntimeException e) {
                    log.warn("Cannot describe %s: %s", name, e.getMessage());
                    return ifBroken.apply(name);
                }
            });
        }
        try {
            return processWithAdditionalThreads(tasks, executor).stream().flatMap(Optional::stream).collect(toImmutableList());
        }
        catch (ExecutionException e) {
            Throwables.throwIfUnchecked(e.getCause());
            throw new IllegalStateException(e.getCause());
        }
    }

    /**
     * A view hides a table that another engine has given its name, as it does in a query.
     */
    private ListMultimap<SchemaTableName, Relation> relations(Optional<String> schemaName)
    {
        ListMultimap<SchemaTableName, Relation> relations = stored(schemaName, RelationType.TABLE, database -> catalog.listAllTables(database, executor));
        storedViews(schemaName).asMap().forEach(relations::replaceValues);
        return relations;
    }

    private ListMultimap<SchemaTableName, Relation> storedViews(Optional<String> schemaName)
    {
        return stored(schemaName, RelationType.VIEW, database -> catalog.views().list(database));
    }

    private ListMultimap<SchemaTableName, Relation> stored(Optional<String> schemaName, RelationType type, Function<String, List<String>> namesIn)
    {
        ListMultimap<SchemaTableName, Relation> relations = MultimapBuilder.linkedHashKeys().arrayListValues().build();
        for (String database : schemaName.map(name -> catalog.findDatabases(name)).orElseGet(catalog::listDatabases)) {
            try {
                namesIn.apply(database).forEach(name -> relations.put(new SchemaTableName(database, name), new Relation(new TableName(database, name), type)));
            }
            catch (TrinoException e) {
                if (schemaName.isPresent()) {
                    throw e;
                }
                log.warn("Cannot list schema %s: %s", database, e.getMessage());
            }
        }
        return relations;
    }
}
